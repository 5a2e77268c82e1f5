#include "checks.h"
#include "roof-checks.h"

#define HEADER "Experiment ID, Double precision ops,,,\nCompute iters, Flops/byte, ex.time, GFLOPS, GB/sec\n"

typedef struct {
    const char *file, *device;
    double fp32, packed, fp64, fp16, integer, memory;
} Sample;

static const Sample samples[] = {
    {"mixbench/setonix-hip-five-groups.txt", NULL, 29056.15, 40420.90, 20346.29, 42156.99, 10417.69, 1354.10},
    {"mixbench/v100-cuda.txt", "Tesla V100-PCIE-16GB", 12378.77, 0, 6233.15, 24683.68, 10472.29, 870.91},
    {"mixbench/hip-2022-four-groups.txt", NULL, 22092.31, 0, 10992.49, 44754.99, 7523.12, 1090.14},
};

static void test_sample(gconstpointer data)
{
    const Sample *sample = data;
    g_autoptr(RafterProfile) profile = test_import_sample(sample->file);

    if (profile == NULL)
        return;
    g_assert_cmpstr(profile->machine->name, ==, sample->device);
    g_assert_cmpuint(profile->loops->len, ==, sample->packed > 0 ? 5 * 33 : 4 * 33);
    test_assert_roof(profile, "FP32 vector FMA", 0, sample->fp32);
    test_assert_roof(profile, "FP64 vector FMA", 0, sample->fp64);
    test_assert_roof(profile, "FP16 vector FMA", 0, sample->fp16);
    test_assert_roof(profile, "INT32 vector multiply-add", 0, sample->integer);
    test_assert_roof(profile, "DRAM", 0, sample->memory);
    if (sample->packed > 0)
        test_assert_roof(profile, "FP32 packed FMA", 0, sample->packed);
}

static void test_groups(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("mixbench/groups.txt");
    const RafterLoop *row = test_row(profile, "FP32 ×16");

    test_assert_roof(profile, "FP32 vector FMA", 0, 600);
    test_assert_roof(profile, "FP32 packed FMA", 0, 1000);
    test_assert_roof(profile, "DRAM", 0, 100); /* Not the integers' 110. */
    g_assert_cmpuint(profile->machine->roofs->len, ==, 4);
    g_assert_cmpuint(profile->loops->len, ==, 9);
    test_assert_figure(row->counts.seconds, 1.5e-3, 1e-9);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 90e6, 1e-9);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP32, FALSE), 0.9e9, 1e-9);
    g_assert_null(test_find_warning(profile, "cut-short"));
}

static void test_variants(void)
{
    g_autoptr(RafterProfile) alternating = test_import_fixture("mixbench/alternating.txt");
    g_autoptr(RafterProfile) cpu = test_import_fixture("mixbench/cpu.txt");

    test_assert_roof(alternating, "FP64 vector FMA", 0, 200);
    test_assert_roof(alternating, "DRAM", 0, 100);
    test_assert_warns(alternating, "above-theoretical");
    test_assert_figure(test_row(alternating, "FP32 ×16/16")->counts.bytes[RAFTER_LEVEL_DRAM], 800e6, 1e-9);
    test_assert_roof(cpu, "DRAM", 4, 20);
    g_assert_cmpuint(test_row(cpu, "FP64 ×64")->threads, ==, 4);
}

static void test_appended_runs(void)
{
    g_autoptr(RafterProfile) profile = test_import_text(
        "Device: Oak\n" HEADER "0, 0.5, 1, 5, 10\n----\nDevice: Elm\n" HEADER "0, 0.5, 1, 9, 18\n----\n",
        &(RafterImportOptions){.pick = "Elm"});

    g_assert_cmpstr(profile->machine->name, ==, "Elm");
    test_assert_roof(profile, "DRAM", 0, 18);
    g_assert_cmpuint(profile->loops->len, ==, 1);
}

static void test_damage(void)
{
    g_autoptr(RafterProfile) profile = test_import_text(HEADER "0, 0.5, 0.00, 5, 10\n", NULL);

    test_assert_figure(test_row(profile, "FP64")->rates->flops_per_second, 5e9, 1e-9);
    test_assert_warns(profile, "cut-short");
    test_assert_refused(HEADER "0, 0.5, 1, 5", "line 3");
    test_assert_refused("mixbench (v1)\n-- Device specifications --\n", "mixbench-cuda");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/mixbench/groups", test_groups);
    g_test_add_func("/import/mixbench/variants", test_variants);
    g_test_add_func("/import/mixbench/appended-runs", test_appended_runs);
    g_test_add_func("/import/mixbench/damage", test_damage);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/import/mixbench/sample/", samples[i].file, NULL);

        g_test_add_data_func(path, &samples[i], test_sample);
    }
    return g_test_run();
}
