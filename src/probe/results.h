/* The rates of a plan's trials, and the roofs that they make. */
#pragma once

#include "probe/plan.h"

typedef struct RafterResults RafterResults;

/* The plan must outlive the results. */
RafterResults *rafter_results_new(const RafterPlan *plan);
void rafter_results_free(RafterResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterResults, rafter_results_free)

/* Notes a trial of the plan's measurement with this index. */
void rafter_results_add(RafterResults *results, guint measurement, double rate);

/* Replaces the machine's roofs by those of the trials so far. A roof is the best trial of its best kernel. Its spread
 * is the standard deviation of the faster half of that kernel's trials: the others tell of disturbances. */
void rafter_results_set_roofs(const RafterResults *results, RafterMachine *machine);
