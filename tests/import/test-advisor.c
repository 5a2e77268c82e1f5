#include "checks.h"

#define DIGITS 5e-4
#define EXACT 1e-9

static void assert_dot(const RafterLoop *row, double gflop_per_second, RafterLevel level, double intensity)
{
    test_assert_figure(rafter_figure_divide(row->counts.flops, row->counts.seconds), gflop_per_second * 1e9, DIGITS);
    test_assert_figure(rafter_figure_divide(row->counts.flops, row->counts.bytes[level]), intensity, DIGITS);
}

static const char *const common_roofs[] = {"L1 Bandwidth",   "L2 Bandwidth",       "L3 Bandwidth",
                                           "DRAM Bandwidth", "DP Vector FMA Peak", "SP Vector FMA Peak",
                                           "Scalar Add Peak"};

/* In the order of common_roofs: 0 for one that must be absent, -1 for one that is not checked. */
static void assert_roofs(const RafterProfile *profile, guint threads, const double *values)
{
    for (gsize i = 0; i < G_N_ELEMENTS(common_roofs); i++) {
        if (values[i] == 0)
            g_assert_null(test_find_roof(profile, common_roofs[i], threads));
        else if (values[i] > 0)
            test_assert_figure(test_roof(profile, common_roofs[i], threads)->value, values[i] * 1e9, DIGITS);
    }
}

static void test_sample_2019(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_sample("advisor/survey-2019-avx512-fortran.csv", "advisor/roofs-2019-zero-dram.csv");
    if (profile == NULL)
        return;

    guint rows = profile->loops->len;
    guint dots = 0;
    for (guint i = 0; i < profile->loops->len; i++) {
        const RafterLoop *row = g_ptr_array_index(profile->loops, i);

        rows += row->parts != NULL ? row->parts->len : 0;
        dots += row->counts.flops.value > 0 && row->counts.seconds.value > 0 && row->counts.bytes[0].value > 0;
    }
    g_assert_cmpuint(rows, ==, 531);
    g_assert_cmpuint(dots, ==, 37);
    g_assert_cmpuint(test_row(profile, "f90:7505")->lanes, ==, 8);
    g_assert_cmpuint(test_row(profile, "f90:5435")->lanes, ==, 1);
    test_assert_figure(test_row(profile, "f90:7505")->counts.flops, 477.986e9, EXACT);
    assert_dot(test_row(profile, "f90:7505"), 16.499, RAFTER_LEVEL_L1, 0.625);
    test_assert_figure(test_row(profile, "f90:5435")->counts.flops, 20.904e9, EXACT);
    assert_dot(test_row(profile, "f90:5435"), 1.0526, RAFTER_LEVEL_L1, 0.1065);
    assert_roofs(profile, 40, (double[]){18189.6, 8529.53, 1073.22, 0, 0, 0, 0});
    assert_roofs(profile, 1, (double[]){454.74, 213.238, 26.8305, 14.0995, 98.6055, -1, 6.95106});
}

static void test_sample_2025(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_sample("advisor/survey-2025-memory-levels-first-3-rows.csv", "advisor/roofs-2025-amx-48-cores.csv");
    if (profile == NULL)
        return;

    const RafterLevel levels[] = {RAFTER_LEVEL_L1, RAFTER_LEVEL_L2, RAFTER_LEVEL_L3, RAFTER_LEVEL_DRAM};
    const double intensities[][2] = {{0.1099, 0.01378}, {0.04353, 0.2497}, {0.0545, 2.795}, {0.05874, 3.913}};
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        assert_dot(test_row(profile, "oblique.cc:1321"), 11.912, levels[i], intensities[i][0]);
        assert_dot(test_row(profile, "inlined_vector.h:348"), 18.958, levels[i], intensities[i][1]);
    }
    test_assert_figure(test_row(profile, "oblique.cc:1321")->counts.seconds, 1.2, EXACT);
    g_assert_cmpuint(profile->machine->roofs->len, ==, 38);
    assert_roofs(profile, 48, (double[]){28601.1, 8609.63, 1585.31, 240.273, 4118.43, -1, 305.429});
    assert_roofs(profile, 1, (double[]){595.857, 179.367, 33.0273, 23.0894, 121.412, -1, 7.58746});
}

