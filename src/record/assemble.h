/* Makes one profile of the timed and the counted run, and says where the two cannot be trusted together. */
#pragma once

#include "model/profile.h"
#include "record/trace.h"

/* `counted` is NULL for times only, and the same as `timed` for a single run. Adds rows and warnings to the profile,
 * and the times to its `run`. */
void rafter_assemble(RafterProfile *profile, const RafterModules *modules, const RafterTrace *timed,
                     const RafterTrace *counted);

/* The same for one or more timed runs (RafterTrace), of which the times are the means. */
void rafter_assemble_repeats(RafterProfile *profile, const RafterModules *modules, const GPtrArray *timed,
                             const RafterTrace *counted);
