/* Real files of Nsight Compute. */
#include "checks.h"

#define EXACT 1e-5
#define ROUNDED 5e-3
#define ON_PAPER 1e-3
#define ELEMENTS 67108864.0                /* 2^26 */
#define PRODUCT (2.0 * 2048 * 2048 * 2048) /* FLOPs */
#define LARGE_PRODUCT (1000 * PRODUCT)

/* Zero is not checked; negative must be unknown. */
typedef struct {
    const char *file, *kernel;
    double tolerance;
    guint n_kernels;
    double calls, seconds;
    struct {
        RafterPrecision precision;
        double operations;
    } plain, tensor;
    double flops, l1, l2, dram;
} Expected;

#define FP64 RAFTER_PRECISION_FP64
#define FP32 RAFTER_PRECISION_FP32
#define FP16 RAFTER_PRECISION_FP16
#define NO_FIGURES .flops = -1, .l1 = -1, .l2 = -1, .dram = -1

/* clang-format off */
static const Expected kernels[] = {
    {"ada-gpp-nersc-long.csv", "sigma_gpp_gpu_34", EXACT, 1, 1, 30.49230, .plain = {FP64, 2.596746e12},
     .flops = 2.596746e12, .l1 = 1288549677760, .l2 = 640644297600, .dram = 516698108544},
    {"v100-gemm-nersc-long-tensor.csv", "cutlass_70_tensorop_s884gemm_f16_128x128_nn_align8", EXACT, 4, 1, 0.1813782,
     .plain = {FP32, 419430400}, .tensor = {FP16, LARGE_PRODUCT}, .l1 = 2.655185e11, .l2 = 2.672576e11,
     .dram = 2.517496e10},
    {"v100-gemm-nersc-long-tensor.csv", "MmaPipelined", EXACT, 4, 6, 2.824097, .plain = {FP32, 1.527644e10},
     .tensor = {FP16, 1.030792e14}, .l1 = 1.588138e12, .l2 = 1.565216e12, .dram = 1.220950e12},
    {"a100-gemm-long-tensor-inst-only.csv", "ampere_s16816gemm", EXACT, 4, 1, 0.1069752, .flops = -1,
     .l1 = 2.063639e11, .l2 = 2.508206e11, .dram = 2.570282e10},
    {"a100-gemm-long-tensor-inst-only.csv", "MmaMultistage", EXACT, 4, 6, 0.7903177, .flops = -1},
    {"cc120-details-all-labels.csv", "MmaPipelined", ROUNDED, 1, 4, 2.19379e-3, .plain = {FP32, 4.905e9},
     .flops = 4.905e9, .dram = 2.173e8},
    {"rtx3060-set-full-raw-wide.csv", "mat_mult(", EXACT, 1, 1, 4.19168e-4, .plain = {FP32, 2.747596e8},
     .flops = 2.747596e8, .l1 = 1.109569e9, .l2 = 8.359235e7, .dram = 3738496},
    {"rtx3060-set-full-raw-text.txt", "mat_mult(", ROUNDED, 1, 1, 4.1917e-4, .plain = {FP32, 2.751e8},
     .flops = 2.751e8, .l1 = 1.109569e9, .l2 = 8.359235e7, .dram = 3.739e6},
    {"rtx2080ti-raw-wide-german.csv", "volta_sgemm_32x128_nn", EXACT, 1, 1, 1.072e-5, .plain = {FP32, 2.641928e7},
     .l1 = 2761504, .l2 = 2883616, .dram = 819456},
    {"rtx5070-windows-long-no-flops.csv", "gemm_naive_kernel", EXACT, 1, 1, 9.589248e-3, .flops = -1, .dram = 80808960},
    {"b200-raw-wide-no-flops.csv", "sdpa_sm100_flash_fprop", EXACT, 2, 8, 1.559424e-3, NO_FIGURES},
    {"gui-summary-decimal-comma-no-flops.csv", "encode_blocks_kernel", EXACT, 2, 1953, 0.5442735, NO_FIGURES},
    {"gui-summary-decimal-comma-no-flops.csv", "rgb_to_ycbcr_kernel", EXACT, 2, 651, 0.03230814, NO_FIGURES},
    {"text-default-sections-no-flops.txt", "square_kernel_0d1d234", EXACT, 0, 1, 10.85e-6, NO_FIGURES},
    {"h200-metrics-before.csv", "triad<double>", ON_PAPER, 5, 3, 1.1012e-3, .plain = {FP64, 6 * ELEMENTS},
     .dram = 4.7897e9},
    {"h200-metrics-before.csv", "horner", ON_PAPER, 5, 1, 1.1716e-3, .plain = {FP64, 512 * ELEMENTS}},
    {"h200-metrics-before.csv", "matmul", ON_PAPER, 5, 1, 3.5328e-2, .plain = {FP32, PRODUCT}},
    {"h200-metrics-after.csv", "matmul", ON_PAPER, 5, 1, 1.8427e-3, .plain = {FP32, PRODUCT}},
    {"h200-metrics-after.txt", "matmul", ON_PAPER, 5, 1, 1.8427e-3, .plain = {FP32, PRODUCT}},
    {"h200-metrics-after.txt", "triad<double>", ON_PAPER, 5, 3, .plain = {FP64, 6 * ELEMENTS}},
    {"h200-roofline-set-raw-after.csv", "matmul", ON_PAPER, 5, 1, 1.8511e-3, .plain = {FP32, PRODUCT}},
    {"h200-roofline-set-raw-after.csv", "triad<double>", ON_PAPER, 5, 3, .plain = {FP64, 6 * ELEMENTS}},
    {"h200-full-set-raw-after.csv", "matmul", ON_PAPER, 5, 1, 1.8433e-3, .plain = {FP32, PRODUCT}},
    {"h200-full-set-raw-after.csv", "horner", ON_PAPER, 5, 1, .plain = {FP64, 512 * ELEMENTS}},
    {"h200-pytorch-tensor-raw-2048.csv", "nvjet_sm90_tst", ON_PAPER, 0, 1, 2.5632e-5,
     .tensor = {RAFTER_PRECISION_BF16, PRODUCT}, .flops = PRODUCT},
    {"h200-pytorch-tensor-raw-2048.csv", "nvjet_sm90_hsh", ON_PAPER, 0, 1, 2.6176e-5, .tensor = {FP16, PRODUCT}},
    {"h200-pytorch-tensor-raw-2048.csv", "sm90_xmma_gemm_f64", ON_PAPER, 0, 1, 2.9546e-4, .tensor = {FP64, PRODUCT}},
    {"h200-pytorch-tensor-raw-2048.csv", "simt_sgemm", ON_PAPER, 0, 1, 3.432e-4, .plain = {FP32, PRODUCT}},
    {"h200-default-set-no-flops.csv", "matmul", ON_PAPER, 5, 1, NO_FIGURES},
};