static void test_sample_pages(void)
{
    g_autoptr(RafterProfile) broadwell = test_import_sample("advisor/html-data-broadwell-28-threads.json");
    if (broadwell == NULL)
        return;
    g_assert_cmpuint(broadwell->loops->len, ==, 11);
    assert_dot(test_row(broadwell, "[loop in collision]"), 240.24, RAFTER_LEVEL_L1, 0.36239);
    test_assert_figure(test_row(broadwell, "[loop in collision]")->counts.seconds, 12.021, DIGITS);
    assert_roofs(broadwell, 28, (double[]){7757, 2069, 978.6, 136.5, 1248, 2496, -1});

    g_autoptr(RafterProfile) comet = test_import_sample("advisor/html-data-cometlake-memory-levels.txt");
    const RafterLoop *row = test_row(comet, "[loop in walk_with_rand_functions.constprop.0]");
    g_assert_cmpuint(comet->loops->len, ==, 4);
    test_assert_figure(row->counts.seconds, 0.15998, DIGITS);
    assert_dot(row, 4.6794, RAFTER_LEVEL_L1, 0.09375);
    assert_dot(row, 4.6794, RAFTER_LEVEL_L2, 0.98336);
    assert_dot(row, 4.6794, RAFTER_LEVEL_DRAM, 40614);
    assert_roofs(comet, 1, (double[]){219.7, 70.66, 37.4, 15.44, 40.91, 82.43, -1});

    g_autoptr(RafterProfile) gpu = test_import_sample("advisor/html-data-gen9-gpu.json");
    row = test_row(gpu, "mm_kernel");
    test_assert_figure(row->counts.seconds, 18.186, DIGITS);
    assert_dot(row, 14.761, RAFTER_LEVEL_L4, 0.42322);
    assert_dot(row, 14.761, RAFTER_LEVEL_L3, 0.16666);
    assert_dot(row, 14.761, RAFTER_LEVEL_L1, 0.16666);
    assert_roofs(gpu, 0, (double[]){0, 0, 202.2, 36.04, 106.9, 435.4, 0});
    test_assert_figure(test_roof(gpu, "SLM Bandwidth", 0)->value, 201.9e9, DIGITS);
    test_assert_figure(test_roof(gpu, "GTI Bandwidth", 0)->value, 76e9, DIGITS);
}

static void test_sample_summary(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("advisor/project-metrics-integer-only.advisum");
    if (profile == NULL)
        return;

    const RafterCounts *counts = &test_row(profile, "Whole program")->counts;
    g_assert_cmpuint(profile->machine->roofs->len, ==, 30);
    assert_roofs(profile, 12, (double[]){5937.5, -1, -1, 67.665, 1109.2, -1, -1});
    test_assert_figure(test_roof(profile, "DRAM Bandwidth", 1)->value, 13.851e9, DIGITS);
    test_assert_figure(counts->flops, 0, 0);
    test_assert_figure(counts->intops, 0.15101e9, DIGITS);
    test_assert_figure(counts->bytes[RAFTER_LEVEL_L1], 0.9324e9, DIGITS);
    test_assert_figure(counts->seconds, 0.41797, DIGITS);
}

static void test_survey(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("advisor/survey.csv");
    const RafterLoop *inner = test_row(profile, "pond.cc:20");
    const RafterLoop *outer = test_row(profile, "pond.cc:10");

    g_assert_cmpuint(profile->loops->len, ==, 3);
    assert_dot(inner, 5, RAFTER_LEVEL_DRAM, 0.5);
    test_assert_unknown(inner->counts.bytes[RAFTER_LEVEL_L4]);
    test_assert_close(test_operations(inner, RAFTER_PRECISION_FP32, FALSE), 10e9, EXACT);
    g_assert_cmpuint(inner->parts->len, ==, 2);
    g_assert_cmpstr(inner->function, ==, "mix<float, 2>");
    g_assert_cmpuint(inner->line, ==, 20);
    g_assert_cmpstr(inner->parent_id, ==, outer->id);
    g_assert_cmpuint(inner->threads, ==, 4);
    g_assert_cmpuint(outer->threads, ==, 1);
    g_assert_nonnull(test_find_warning(profile, "threads-estimated"));
    test_assert_unknown(outer->counts.flops);
    test_assert_figure(outer->total->flops, 10e9, EXACT);

    g_autoptr(RafterProfile) old = test_import_fixture("advisor/survey-2016.csv");
    assert_dot(test_row(old, "stir"), 3, RAFTER_LEVEL_L1, 0.225);
}

