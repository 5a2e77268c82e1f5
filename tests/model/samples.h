/* Profiles for the model's tests. */
#pragma once

#include "model/profile.h"

/* fixtures/version-1.rafter, which holds every member of that version and must never change. */
const char *sample_fixture_path(void);
RafterProfile *sample_load_fixture(void);

/* Every field is set or left unknown by chance, with awkward strings and numbers. */
RafterProfile *sample_random_profile(GRand *random, guint n_loops);
void sample_add_random_snapshots(GRand *random, RafterProfile *profile, guint count);
