/* Summing a profile's rows by function. */
#pragma once

#include "model/profile.h"

/* New rows (RafterLoop, owned), one for each module, function and file, that add up to the same total. A row that
 * names no function, or whose dot rests on rates, stays alone. */
GPtrArray *rafter_group_by_function(const GPtrArray *loops);

/* A new row for the whole program: the profile's total, on the most threads of any row. NULL without rows. */
RafterLoop *rafter_group_all(const RafterProfile *profile);
