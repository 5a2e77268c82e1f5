/* All that follows from a profile, its settings and its snapshots. It never changes, and any thread may make one. */
#pragma once

#include "model/comparison.h"

/* A snapshot that is not hidden, analysed with the same lens, and compared with the profile. */
typedef struct {
    const RafterSnapshot *snapshot;
    RafterAnalysis *analysis;
    RafterComparison *comparison;
} RafterVersion;

typedef struct {
    RafterProfile *profile;
    RafterAnalysis *analysis;
    GPtrArray *snapshots; /* RafterSnapshot, hidden ones too. */
    GArray *versions;     /* RafterVersion, the oldest first. */
} RafterStudy;

/* Keeps a reference to the profile, and copies of the snapshots (RafterSnapshot, or NULL). */
RafterStudy *rafter_study_new(RafterProfile *profile, const RafterSettings *settings, const GPtrArray *snapshots);
RafterStudy *rafter_study_ref(RafterStudy *study);
void rafter_study_unref(RafterStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterStudy, rafter_study_unref)

/* The version that the table's changes refer to, which is the newest; or NULL. */
const RafterVersion *rafter_study_get_baseline(const RafterStudy *study);