static const struct {
    const char *file;
    double tolerance;
    double values[7]; /* Of roof_names, in 10^9; 0 if there must be none. */
} roofs[] = {
    {"ada-gpp-nersc-long.csv", EXACT, {0}},
    {"cc120-details-all-labels.csv", ROUNDED, {345.6, 22118.4, 0, 0, 0, 0, 441.28}},
    {"rtx3060-set-full-raw-wide.csv", EXACT, {210.288, 13458.5, 13458.5, 26916.9, 6729.23, 1026.43, 350.043}},
    {"rtx3060-set-full-raw-text.txt", ROUNDED, {210.288, 13458.5, 13458.5, 26916.9, 6729.23, 1026.43, 350.043}},
    {"rtx2080ti-raw-wide-german.csv", EXACT, {355.198, 11366.3, 0, 0, 0, 0, 637.325}},
};
/* clang-format on */

static const char *const roof_names[] = {
    "FP64 vector FMA", "FP32 vector FMA", "FP16 vector FMA", "FP16 tensor", "L1", "L2", "DRAM"};

static RafterProfile *import_sample(const char *file)
{
    g_autofree char *name = g_strconcat("ncu/", file, NULL);

    return test_import_sample(name);
}

static void check(RafterFigure figure, double expected, double tolerance)
{
    if (expected < 0) {
        test_assert_unknown(figure);
    } else if (expected > 0) {
        test_assert_figure(figure, expected, tolerance);
        g_assert_cmpint(figure.origin, ==, RAFTER_ORIGIN_IMPORTED);
    }
}

static void test_kernel(gconstpointer data)
{
    const Expected *expected = data;
    g_autoptr(RafterProfile) profile = import_sample(expected->file);
    if (profile == NULL)
        return;

    const RafterLoop *row = test_row(profile, expected->kernel);
    g_assert_cmpint(row->kind, ==, RAFTER_LOOP_KIND_KERNEL);
    if (expected->n_kernels > 0)
        g_assert_cmpuint(profile->loops->len, ==, expected->n_kernels);
    check(row->calls, expected->calls, 0);
    check(row->counts.seconds, expected->seconds, expected->tolerance);
    check(row->counts.flops, expected->flops, expected->tolerance);
    check(row->counts.bytes[RAFTER_LEVEL_L1], expected->l1, expected->tolerance);
    check(row->counts.bytes[RAFTER_LEVEL_L2], expected->l2, expected->tolerance);
    check(row->counts.bytes[RAFTER_LEVEL_DRAM], expected->dram, expected->tolerance);
    if (expected->plain.operations > 0)
        test_assert_close(test_operations(row, expected->plain.precision, FALSE), expected->plain.operations,
                          expected->tolerance);
    if (expected->tensor.operations > 0)
        test_assert_close(test_operations(row, expected->tensor.precision, TRUE), expected->tensor.operations,
                          expected->tolerance);
}

