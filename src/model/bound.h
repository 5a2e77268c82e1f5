/* Judging one loop against the roofs. */
#pragma once

#include "model/analysis.h"

/* Fills in the verdict on `verdict->loop`, from `bound` on. It will point into `roofs`, those for the loop's threads.
 */
void rafter_bound_judge(RafterVerdict *verdict, const GPtrArray *roofs);
