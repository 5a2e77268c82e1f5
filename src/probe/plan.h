/* What a probe will measure. Planning runs nothing, so it works for any topology. */
#pragma once

#include "probe/host.h"
#include "probes/kernel.h"

/* One kernel on the first `threads` of the host's CPUs. */
typedef struct {
    const RafterKernel *kernel;
    guint threads;

    /* Memory kernels only. */
    RafterLevel level;
    gsize *working_set_bytes; /* Of each thread. */
} RafterMeasurement;

typedef struct {
    GArray *measurements; /* RafterMeasurement, by rising number of threads. */
    GPtrArray *warnings;  /* RafterWarning, about what was left out; or NULL. */
} RafterPlan;

/* Plans for one thread and for `threads`, which the host has; and if those share cores, also for one on each core.
 * `kernels` are the RafterKernel to choose from. */
RafterPlan *rafter_plan_new(const RafterHost *host, const GPtrArray *kernels, guint threads);

void rafter_plan_free(RafterPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterPlan, rafter_plan_free)

/* The most threads of any measurement. */
guint rafter_plan_threads(const RafterPlan *plan);

/* The size of the buffer that this thread needs for all its measurements; 0 if it needs none. */
gsize rafter_plan_buffer_bytes(const RafterPlan *plan, guint thread);

/* The work of one repeat by one of the threads. */
RafterKernelWork rafter_measurement_work(const RafterMeasurement *measurement, guint thread);

static inline gboolean rafter_measurement_is_of_dram(const RafterMeasurement *measurement)
{
    return measurement->kernel->mix != NULL && measurement->level == RAFTER_LEVEL_DRAM;
}
