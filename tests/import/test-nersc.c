#include "checks.h"

#define DIGITS 5e-5

typedef struct {
    const char *file, *first_point;
    guint rows;
    double roofs[7]; /* In order, ended by 0. */
    double l1, l2;   /* The first point's intensities; 0 if unknown. */
} Sample;

static const Sample samples[] = {
    {"nersc/v100-data.txt", "FMA, nw=1", 2, {828.758, 7068.86, 3535.79}, 0, 0},
    {"nersc/v100-data-hierarchical.txt", "nw=1", 6, {14336, 2996.77, 828.758, 7068.86, 3535.79}, 0.86533, 2.2503},
    {"nersc/four-levels-missing-quote.txt", "w/OpenMP", 2, {21000, 9961.2, 1171.5, 224.1, 2801.2, 1400.3}, 0, 0},
};

static void test_sample(const void *data)
{
    const Sample *sample = data;
    g_autoptr(RafterProfile) profile = test_import_sample(sample->file);
    if (profile == NULL)
        return;

    const GPtrArray *roofs = profile->machine->roofs;
    for (guint i = 0; i < roofs->len; i++)
        test_assert_figure(((RafterRoof *)g_ptr_array_index(roofs, i))->value, sample->roofs[i] * 1e9, DIGITS);
    g_assert_cmpfloat(sample->roofs[roofs->len], ==, 0);

    const RafterRates *rates = test_row(profile, sample->first_point)->rates;
    g_assert_cmpuint(profile->loops->len, ==, sample->rows);
    test_assert_figure(rates->flops_per_second, 2085.76e9, DIGITS);
    test_assert_figure(rates->intensity[RAFTER_LEVEL_DRAM], 2.5848, DIGITS);
    test_assert_close(rates->intensity[RAFTER_LEVEL_L1].value, sample->l1, DIGITS);
    test_assert_close(rates->intensity[RAFTER_LEVEL_L2].value, sample->l2, DIGITS);
}

static void test_fixture(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nersc/data.txt");

    test_assert_figure(test_roof(profile, "No-FMA", 0)->value, 100e9, DIGITS);
    g_assert_cmpint(test_roof(profile, "No-FMA", 0)->operation, ==, RAFTER_OPERATION_UNKNOWN);
    test_assert_figure(test_row(profile, "stir, #1")->rates->intensity[RAFTER_LEVEL_DRAM], 2, DIGITS);
    test_assert_figure(test_row(profile, "sift")->rates->flops_per_second, 40e9, DIGITS);
    test_assert_unknown(test_row(profile, "sift")->rates->intensity[RAFTER_LEVEL_DRAM]);
    g_assert_null(test_row(profile, "settle")->rates);
    g_assert_nonnull(test_find_warning(profile, "lists-differ"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/nersc/fixture", test_fixture);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/", samples[i].file, NULL);

        g_test_add_data_func(path, &samples[i], test_sample);
    }
    return g_test_run();
}
