#include "checks.h"

#define METRICS "Device,Kernel,Invocations,Metric Name,Metric Description,Min,Max,Avg\n"
#define SUMMARY "Type,Time(%),Time,Calls,Avg,Min,Max,Name\n"

static void test_sample_matrix_product(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_sample("nvprof/gtx1080ti-matrixmul.metrics.csv", "nvprof/gtx1080ti-matrixmul.gpu-trace.csv");

    if (profile == NULL)
        return;
    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "void matrixMulCUDA<int=32>(");
    test_assert_figure(row->calls, 301, 1e-5);
    test_assert_figure(row->counts.seconds, 0.028870755, 1e-5);
    test_assert_figure(row->counts.flops, 39452672000, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP32, FALSE), 39452672000, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_L1], 10109747200, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_L2], 5180966112, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 361566016, 1e-5);
    test_assert_figure(rafter_loop_get_metric(row, "transactions.shared"), 963200000, 1e-5);
    g_assert_nonnull(test_find_warning(profile, "l1-approximate"));
}

static void test_sample_transpose(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_sample("nvprof/v100s-transpose.metrics.csv", "nvprof/v100s-transpose.events.csv",
                           "nvprof/v100s-transpose.gpu-summary.csv");

    if (profile == NULL)
        return;
    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "transposeNaive(");
    test_assert_figure(row->calls, 101, 1e-5);
    test_assert_figure(row->counts.seconds, 0.002670947, 1e-5);
    test_assert_unknown(row->counts.flops);
    test_assert_figure(row->counts.instructions, 52953088, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_L1], 2118123520, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_L2], 2187420832, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 880267520, 1e-5);
    test_assert_figure(rafter_loop_get_metric(row, "transactions.L1"), 52953088 / 0.8, 1e-5);
}

static void test_sample_text_metrics(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("nvprof/v100-pytorch-cnn.metrics.txt");

    if (profile == NULL)
        return;
    g_assert_cmpuint(profile->loops->len, ==, 5);
    const RafterLoop *row = test_row(profile, "volta_scudnn_128x64_relu_medium_nn_v1");
    test_assert_figure(row->calls, 8, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP32, FALSE), 10909384704, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 121148928, 1e-5);
    row = test_row(profile, "volta_scudnn_128x32_relu_interior_nn_v1");
    test_assert_figure(row->calls, 1, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP32, FALSE), 35995648, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 6533984, 1e-5);
    test_assert_figure(row->counts.seconds, 17.26e-6, 5e-4);
    g_assert_cmpint(row->counts.seconds.origin, ==, RAFTER_ORIGIN_ESTIMATED);
}

static void test_sample_launches(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("nvprof/gtx1080-vectoradd.per-launch-metrics.csv");

    if (profile == NULL)
        return;
    const RafterLoop *row = test_row(profile, "_Z6vecAddIfEvPT_S1_S1_i");
    test_assert_figure(row->calls, 1, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP32, FALSE), 100, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_L1], 3808, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_L2], 2944, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 7136, 1e-5);
    test_assert_figure(row->counts.seconds, 1.753e-6, 5e-4);
}

static void test_sample_text_summary(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("nvprof/cfd.gpu-summary.txt");

    if (profile == NULL)
        return;
    g_assert_cmpuint(profile->loops->len, ==, 4);
    const RafterLoop *row = test_row(profile, "cuda_compute_flux(");
    test_assert_figure(row->calls, 6000, 1e-5);
    test_assert_figure(row->counts.seconds, 0.30626, 1e-5);
    test_assert_unknown(row->counts.flops);
}

static void test_metrics_alone(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nvprof/metrics.csv");

    const RafterLoop *row = test_row(profile, "step(float*, int)");
    test_assert_figure(row->calls, 4, 1e-5);
    test_assert_figure(row->counts.flops, 4e6, 1e-5);
    test_assert_figure(row->counts.instructions, 100, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 4 * 32 * 33768, 1e-5);
    test_assert_unknown(row->counts.bytes[RAFTER_LEVEL_L2]);
    test_assert_figure(row->counts.seconds, 4.0 / 1024, 1e-5);
    g_assert_cmpint(row->counts.seconds.origin, ==, RAFTER_ORIGIN_ESTIMATED);
    g_assert_cmpstr(profile->machine->name, ==, "Example GPU");
    g_assert_true(g_str_has_suffix(test_find_warning(profile, "missing-time")->command, "wave 64 'a;b'"));
}

