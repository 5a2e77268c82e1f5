/* Which rows of two builds are the same code. docs/comparing.md has the rules. */
#pragma once

#include "model/snapshot.h"

typedef struct {
    const RafterLoop *before, *after;
    gboolean by_hand; /* Only then may `after` be NULL: the user says that the row has no counterpart. */

    /* Not 0 if the builds divide this code into rows differently, as by inlining it twice. Only the sums of such a
     * family compare. Its matches follow each other, the largest first, and only they can have a row twice. */
    guint family;
} RafterMatch;

/* Returns RafterMatch. The rows are RafterLoop, in any order; `pairs` are RafterPair, or NULL. */
GArray *rafter_match_rows(const GPtrArray *before, const GPtrArray *after, const GArray *pairs);
