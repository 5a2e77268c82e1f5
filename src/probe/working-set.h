/* How much data each thread must work on, so that its traffic goes to one level of the memory hierarchy. */
#pragma once

#include "probe/host.h"

typedef enum {
    RAFTER_FIT_FOUND,
    RAFTER_FIT_ASSUMED, /* Cache sizes are unknown, and the sets lie beyond what caches are known to have. */
    RAFTER_FIT_NO_SUCH_LEVEL,
    RAFTER_FIT_SIZE_UNKNOWN,
    RAFTER_FIT_NOT_ISOLATED, /* Whatever fits in this level is served too much by the one above. */
    RAFTER_FIT_OUT_OF_MEMORY,
} RafterFit;

/* Sets bytes[0] to bytes[threads - 1], for threads on the first of the host's CPUs. They hold only if the result is
 * RAFTER_FIT_FOUND or RAFTER_FIT_ASSUMED. */
RafterFit rafter_working_sets_plan(const RafterHost *host, guint threads, RafterLevel level, gsize *bytes);