static void test_launch_counts_differ(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nvprof/summary.csv", "nvprof/metrics.csv");

    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "step");
    test_assert_figure(row->calls, 8, 1e-5);
    test_assert_figure(row->counts.flops, 8e6, 1e-5);
    test_assert_figure(row->counts.seconds, 8e-3, 1e-5);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_ESTIMATED);
    g_assert_cmpint(row->counts.seconds.origin, ==, RAFTER_ORIGIN_IMPORTED);
}

static void test_trace(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nvprof/trace.csv");

    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "step");
    test_assert_figure(row->calls, 2, 1e-5);
    test_assert_figure(row->counts.seconds, 400e-6, 1e-5);
}

static void test_text_trace(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nvprof/trace.txt");

    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "step");
    test_assert_figure(row->calls, 2, 1e-5);
    test_assert_figure(row->counts.seconds, 2e-3, 1e-5);
}

static void test_rates_are_not_averaged(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nvprof/launches.csv");

    const RafterLoop *row = test_row(profile, "fill");
    test_assert_figure(row->calls, 2, 1e-5);
    test_assert_figure(row->counts.flops, 400, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 2048, 1e-5);
    test_assert_figure(row->counts.seconds, 1.25, 1e-5);
}

static void test_text_tables(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("nvprof/text.txt");

    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "ns::step(float*, int)");
    test_assert_figure(row->calls, 2, 1e-5);
    test_assert_figure(row->counts.seconds, 2e-3, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP64, FALSE), 1000, 1e-5);
    test_assert_figure(row->counts.instructions, 4, 1e-5);
    g_assert_nonnull(test_find_warning(profile, "precisions-missing"));
}

static void test_repeated_runs_stay_apart(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_text(METRICS "G (0),k,1,flop_count_sp,d,5,5,5\n" METRICS "G (0),k,1,flop_count_sp,d,7,7,7\n", NULL);

    g_assert_cmpuint(profile->loops->len, ==, 2);
    const RafterLoop *row = test_row(profile, "k");
    test_assert_figure(row->counts.flops, 5, 1e-5);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {METRICS "G (0),k,#REF!,flop_count_sp,d,5,5,5\n", "damaged"},
        {METRICS "G (0),k,1,flop_count_sp,d,500", "cut short"},
        {METRICS "G (0),k,1,flop_count_sp,d,500,500,50", "cut short"},
        {SUMMARY "GPU activities,100,2,1,2,2,2,k\n", "row of units"},
        {"==1== NVPROF is profiling process 1, command: ./a\n", "--print-gpu-summary"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = test_import_refusal(cases[i][0], NULL);

        g_assert_nonnull(strstr(message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/nvprof/sample-matrix-product", test_sample_matrix_product);
    g_test_add_func("/import/nvprof/sample-transpose", test_sample_transpose);
    g_test_add_func("/import/nvprof/sample-text-metrics", test_sample_text_metrics);
    g_test_add_func("/import/nvprof/sample-launches", test_sample_launches);
    g_test_add_func("/import/nvprof/sample-text-summary", test_sample_text_summary);
    g_test_add_func("/import/nvprof/metrics-alone", test_metrics_alone);
    g_test_add_func("/import/nvprof/launch-counts-differ", test_launch_counts_differ);
    g_test_add_func("/import/nvprof/trace", test_trace);
    g_test_add_func("/import/nvprof/text-trace", test_text_trace);
    g_test_add_func("/import/nvprof/rates-are-not-averaged", test_rates_are_not_averaged);
    g_test_add_func("/import/nvprof/text-tables", test_text_tables);
    g_test_add_func("/import/nvprof/repeated-runs-stay-apart", test_repeated_runs_stay_apart);
    g_test_add_func("/import/nvprof/refusals", test_refusals);
    return g_test_run();
}
