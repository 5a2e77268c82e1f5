#include "checks.h"
#include "roof-checks.h"

static void test_titan_sample(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("mixbench/babelstream-titanxp-cuda.txt");

    if (profile == NULL)
        return;
    g_assert_cmpstr(profile->machine->name, ==, "TITAN Xp");
    test_assert_roof(profile, "DRAM (Triad)", 0, 436.491299);
}

static void test_mi100_sample(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("mixbench/babelstream-mi100-hip-user-appended.txt");

    if (profile == NULL)
        return;
    test_assert_roof(profile, "DRAM (Triad)", 0, 933.881274);
    test_assert_roof(profile, "DRAM (Mul)", 0, 935.144115);
    g_assert_cmpuint(profile->machine->roofs->len, ==, 5);
}

static void test_devices(void)
{
    g_autoptr(RafterProfile) first = test_import_fixture("babelstream/two-devices.txt");
    g_autoptr(RafterProfile) second = test_import_picked("babelstream/two-devices.txt", "Larch 200");

    test_assert_roof(first, "DRAM (Copy)", 0, 500);
    test_assert_roof(first, "DRAM (Triad)", 0, 550);
    g_assert_false(test_roof(first, "DRAM (Triad)", 0)->omits_write_allocate);
    g_assert_cmpstr(second->machine->name, ==, "Larch 200");
    test_assert_roof(second, "DRAM (Triad)", 0, 12000);
}

static void test_layouts(void)
{
    g_autoptr(RafterProfile) binary = test_import_fixture("babelstream/cpu-binary.txt");
    g_autoptr(RafterProfile) csv = test_import_fixture("babelstream/table.csv");
    g_autoptr(RafterProfile) triad = test_import_fixture("babelstream/triad-only.txt");
    g_autoptr(RafterProfile) newer =
        test_import_text("function,num_times,n_elements,sizeof,max_GB_per_sec,min_runtime\nDot,9,9,8,70,0.5\n", NULL);

    test_assert_roof(binary, "DRAM (Triad)", 0, 21.47483648);
    g_assert_true(test_roof(binary, "DRAM (Triad)", 0)->omits_write_allocate);
    g_assert_false(test_roof(binary, "DRAM (Dot)", 0)->omits_write_allocate);
    test_assert_roof(csv, "DRAM (Triad)", 0, 2.097152);
    test_assert_warns(csv, "small-arrays");
    test_assert_roof(triad, "DRAM (Triad)", 0, 40);
    test_assert_roof(newer, "DRAM (Dot)", 0, 70);
}

static void test_damage(void)
{
    test_assert_refused("Function MBytes/sec Min (sec) Max\nCopy 43", "cut short");
    test_assert_refused("BabelStream\nImplementation: CUDA\n", "./cuda-stream");
    test_assert_refused("function,num_times,max_runtime\nCopy,1,2\n", "max_mbytes_per_sec");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/babelstream/titan-sample", test_titan_sample);
    g_test_add_func("/import/babelstream/mi100-sample", test_mi100_sample);
    g_test_add_func("/import/babelstream/devices", test_devices);
    g_test_add_func("/import/babelstream/layouts", test_layouts);
    g_test_add_func("/import/babelstream/damage", test_damage);
    return g_test_run();
}
