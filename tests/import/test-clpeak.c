#include "checks.h"
#include "roof-checks.h"

typedef struct {
    const char *file;
    double memory, fp32, fp16, fp64; /* 0 if the device has none. */
} Sample;

static const Sample samples[] = {
    {"clpeak/a100-v1.log", 1464.44, 19386.64, 0, 9723.09},
    {"clpeak/mi250x-v1.log", 1300.87, 39938.10, 41754.73, 19930.64},
    {"clpeak/apple-m1-v1.log", 60.68, 1268.70, 0, 0},
    {"clpeak/rtx5060-v2.xml", 419.5196, 21117.0625, 21170.9492, 335.0465},
};

static void check_optional(const RafterProfile *profile, const char *name, double giga)
{
    if (giga > 0)
        test_assert_roof(profile, name, 0, giga);
    else
        g_assert_null(test_find_roof(profile, name, 0));
}

static void test_sample(gconstpointer data)
{
    const Sample *sample = data;
    g_autoptr(RafterProfile) profile = test_import_sample(sample->file);

    if (profile == NULL)
        return;
    test_assert_roof(profile, "DRAM", 0, sample->memory);
    test_assert_roof(profile, "FP32 vector FMA", 0, sample->fp32);
    check_optional(profile, "FP16 vector FMA", sample->fp16);
    check_optional(profile, "FP64 vector FMA", sample->fp64);
    if (g_str_has_suffix(sample->file, ".xml")) {
        test_assert_roof(profile, "Shared memory", 0, 9138.5918);
        test_assert_roof(profile, "FP16 tensor (wmma_fp16)", 0, 42557.7);
    }
}

static void test_version_1(void)
{
    g_autoptr(RafterProfile) text = test_import_fixture("clpeak/v1.txt");
    g_autoptr(RafterProfile) cpu = test_import_picked("clpeak/v1.txt", "Birch");
    g_autoptr(RafterProfile) xml = test_import_fixture("clpeak/v1.xml");

    g_assert_cmpstr(text->machine->name, ==, "Larch 100");
    test_assert_roof(text, "DRAM", 0, 100);
    test_assert_roof(text, "FP32 vector FMA", 0, 1000);
    test_assert_roof(text, "INT32 24-bit multiply-add", 0, 300);
    g_assert_cmpuint(text->machine->roofs->len, ==, 3);
    test_assert_warns(text, "test-failed");
    test_assert_roof(cpu, "DRAM", 0, 10);
    test_assert_roof(xml, "DRAM", 0, 100);
    test_assert_roof(xml, "FP32 vector FMA", 0, 1000);
}

static void test_version_2(void)
{
    static const char *const files[] = {"clpeak/v2.xml", "clpeak/v2.csv", "clpeak/v2.txt", "clpeak/v2.json",
                                        "clpeak/v3.json"};

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(RafterProfile) profile = test_import_fixture(files[i]);
        g_autoptr(RafterProfile) cpu = test_import_picked(files[i], "3");

        test_assert_roof(profile, "FP32 vector FMA", 0, 1000);
        test_assert_roof(profile, "FP16 tensor (wmma_fp16)", 0, 8500);
        g_assert_cmpint(test_roof(profile, "FP16 tensor (wmma_fp16)", 0)->operation, ==, RAFTER_OPERATION_MATRIX);
        test_assert_roof(profile, "FP32 library GEMM", 0, 750);
        test_assert_roof(profile, "DRAM", 0, 100);
        test_assert_roof(profile, "Shared memory", 0, 2000);
        g_assert_cmpuint(profile->machine->roofs->len, ==, 5);
        g_assert_null(test_find_warning(profile, "test-failed"));
        test_assert_roof(cpu, "L2 ST", 1, 50);
        test_assert_roof(cpu, "L2", 0, 400);
    }
}

static void test_damage(void)
{
    g_autoptr(RafterProfile) profile = test_import_text("Global memory bandwidth (GBPS)\n  float : 80.00\n", NULL);

    test_assert_warns(profile, "cut-short");
    test_assert_refused("Platform: Acme\n  Device: Larch\n    Driver version : 1\n", "clpeak > clpeak.txt");
    test_assert_refused("backend,device,test,metric,unit,value,reason\nCUDA,Larch,global,float,gbps,10", "cut short");
    test_assert_refused("<clpeak>\n<run>\n", "cut short");
    test_assert_refused("<clpeak>\n<run>\n</test>\n", "line 3");
    test_assert_refused("<clpeak><global_memory_bandwidth unit='gbps'><float>fast</float>\n", "fast");
    test_assert_refused("<clpeak><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a>\n", "deeply");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/clpeak/version-1", test_version_1);
    g_test_add_func("/import/clpeak/version-2", test_version_2);
    g_test_add_func("/import/clpeak/damage", test_damage);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/import/clpeak/sample/", samples[i].file, NULL);

        g_test_add_data_func(path, &samples[i], test_sample);
    }
    return g_test_run();
}
