/* Judging one loop against the roofs. */
#pragma once

#include "model/analysis.h"

/* Fills in the verdict on `verdict->loop`, from `bound` on, given its rate and intensities. It will point into `roofs`,
 * those for the loop's threads. */
void rafter_bound_judge(RafterVerdict *verdict, const GPtrArray *roofs);

/* Why the row has no FLOPs to judge or to plot: English, marked with N_(). NULL if it has some, or a rate of them. */
const char *rafter_bound_why_no_flops(const RafterLoop *loop);
