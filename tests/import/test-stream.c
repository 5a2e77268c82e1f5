#include "checks.h"
#include "roof-checks.h"

#define HEADER "Function    Best Rate MB/s  Avg time     Min time     Max time\n"

typedef struct {
    const char *file;
    double copy, scale, add, triad;
} Sample;

static const Sample samples[] = {
    {"stream/stream-5.10-a.txt", 36.9418, 33.1912, 38.0452, 37.9178},
    {"stream/stream-5.10-b.txt", 18.9461, 18.499, 21.8259, 22.1423},
};

static void test_sample(gconstpointer data)
{
    const Sample *sample = data;
    g_autoptr(RafterProfile) profile = test_import_sample(sample->file);

    if (profile == NULL)
        return;
    test_assert_roof(profile, "DRAM (Copy)", 0, sample->copy);
    test_assert_roof(profile, "DRAM (Scale)", 0, sample->scale);
    test_assert_roof(profile, "DRAM (Add)", 0, sample->add);
    test_assert_roof(profile, "DRAM (Triad)", 0, sample->triad);
    test_assert_warns(profile, "threads-unknown");
}

static void test_challenge_sample(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("stream/hpcc-star-and-single-24-ranks.txt");

    if (profile == NULL)
        return;
    test_assert_roof(profile, "DRAM (Triad)", 1, 11.5826);
    test_assert_roof(profile, "DRAM (Triad)", 24, 24 * 3.03606);
    test_assert_figure(
        test_kernel(test_roof(profile, "DRAM (Triad)", 24), "StarSTREAM Triad, 3.03606 GB/s a rank")->rate, 72.865e9,
        1e-5);
    g_assert_cmpuint(profile->machine->roofs->len, ==, 8);
}

static void test_appended_runs(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("stream/appended.txt");

    test_assert_roof(profile, "DRAM (Copy)", 1, 10);
    test_assert_roof(profile, "DRAM (Triad)", 1, 13);
    test_assert_roof(profile, "DRAM (Triad)", 4, 33); /* Not the 90 of the small arrays. */
    g_assert_true(test_roof(profile, "DRAM (Triad)", 4)->omits_write_allocate);
    g_assert_cmpuint(test_kernel(test_roof(profile, "DRAM (Triad)", 1), "Triad")->working_set_bytes, ==, 2400000000);
    g_assert_null(test_find_warning(profile, "small-arrays"));
    g_assert_null(test_find_warning(profile, "cut-short"));
}

static void test_fortran(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("stream/fortran.txt");

    test_assert_roof(profile, "DRAM (Add)", 16, 96);
    test_assert_roof(profile, "DRAM (Triad)", 16, 120);
    g_assert_cmpint(test_roof(profile, "DRAM (Triad)", 16)->value.origin, ==, RAFTER_ORIGIN_ESTIMATED);
    test_assert_warns(profile, "rate-overflow");
}

static void test_old_small_and_invalid(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("stream/old.txt");

    test_assert_roof(profile, "DRAM (Triad)", 0, 0.15);
    test_assert_warns(profile, "small-arrays");
    test_assert_warns(profile, "failed-validation");
}

static void test_ranks(void)
{
    g_autoptr(RafterProfile) mpi = test_import_fixture("stream/mpi.txt");
    g_autoptr(RafterProfile) challenge = test_import_fixture("stream/hpcc.txt");

    test_assert_roof(mpi, "DRAM (Triad)", 8, 96);
    test_assert_roof(challenge, "DRAM (Triad)", 16, 48);
    test_assert_roof(challenge, "DRAM (Triad)", 2, 15);
    g_assert_cmpuint(challenge->machine->roofs->len, ==, 5);
}

static void test_damage(void)
{
    g_autoptr(RafterProfile) profile = test_import_text(HEADER "Copy:  1000,5  0,1  0,1  0,1\n", NULL);

    test_assert_roof(profile, "DRAM (Copy)", 0, 1.0005);
    test_assert_warns(profile, "cut-short");
    test_assert_refused(HEADER "Copy:  10", "cut short");
    test_assert_refused("STREAM version $Revision: 5.10 $\n", "stream.c");
    test_assert_refused("StarSTREAM_Triad=3\n", "CommWorldProcs");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/stream/challenge-sample", test_challenge_sample);
    g_test_add_func("/import/stream/appended-runs", test_appended_runs);
    g_test_add_func("/import/stream/fortran", test_fortran);
    g_test_add_func("/import/stream/old-small-and-invalid", test_old_small_and_invalid);
    g_test_add_func("/import/stream/ranks", test_ranks);
    g_test_add_func("/import/stream/damage", test_damage);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/import/stream/sample/", samples[i].file, NULL);

        g_test_add_data_func(path, &samples[i], test_sample);
    }
    return g_test_run();
}
