/* This machine's roofs, kept under XDG_CACHE_HOME by CPU and CPU set. */
#pragma once

#include "model/progress.h"

#include <gio/gio.h>

/* The cached machine, or the result of a quick probe if there is none or it is damaged. A cache that cannot be
 * written is no failure. The calling thread keeps its affinity, and no thread is left running. */
RafterMachine *rafter_machine_cache_obtain(GCancellable *cancellable, RafterProgressFunc progress,
                                           gpointer progress_data, GError **error);
