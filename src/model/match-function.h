/* Matches the rows of one function, which is known to be the same in two builds. */
#pragma once

#include "model/match-items.h"

typedef struct {
    const RafterMatchItem *first;
    GPtrArray *loops, *others; /* RafterMatchItem. The others are its code outside loops, or a kernel or a region. */
    gboolean is_taken;
} RafterMatchFunction;

void rafter_matching_pair_function(RafterMatching *matching, RafterMatchFunction *before, RafterMatchFunction *after);
