#include "checks.h"

typedef struct {
    const char *file;
    guint threads;
    double values[10]; /* Of all its roofs in order, ended by 0. */
} Sample;

static const Sample samples[] = {
    {"ert/edison-ivybridge-with-spec.json", 24, {1723.23, 1075.56, 669.08, 83, 355.79, 1843.2, 102.4, 460.4}},
    {"ert/titan-gpu.json", 0, {559.14, 160.66, 1225.48}},
    {"ert/skylake-gold-python3-metadata.json", 80, {8259.44, 3120.85, 200.3, 2772.78}},
    {"ert/cascadelake-hand-edited-four-ceilings.json",
     G_MAXUINT,
     {13932.9, 3608.6, 1361.2, 203.2, 3499.9, 1749.95, 218.75, 109.375}},
    {"ert/six-memory-levels.json", 8, {269.21, 97.82, 84.69, 60.09, 49.99, 37.26, 51.64}},
};

static void test_sample(const void *data)
{
    const Sample *sample = data;
    g_autoptr(RafterProfile) profile = test_import_sample(sample->file);
    if (profile == NULL)
        return;

    const GPtrArray *roofs = profile->machine->roofs;
    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        test_assert_figure(roof->value, sample->values[i] * 1e9, 1e-9);
        g_assert_true(sample->threads == G_MAXUINT || roof->threads == sample->threads);
    }
    g_assert_cmpfloat(sample->values[roofs->len], ==, 0);
}

static void test_fixture(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("ert/roofline.json");

    test_assert_figure(test_roof(profile, "DRAM", 8)->value, 50e9, 1e-9);
    g_assert_cmpint(test_roof(profile, "L5", 8)->level, ==, RAFTER_LEVEL_OTHER);
    g_assert_cmpint(test_roof(profile, "FP32 GFLOPs", 8)->precision, ==, RAFTER_PRECISION_FP32);
    g_assert_cmpint(test_roof(profile, "DRAM (specification)", 8)->value.origin, ==, RAFTER_ORIGIN_DECLARED);
}

static void test_bad_roof(void)
{
    g_autofree char *message = test_import_refusal("{\"empirical\": {\"gbytes\": {\"data\":\n[[\"L1\", 4,5]]}}}", NULL);

    g_assert_nonnull(strstr(message, "line 2"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ert/fixture", test_fixture);
    g_test_add_func("/ert/bad-roof", test_bad_roof);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/", samples[i].file, NULL);

        g_test_add_data_func(path, &samples[i], test_sample);
    }
    return g_test_run();
}