static void test_roofs(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(roofs); i++) {
        g_autoptr(RafterProfile) profile = import_sample(roofs[i].file);
        if (profile == NULL)
            return;

        for (gsize j = 0; j < G_N_ELEMENTS(roof_names); j++) {
            if (roofs[i].values[j] > 0)
                test_assert_figure(test_roof(profile, roof_names[j], 0)->value, 1e9 * roofs[i].values[j],
                                   roofs[i].tolerance);
            else
                g_assert_null(test_find_roof(profile, roof_names[j], 0));
        }
    }
}

static void test_tensor_factor(void)
{
    static const struct {
        const char *kernel;
        double factor, instructions, flops;
    } cases[] = {
        {"ampere_s16816gemm", 4096, 4194304000, LARGE_PRODUCT},
        {"MmaMultistage", 2048, 50331648000, 6 * LARGE_PRODUCT},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        RafterImportOptions options = {.tensor_flops = cases[i].factor};
        g_autoptr(RafterProfile) profile =
            test_import_samples(TEST_FILES("ncu/a100-gemm-long-tensor-inst-only.csv"), &options);
        if (profile == NULL)
            return;

        const RafterLoop *row = test_row(profile, cases[i].kernel);
        test_assert_figure(rafter_loop_get_metric(row, "tensor_instructions"), cases[i].instructions, EXACT);
        test_assert_figure(row->counts.flops, cases[i].flops, EXACT);
    }
}

static void test_summaries(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_sample("ncu/a100-per-kernel-summary.metrics.csv", "ncu/a100-per-kernel-summary.events.csv",
                           "ncu/a100-per-kernel-summary.timing.csv");
    if (profile == NULL)
        return;

    const RafterLoop *first = test_row(profile, "kernel_A"), *second = test_row(profile, "kernel_B");
    g_assert_cmpuint(profile->loops->len, ==, 2);
    check(first->calls, 100, 0);
    check(first->counts.seconds, 7.695296e-3, EXACT);
    check(first->counts.bytes[RAFTER_LEVEL_DRAM], 2628378752, EXACT);
    check(first->counts.instructions, 134618400, EXACT);
    check(rafter_loop_get_metric(first, "transactions.L1"), 394628982, EXACT);
    check(rafter_loop_get_metric(first, "transactions.L2"), 454023526, EXACT);
    check(rafter_loop_get_metric(first, "transactions.DRAM"), 82136836, EXACT);
    check(second->calls, 100, 0);
    check(second->counts.seconds, 9.318816e-3, EXACT);
    check(second->counts.bytes[RAFTER_LEVEL_DRAM], 1287485952, EXACT);
    test_assert_unknown(first->counts.flops);
}

static void test_details(void)
{
    g_autoptr(RafterProfile) wide = import_sample("rtx3060-set-full-raw-wide.csv");
    if (wide == NULL)
        return;

    g_autoptr(RafterProfile) text = import_sample("rtx3060-set-full-raw-text.txt");
    g_autoptr(RafterProfile) german = import_sample("rtx2080ti-raw-wide-german.csv");
    g_autoptr(RafterProfile) sections = import_sample("text-default-sections-no-flops.txt");
    double launches = 0;

    check(rafter_loop_get_metric(test_row(wide, "mat_mult"), "requested_bytes.L2"), 85551840, EXACT);
    g_assert_cmpstr(wide->machine->name, ==, "NVIDIA GeForce RTX 3060");
    g_assert_cmpstr(text->machine->name, ==, "NVIDIA GeForce RTX 3060");
    g_assert_nonnull(test_find_warning(german, "ncu-old-cache-roofs"));
    for (guint i = 0; i < sections->loops->len; i++)
        launches += ((const RafterLoop *)sections->loops->pdata[i])->calls.value;
    g_assert_cmpfloat(launches, ==, 17);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_autofree char *path = g_strdup_printf("/ncu/samples/%s/%s", kernels[i].file, kernels[i].kernel);
        g_test_add_data_func(path, &kernels[i], test_kernel);
    }
    g_test_add_func("/ncu/samples/roofs", test_roofs);
    g_test_add_func("/ncu/samples/tensor-factor", test_tensor_factor);
    g_test_add_func("/ncu/samples/summaries", test_summaries);
    g_test_add_func("/ncu/samples/details", test_details);
    return g_test_run();
}
