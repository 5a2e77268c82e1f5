#include "model/study.h"

RafterStudy *rafter_study_new(RafterProfile *profile, const RafterSettings *settings, const GPtrArray *snapshots)
{
    RafterStudy *study = g_atomic_rc_box_new0(RafterStudy);

    study->profile = rafter_profile_ref(profile);
    study->analysis = rafter_analysis_new_with(profile, settings);
    study->snapshots = rafter_snapshots_copy(snapshots);
    study->versions = g_array_new(FALSE, TRUE, sizeof(RafterVersion));
    return study;
}

RafterStudy *rafter_study_ref(RafterStudy *study)
{
    return g_atomic_rc_box_acquire(study);
}

static void study_clear(gpointer data)
{
    RafterStudy *study = data;

    g_array_unref(study->versions);
    g_ptr_array_unref(study->snapshots);
    rafter_analysis_free(study->analysis);
    rafter_profile_free(study->profile);
}

void rafter_study_unref(RafterStudy *study)
{
    g_atomic_rc_box_release_full(study, study_clear);
}

const RafterVersion *rafter_study_get_baseline(const RafterStudy *study)
{
    return study->versions->len > 0 ? &g_array_index(study->versions, RafterVersion, study->versions->len - 1) : NULL;
}
