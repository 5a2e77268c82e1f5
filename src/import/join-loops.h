/* Which rows of several runs are the same code. */
#pragma once

#include "import/reading.h"

/* Moves the rows of `readings` (RafterReading, each with rows) into the profile, joined or named apart, with unique
 * ids, and fills in each reading's `rows`. */
void rafter_join_loops(RafterProfile *profile, const GPtrArray *readings);
