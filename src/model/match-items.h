/* The rows as the matching sees them, and the ways to pair them that need no order. */
#pragma once

#include "model/match-place.h"
#include "model/match.h"

typedef struct RafterMatchItem RafterMatchItem;

struct RafterMatchItem {
    const RafterLoop *row;
    RafterPlace place; /* A file or a module that the other build lacks is "", since it may have been renamed. */
    RafterMatchItem *parent;
    gboolean is_taken;

    gconstpointer function; /* What it shares with the other rows of its function. */
    guint source_loop;      /* Its index among that function's. */
};

typedef struct {
    GArray *matches; /* RafterMatch */
    guint families;
} RafterMatching;

/* Appends what two items must have in common; or returns FALSE if this one cannot be paired so. */
typedef gboolean (*RafterMatchKeyFunc)(const RafterMatchItem *item, GString *key);
typedef gboolean (*RafterMatchCheckFunc)(const RafterMatchItem *before, const RafterMatchItem *after);

/* `after` may be NULL. */
RafterMatch *rafter_matching_add(RafterMatching *matching, RafterMatchItem *before, RafterMatchItem *after);

/* Pairs the items, not yet taken, that are alone on each side with their key and pass the check, which may be NULL. */
void rafter_matching_pair_unique(RafterMatching *matching, const GPtrArray *before, const GPtrArray *after,
                                 RafterMatchKeyFunc make_key, RafterMatchCheckFunc check);

/* Pairs the rows that two builds have for one loop of the source, one function or one kernel. */
void rafter_matching_pair_copies(RafterMatching *matching, const GPtrArray *before, const GPtrArray *after);

/* The exact counts of its work; FALSE if it has none. */
gboolean rafter_match_key_of_work(const RafterMatchItem *item, GString *key);

/* Whether their FLOPs agree, or if they have none their instructions or bytes. */
gboolean rafter_match_work_agrees(const RafterMatchItem *before, const RafterMatchItem *after);
