/* Making one profile of what several files and runs say. docs/importing.md has the rules. */
#pragma once

#include "import/reading.h"

/* Takes the rows and roofs out of `readings` (RafterReading, by file, not empty), and fills in their `rows`. With
 * `wants_whole`, a figure for the whole program is to come, so functions without a time are folded into one row. */
RafterProfile *rafter_join(GPtrArray *readings, gboolean wants_whole, GError **error);
