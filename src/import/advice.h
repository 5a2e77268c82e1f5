/* Saying what a profile still lacks once its files are joined, and which command collects it. */
#pragma once

#include "import/reading.h"

/* `readings` (RafterReading) are those that the profile was joined from. */
void rafter_advise(RafterProfile *profile, const GPtrArray *readings);