static void test_roofs(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("advisor/roofs.csv");

    assert_roofs(profile, 8, (double[]){800, 0, 0, 40, 0, 400, 0});
    assert_roofs(profile, 4, (double[]){0, 0, 0, 20, 0, 0, 0});
    assert_roofs(profile, 1, (double[]){100, 0, 0, 10, 0, 60, 0});
    g_assert_cmpint(test_roof(profile, "Int8 Tile Dot Product (AMX) Peak", 1)->operation, ==, RAFTER_OPERATION_MATRIX);
    g_assert_cmpstr(test_find_warning(profile, "roofs-missing")->detail, ==, "Int8 Tile Dot Product (AMX) Peak");
}

static void test_page(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("advisor/page.html");
    const RafterLoop *caller = test_row(profile, "it's main");

    g_assert_cmpuint(profile->loops->len, ==, 2);
    assert_dot(test_row(profile, "stir"), 10, RAFTER_LEVEL_L1, 0.1);
    assert_dot(test_row(profile, "stir"), 10, RAFTER_LEVEL_L3, 1);
    g_assert_cmpstr(test_row(profile, "stir")->parent_id, ==, caller->id);
    test_assert_unknown(caller->counts.flops);
    test_assert_figure(caller->total->flops, 20e9, EXACT);
    test_assert_figure(test_roof(profile, "DRAM Bandwidth", 4)->value, 100e9, EXACT);
}

static void test_project_files(void)
{
    g_autoptr(RafterProfile) data = test_import_fixture("advisor/roofline.data");
    g_autoptr(RafterProfile) summary = test_import_fixture("advisor/metrics.advisum");

    g_assert_cmpuint(data->loops->len, ==, 1);
    test_assert_unknown(test_row(data, "sift")->counts.flops);
    test_assert_figure(test_row(data, "sift")->counts.intops, 20e9, EXACT);
    assert_dot(test_row(summary, "Whole program"), 8, RAFTER_LEVEL_DRAM, 2);
    test_assert_figure(test_roof(summary, "L1 Bandwidth", 2)->value, 200e9, EXACT);
}

static void test_mixed_operations(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_text("{measureY:'Giga OPS',loops:[{name:'sift',selfElapsedTime:2,selfMem:200,x:-1,y:1}]}", NULL);

    test_assert_unknown(test_row(profile, "sift")->counts.flops);
    test_assert_figure(rafter_loop_get_metric(test_row(profile, "sift"), "operations"), 20e9, EXACT);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"<html><title>Intel Advisor Report</title></html>", "--report=roofline"},
        {"Survey Data version=\"1.1.0\"\n\nID   Function Call Sites and Loops   Self Time\n", "--format=csv"},
        {"ID,Function Call Sites and Loops,Self GFLOP,Module\n1,stir,2", "ends inside a row"},
        {"{measureY:'GFLOPS',\nloops:[{selfElapsedTime:run()}]}", "line 2"},
        {"<bag>\n<roofItem name='L1'>", "cut short"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = test_import_refusal(cases[i][0], NULL);

        g_assert_nonnull(strstr(message, cases[i][1]));
    }
}

static void test_top_down(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("advisor/top-down.csv");

    test_assert_figure(rafter_profile_total(profile).flops, 9e9, EXACT);
    test_assert_figure(rafter_profile_total(profile).seconds, 3, EXACT);
    test_assert_figure(test_row(profile, "main")->counts.flops, 1e9, EXACT);
    test_assert_figure(test_row(profile, "main")->total->flops, 9e9, EXACT);
}

static void test_python_fields(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("advisor/python-fields.csv");
    const RafterLoop *row = test_row(profile, "[loop in stir at pond.cc:20]");

    assert_dot(row, 5, RAFTER_LEVEL_L1, 0.25);
    g_assert_cmpstr(row->function, ==, "stir");
    g_assert_cmpstr(row->file, ==, "pond.cc");
    g_assert_cmpuint(row->line, ==, 20);
    test_assert_figure(test_row(profile, "sift")->rates->intensity[RAFTER_LEVEL_L1], 0.5, EXACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/advisor/survey", test_survey);
    g_test_add_func("/advisor/roofs", test_roofs);
    g_test_add_func("/advisor/page", test_page);
    g_test_add_func("/advisor/project-files", test_project_files);
    g_test_add_func("/advisor/mixed-operations", test_mixed_operations);
    g_test_add_func("/advisor/refusals", test_refusals);
    g_test_add_func("/advisor/samples/2019", test_sample_2019);
    g_test_add_func("/advisor/samples/2025", test_sample_2025);
    g_test_add_func("/advisor/samples/pages", test_sample_pages);
    g_test_add_func("/advisor/samples/summary", test_sample_summary);
    g_test_add_func("/advisor/top-down", test_top_down);
    g_test_add_func("/advisor/python-fields", test_python_fields);
    return g_test_run();
}
