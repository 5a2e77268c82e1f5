#include "checks.h"
#include "roof-checks.h"

#define LOWER_HEADER "Date,ISA,Precision,Threads,Loads,Stores,FP Inst.,GB/s,GB/s,GB/s,GB/s,Gflop/s,Gflop/s\n"

static void test_sample_rows(void)
{
    static const struct {
        const char *kernel;
        guint threads;
        const char *roofs[6];
        double giga[6];
    } rows[] = {
        {"avx512 dp threads=56 loads=4 stores=1",
         56,
         {"L1", "L2", "L3", "DRAM", "FP64 AVX-512 add", "FP64 AVX-512 FMA"},
         {25104.2235, 4866.8644, 6084.7754, 190.6498, 2575.6945, 4025.5646}},
        {"sse dp threads=1 loads=2 stores=1",
         1,
         {"L1", "L2", "L3", "DRAM", "FP64 SSE add", "FP64 SSE FMA"},
         {190.9052, 48.5841, 25.9766, 15.6157, 11.9502, 23.8768}},
    };
    g_autoptr(RafterProfile) profile = test_import_sample("carm/marenostrum5-roofline.csv");

    if (profile == NULL)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(rows[i].roofs); j++) {
            const RafterRoof *roof = test_roof(profile, rows[i].roofs[j], rows[i].threads);

            test_assert_figure(test_kernel(roof, rows[i].kernel)->rate, rows[i].giga[j] * 1e9, 1e-9);
        }
    }
    g_assert_cmpuint(test_roof(profile, "L1", 56)->kernels->len + test_roof(profile, "L1", 1)->kernels->len, ==, 37);
    test_assert_roof(profile, "L1", 56, 28775.6706);
    g_assert_null(profile->machine->name);
}

static void test_roofs(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("carm/roofline.csv");

    g_assert_cmpstr(profile->machine->name, ==, "Alder");
    g_assert_cmpuint(profile->machine->caches->len, ==, 2);
    g_assert_cmpuint(g_array_index(profile->machine->caches, RafterCache, 0).size_bytes, ==, 49152);
    test_assert_roof(profile, "L1", 1, 300.5);
    test_assert_roof(profile, "L2", 1, 100);
    g_assert_false(test_roof(profile, "L2", 1)->omits_write_allocate);
    g_assert_true(test_roof(profile, "DRAM", 1)->omits_write_allocate);
    g_assert_null(test_find_roof(profile, "L3", 1));
    test_assert_roof(profile, "FP64 AVX2 add", 1, 25);
    test_assert_roof(profile, "FP64 AVX2 FMA", 1, 48);
    g_assert_cmpuint(test_roof(profile, "FP64 AVX2 FMA", 1)->lanes, ==, 4);
    test_assert_roof(profile, "FP32 scalar FMA", 4, 50);
}

static void test_pick(void)
{
    g_autoptr(RafterProfile) row = test_import_picked("carm/roofline.csv", "2");
    g_autoptr(RafterProfile) setting = test_import_picked("carm/roofline.csv", "AVX2 stores=1");

    test_assert_roof(row, "L1", 1, 200);
    g_assert_cmpuint(row->machine->roofs->len, ==, 5);
    test_assert_roof(setting, "L2", 1, 90);
    g_assert_null(test_find_roof(setting, "L2", 4));
}

static void test_applications(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("carm/applications.csv");
    const RafterLoop *stencil = test_row(profile, "stencil");

    g_assert_cmpuint(profile->loops->len, ==, 3);
    test_assert_figure(stencil->counts.seconds, 2, 1e-9);
    test_assert_close(test_operations(stencil, RAFTER_PRECISION_FP64, FALSE), 20e9, 1e-9);
    test_assert_figure(stencil->counts.bytes[RAFTER_LEVEL_L1], 80e9, 1e-9);
    test_assert_figure(test_row(profile, "sort")->counts.bytes[RAFTER_LEVEL_L1], 4.25e9, 1e-9);
    g_assert_cmpuint(test_row(profile, "sort")->threads, ==, 4);
    test_assert_figure(test_row(profile, "blink")->rates->flops_per_second, 3e9, 1e-9);
}

static void test_damage(void)
{
    g_autoptr(RafterProfile) profile = test_import_text(LOWER_HEADER "today,neon,sp,2,1,0,mul,4,3,2,1,8,16\n", NULL);

    test_assert_roof(profile, "L3", 2, 2);
    test_assert_roof(profile, "FP32 NEON multiply", 2, 8);
    test_assert_refused("Name:,A,L1 Size:,32,,,,L1,L2,L9,DRAM,FP,FP FMA\n" LOWER_HEADER, "L9");
    test_assert_refused(LOWER_HEADER, "run.py");
    test_assert_refused(LOWER_HEADER "today,neon,sp,2,1,0,mul,4,3", "cut short");
    test_assert_refused(LOWER_HEADER "today,neon,qp,2,1,0,mul,4,3,2,1,8,16\n", "qp");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/carm/sample-rows", test_sample_rows);
    g_test_add_func("/import/carm/roofs", test_roofs);
    g_test_add_func("/import/carm/pick", test_pick);
    g_test_add_func("/import/carm/applications", test_applications);
    g_test_add_func("/import/carm/damage", test_damage);
    return g_test_run();
}
