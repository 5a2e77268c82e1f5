/* Judging one loop against the roofs. */
#pragma once

#include "model/analysis.h"
#include "model/work.h"

/* Fills in the verdict on the work, from `bound` on. It will point into `roofs`, those for the row's threads. */
void rafter_bound_judge(RafterVerdict *verdict, const RafterWork *work, const GPtrArray *roofs);
