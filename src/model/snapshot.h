/* An earlier version of a program, kept with its profile to be compared with it. */
#pragma once

#include "model/profile.h"

/* Two rows that the user says are the same code, by their ids. Without `after_id`, the row has no counterpart. */
typedef struct {
    char *before_id; /* In the snapshot. */
    char *after_id;  /* In the profile that keeps the snapshot; or NULL. */
} RafterPair;

typedef struct {
    char *name;             /* Never NULL. */
    RafterProfile *profile; /* A reference. Its own settings and snapshots do not count, and are not saved. */
    gboolean hidden;
    gboolean shows_roofs; /* Its machine's roofs are drawn too. */
    GArray *pairs;        /* RafterPair, owning their ids; never NULL. */
} RafterSnapshot;

/* Adds a reference to the profile. A copy shares it. */
RafterSnapshot *rafter_snapshot_new(const char *name, RafterProfile *profile);
RafterSnapshot *rafter_snapshot_copy(const RafterSnapshot *snapshot);
void rafter_snapshot_free(RafterSnapshot *snapshot);

/* Replaces any pair that has one of the two rows. */
void rafter_snapshot_pair(RafterSnapshot *snapshot, const char *before_id, const char *after_id);

/* An array that owns copies of the RafterSnapshots, which may be NULL for none. */
GPtrArray *rafter_snapshots_copy(const GPtrArray *snapshots);

/* The newest of the RafterSnapshots, which may be NULL, that has this profile's rows and times; or NULL. */
const RafterSnapshot *rafter_snapshots_find(const GPtrArray *snapshots, const RafterProfile *profile);

/* A snapshot that was taken of the profile itself is read from its file as a second profile. This makes them one again.
 * The RafterSnapshots, which may be NULL, must not be the profile's own array, or it would never be freed. */
void rafter_snapshots_reunite(GPtrArray *snapshots, RafterProfile *profile);
