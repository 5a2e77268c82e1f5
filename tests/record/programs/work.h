#pragma once

/* Does two FLOPs a step, in one loop. Returns 4 after a hundred steps or more. */
double converge(long steps);
