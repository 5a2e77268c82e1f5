#include "checks.h"

/* Half the lanes of the 100 masked instructions are active; they are all FMAs, as are 50 of the others. */
static const char mask_profile[] = "<thread>\n"
                                   "  <thread-number> 0 </thread-number>\n"
                                   "  <summarytable>\n"
                                   "    masked   mask     512b 8elem 64b fp  | 100 400 50.000\n"
                                   "    masked   dataxfer 512b 8elem 64b fp  | 100 300 37.500\n"
                                   "    unmasked mask     512b 8elem 64b fp  | 100 800 100.000\n"
                                   "  </summarytable>\n"
                                   "  <instruction-details>\n"
                                   "    <disassembly> vfmadd231pd zmm0{k1}, zmm1, zmm2 </disassembly>\n"
                                   "    <computation-count> 400 </computation-count>\n"
                                   "  </instruction-details>\n"
                                   "  <instruction-details>\n"
                                   "    <disassembly> vfmadd231pd zmm0, zmm1, zmm2 </disassembly>\n"
                                   "    <computation-count> 400 </computation-count>\n"
                                   "  </instruction-details>\n"
                                   "  <instruction-details>\n"
                                   "    <disassembly> vaddpd zmm0, zmm1, zmm2 </disassembly>\n"
                                   "    <computation-count> 400 </computation-count>\n"
                                   "  </instruction-details>\n"
                                   "</thread>\n";

static char *read_fixture(const char *name)
{
    g_autofree char *path = test_fixture_path(name);
    return test_read_file(path);
}

static RafterProfile *import_pair(const char *first, const char *second)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(GError) error = NULL;
    RafterProfile *profile = rafter_import(
        TEST_FILES(test_scratch_write(scratch, "first", first), test_scratch_write(scratch, "second", second)), NULL,
        NULL, &error);
    g_assert_no_error(error);
    return profile;
}

static void test_sample(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("sde/mix-9.24-opcodes-8-threads.txt");
    if (profile == NULL)
        return;
    RafterCounts total = rafter_profile_total(profile);
    test_assert_figure(total.instructions, 187998768, 0);
    test_assert_figure(total.bytes[RAFTER_LEVEL_L1], 113008934 + 5225981, 0);
    test_assert_figure(total.bytes_written[RAFTER_LEVEL_L1], 5225981, 0);
    test_assert_unknown(total.seconds);

    double fp32 = 0, fp64 = 0;
    for (guint i = 0; i < profile->loops->len; i++) {
        fp32 += test_operations(profile->loops->pdata[i], RAFTER_PRECISION_FP32, FALSE);
        fp64 += test_operations(profile->loops->pdata[i], RAFTER_PRECISION_FP64, FALSE);
    }
    g_assert_cmpfloat(fp32, ==, 15392);
    g_assert_cmpfloat(fp64, ==, 73);
    g_assert_cmpuint(test_row(profile, "(other functions)")->threads, ==, 8);
    g_assert_nonnull(test_find_warning(profile, "missing-time"));
}

static void test_functions(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("sde/iform.txt");
    const RafterLoop *triad = test_row(profile, "triad(double*, int)"), *rest = test_row(profile, "(other functions)");
    test_assert_figure(triad->counts.flops, 800e6, 0);
    test_assert_figure(triad->counts.bytes[RAFTER_LEVEL_L1], 9.6e9, 0);
    test_assert_figure(triad->calls, 20, 0);
    g_assert_cmpint(triad->counts.flops.origin, ==, RAFTER_ORIGIN_IMPORTED);
    g_assert_cmpint(g_array_index(triad->mix, RafterMixEntry, 0).operation, ==, RAFTER_OPERATION_FMA);
    g_assert_cmpuint(triad->threads, ==, 2);
    g_assert_cmpstr(triad->module, ==, "solver");
    test_assert_figure(rest->counts.flops, 200e6, 0);
    test_assert_figure(rest->counts.bytes[RAFTER_LEVEL_L1], 0.4e9, 0);
}

/* 1400 packed elements, half of them fused, and 100 comparisons. */
static void test_opcodes(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("sde/opcodes.txt");
    const RafterLoop *row = test_row(profile, "filter");
    test_assert_figure(row->counts.flops, 2200, 1e-12);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_ESTIMATED);
    test_assert_contains(rafter_warnings_find(row->warnings, "fma-width-assumed")->command, "-iform");
    g_assert_nonnull(rafter_warnings_find(row->warnings, "comparisons-included"));
    g_assert_nonnull(rafter_warnings_find(row->warnings, "flops-lower-bound"));
}

