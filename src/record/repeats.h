/* The means and spreads of the times of several runs. */
#pragma once

#include "model/profile.h"

typedef struct RafterRepeats RafterRepeats;

RafterRepeats *rafter_repeats_new(void);
void rafter_repeats_free(RafterRepeats *repeats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterRepeats, rafter_repeats_free)

/* Takes the times of one run out of the profile's rows, their parts and its `run`. Later runs may add rows. */
void rafter_repeats_take_run(RafterRepeats *repeats, RafterProfile *profile);

/* After two runs or more: puts back the means, with their standard deviations as spreads, and the sums of the samples.
 * A run in which a row got no sample counts as 0 seconds. */
void rafter_repeats_set_means(const RafterRepeats *repeats, RafterProfile *profile);
