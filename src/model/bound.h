/* Judging one loop against the roofs. */
#pragma once

#include "model/analysis.h"

/* Fills in the verdict on `verdict->loop`, from `bound` on, given its rate and intensities. It will point into `roofs`,
 * those for the loop's threads. */
void rafter_bound_judge(RafterVerdict *verdict, const GPtrArray *roofs);

/* Why the row can be neither judged nor plotted: English, marked with N_(). NULL if it has sound FLOPs, or their rate.
 */
const char *rafter_bound_why_not_judged(const RafterLoop *loop);