static void test_masks(void)
{
    g_autoptr(RafterProfile) alone = test_import_fixture("sde/masked.txt");
    test_assert_figure(test_row(alone, "stencil")->counts.flops, 1600 + 1200, 0);
    g_assert_nonnull(rafter_warnings_find(test_row(alone, "stencil")->warnings, "masks-unknown"));

    g_autofree char *mix = read_fixture("sde/masked.txt");
    g_autoptr(RafterProfile) profile = import_pair(mask_profile, mix);
    const RafterLoop *row = test_row(profile, "stencil");
    test_assert_figure(row->counts.flops, 800 + 400 + 800, 1e-12);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_IMPORTED);

    g_autofree char *message = test_import_refusal(mask_profile, NULL);
    test_assert_contains(message, "mix file");
}

static void test_ranks(void)
{
    g_autofree char *mix = read_fixture("sde/iform.txt");
    g_autofree char *other = g_strconcat(mix, "# The second rank\n", NULL);
    g_autoptr(RafterProfile) profile = import_pair(mix, other);
    test_assert_figure(test_row(profile, "triad")->counts.flops, 1600e6, 0);
    g_assert_cmpuint(test_row(profile, "triad")->threads, ==, 4);
    g_assert_nonnull(test_find_warning(profile, "ranks-added"));
}

static void test_cut_short(void)
{
    g_autofree char *mix = read_fixture("sde/iform.txt");
    *g_strrstr(mix, "*elements_fp_double_4") = '\0';
    g_autofree char *message = test_import_refusal(mix, NULL);
    test_assert_contains(message, "cut short");
}

/* FLOPs and L1 bytes from SDE, DRAM bytes from VTune, and the time of a plain run. */
static void test_nersc_method(void)
{
    RafterGiven seconds = {.kind = RAFTER_GIVEN_SECONDS, .value = 0.5};
    RafterImportOptions options = {.given = &seconds, .n_given = 1};
    g_autoptr(RafterProfile) profile =
        test_import_fixtures(TEST_FILES("vtune/uncore-events.csv", "sde/iform.txt"), &options);
    g_assert_cmpuint(profile->loops->len, ==, 1);

    const RafterCounts *counts = &test_row(profile, "solver")->counts;
    test_assert_figure(counts->flops, 1e9, 0);
    test_assert_figure(counts->bytes[RAFTER_LEVEL_L1], 10e9, 0);
    test_assert_figure(counts->bytes[RAFTER_LEVEL_DRAM], 3.2e9, 0);
    test_assert_figure(counts->seconds, 0.5, 0);
}

static void test_with_summary(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("vtune/hpc-performance.txt", "sde/iform.txt");
    g_assert_cmpuint(profile->loops->len, ==, 1);

    const RafterCounts *counts = &test_row(profile, "solver")->counts;
    test_assert_figure(counts->flops, 1e9, 0);
    test_assert_figure(counts->bytes[RAFTER_LEVEL_DRAM], 22e9, 1e-12);
    test_assert_figure(counts->seconds, 2, 0);
}

static void test_with_hotspots(void)
{
    RafterImportOptions options = {.threads = 2};
    g_autoptr(RafterProfile) profile =
        test_import_fixtures(TEST_FILES("sde/iform.txt", "vtune/hotspots.csv"), &options);
    const RafterLoop *triad = test_row(profile, "triad(double*, int)");
    test_assert_figure(triad->counts.flops, 800e6, 0);
    test_assert_figure(triad->counts.seconds, 0.4, 1e-12);
    g_assert_cmpstr(triad->file, ==, "triad.cpp");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sde/sample", test_sample);
    g_test_add_func("/sde/functions", test_functions);
    g_test_add_func("/sde/opcodes", test_opcodes);
    g_test_add_func("/sde/masks", test_masks);
    g_test_add_func("/sde/ranks", test_ranks);
    g_test_add_func("/sde/cut-short", test_cut_short);
    g_test_add_func("/sde/nersc-method", test_nersc_method);
    g_test_add_func("/sde/with-summary", test_with_summary);
    g_test_add_func("/sde/with-hotspots", test_with_hotspots);
    return g_test_run();
}
