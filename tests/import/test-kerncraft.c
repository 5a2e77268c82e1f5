#include "checks.h"
#include "roof-checks.h"

#define START "FLOPs per cycle: {DP: {total: 8}}\ncores per socket: 2\n"

typedef struct {
    const char *file;
    guint cores, sockets;
    double peak;
    double load[4][2]; /* L1, L2, L3 and DRAM; one core and all. */
} Sample;

static const Sample samples[] = {
    {"kerncraft/skylake-gold-6148.yml",
     20,
     2,
     1536,
     {{255.89, 4969.23}, {110.92, 2257.14}, {24.42, 1440.16}, {14.32, 117.82}}},
    {"kerncraft/a64fx-no-peak.yml", 12, 4, 0, {{72.02, 740.46}, {49.47, 538.37}, {0, 0}, {35.74, 227.50}}},
    {"kerncraft/zen2-epyc-7452.yml",
     32,
     1,
     1203.2,
     {{138.48, 4417.61}, {74.64, 2383.93}, {54.10, 1396.38}, {21.77, 143.46}}},
    {"kerncraft/sandybridge-e5-2680-v0.6.yml",
     8,
     2,
     172.8,
     {{61.92, 490.88}, {38.51, 289.41}, {23.35, 184.11}, {12.01, 44.40}}},
};

static void test_sample(gconstpointer data)
{
    static const char *const levels[] = {"L1", "L2", "L3", "DRAM"};
    const Sample *sample = data;
    g_autoptr(RafterProfile) profile = test_import_sample(sample->file);

    if (profile == NULL)
        return;
    g_assert_cmpuint(profile->machine->topology.packages, ==, sample->sockets);
    g_assert_cmpuint(profile->machine->topology.cores / sample->sockets, ==, sample->cores);
    if (sample->peak > 0)
        test_assert_roof(profile, "FP64 peak", sample->cores, sample->peak);
    else
        test_assert_warns(profile, "no-peak");
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (sample->load[i][0] == 0) {
            g_assert_null(test_find_roof(profile, levels[i], 1));
            continue;
        }
        test_assert_figure(test_kernel(test_roof(profile, levels[i], 1), "load")->rate, sample->load[i][0] * 1e9, 1e-9);
        test_assert_figure(test_kernel(test_roof(profile, levels[i], sample->cores), "load")->rate,
                           sample->load[i][1] * 1e9, 1e-9);
    }
}

static void test_peaks_and_caches(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("kerncraft/machine.yml");

    g_assert_cmpstr(profile->machine->name, ==, "Alder processor");
    test_assert_roof(profile, "FP64 peak", 1, 40);
    test_assert_roof(profile, "FP64 peak", 4, 80);
    test_assert_roof(profile, "FP64 vector add", 2, 40);
    g_assert_cmpint(test_roof(profile, "FP64 peak", 1)->value.origin, ==, RAFTER_ORIGIN_DECLARED);
    g_assert_null(test_find_roof(profile, "FP32 peak", 1));
    g_assert_cmpuint(profile->machine->caches->len, ==, 2);
    g_assert_cmpuint(g_array_index(profile->machine->caches, RafterCache, 0).size_bytes, ==, 32768);
    g_assert_cmpuint(g_array_index(profile->machine->caches, RafterCache, 1).size_bytes, ==, 1048576);
}

static void test_bandwidths(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("kerncraft/machine.yml");
    const RafterRoofKernel *copy = test_kernel(test_roof(profile, "DRAM", 2), "copy");

    test_assert_roof(profile, "L1", 2, 200);
    test_assert_roof(profile, "DRAM", 1, 15);
    test_assert_roof(profile, "DRAM", 2, 20); /* Not the 25 of two threads on one core. */
    test_assert_roof(profile, "DRAM", 4, 22);
    test_assert_figure(copy->rate, 18e9, 1e-9);
    test_assert_figure(copy->instruction_bytes_per_second, 12e9, 1e-9);
    g_assert_cmpuint(copy->working_set_bytes, ==, 300000000);
}

static void test_damage(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_text(START "benchmarks:\n  kernels: {copy: {}, load: {}}\n"
                               "  measurements: {MEM: {1: {cores: [1], results: {copy: [1 GB/s]}}}}\n",
                         NULL);

    test_assert_warns(profile, "cut-short");
    g_assert_true(test_roof(profile, "DRAM", 1)->omits_write_allocate);
    test_assert_refused(START "clock: 2.4\n", "line 3");
    test_assert_refused(START "clock: [2 GHz\n", "YAML");
    test_assert_refused(START, "likwid_bench_auto");
    test_assert_refused(START "benchmarks: {measurements: {L1: {1: {cores: [1, 2], results: {load: [1 GB/s]}}}}}\n",
                        "2 core counts");
}

static void test_limits(void)
{
    g_autofree char *brackets = g_strnfill(1000000, '[');
    g_autoptr(GString) nested = g_string_new(START "a: ");
    g_autoptr(GString) doubling = g_string_new(START "a0: &a0 [1, 1]\n");

    g_string_append(nested, brackets);
    test_assert_refused(nested->str, "deep");
    for (int i = 1; i < 64; i++)
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    test_assert_refused(doubling->str, "aliases");
    test_assert_refused(START "a: &a [*a]\n", "anchor");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/kerncraft/peaks-and-caches", test_peaks_and_caches);
    g_test_add_func("/import/kerncraft/bandwidths", test_bandwidths);
    g_test_add_func("/import/kerncraft/damage", test_damage);
    g_test_add_func("/import/kerncraft/limits", test_limits);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/import/kerncraft/sample/", samples[i].file, NULL);

        g_test_add_data_func(path, &samples[i], test_sample);
    }
    return g_test_run();
}
