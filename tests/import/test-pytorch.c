#include "checks.h"

static void test_sample_h100(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("pytorch/h100-bert-small.json.gz");

    if (profile == NULL)
        return;
    g_assert_cmpstr(profile->machine->name, ==, "NVIDIA H100 80GB HBM3");
    test_assert_figure(rafter_profile_total(profile).seconds, 307.197e-6, 1e-5);
    const RafterLoop *row = test_row(profile, "aten::addmm");
    test_assert_figure(row->calls, 26, 1e-5);
    test_assert_figure(row->counts.seconds, 197.598e-6, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_BF16, TRUE), 8029194240, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 76479576, 1e-5);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_ESTIMATED);
}

static void test_sample_mi300(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("pytorch/mi300-bert-small.json.gz");

    if (profile == NULL)
        return;
    g_assert_cmpstr(profile->machine->name, ==, "AMD Instinct MI300X VF");
    test_assert_figure(rafter_profile_total(profile).seconds, 388.344e-6, 1e-5);
    const RafterLoop *row = test_row(profile, "aten::addmm");
    test_assert_figure(row->calls, 26, 1e-5);
    test_assert_figure(row->counts.seconds, 174.130e-6, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_BF16, TRUE), 8029194240, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 76479576, 1e-5);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_ESTIMATED);
}

static void test_gpu(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("pytorch/gpu.json");

    g_assert_cmpuint(profile->loops->len, ==, 4);
    g_assert_cmpstr(profile->machine->name, ==, "Example GPU");
    test_assert_figure(rafter_profile_total(profile).seconds, 40e-6, 1e-5);
    const RafterLoop *row = test_row(profile, "aten::addmm");
    test_assert_figure(row->calls, 1, 1e-5);
    test_assert_figure(row->counts.seconds, 10e-6, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_TF32, TRUE), 12000, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 4 * 1130, 1e-5);
    row = test_row(profile, "aten::bmm");
    test_assert_figure(row->calls, 1, 1e-5);
    test_assert_figure(row->counts.seconds, 25e-6, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP16, TRUE), 48000, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 2 * 4400, 1e-5);
    test_assert_figure(rafter_loop_get_metric(row, "kernels"), 2, 1e-5);
    row = test_row(profile, "custom");
    test_assert_figure(row->counts.seconds, 2e-6, 1e-5);
    test_assert_unknown(row->counts.flops);
}

static void test_older_keys_and_ids(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("pytorch/older.json");

    g_assert_cmpuint(profile->loops->len, ==, 1);
    const RafterLoop *row = test_row(profile, "aten::mm");
    test_assert_figure(row->counts.seconds, 8e-6, 1e-5);
    test_assert_figure(row->counts.flops, 12000, 1e-5);
    test_assert_unknown(row->counts.bytes[RAFTER_LEVEL_DRAM]);
}

static void test_cpu(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("pytorch/cpu.json");

    g_assert_cmpuint(profile->loops->len, ==, 3);
    test_assert_figure(rafter_profile_total(profile).seconds, 107e-6, 1e-5);
    const RafterLoop *row = test_row(profile, "aten::mm");
    test_assert_figure(row->counts.seconds, 80e-6, 1e-5);
    test_assert_close(test_operations(row, RAFTER_PRECISION_FP64, FALSE), 12000, 1e-5);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 8800, 1e-5);
    row = test_row(profile, "aten::bmm");
    test_assert_unknown(row->counts.flops);
    g_assert_nonnull(test_find_warning(profile, "host-times"));
    g_assert_nonnull(strstr(test_find_warning(profile, "no-shapes")->command, "record_shapes=True"));
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"{\"schemaVersion\": 1, \"traceEvents\": [{\"ph\": ", "cut short"},
        {"{\"schemaVersion\": 1, \"traceEvents\": []}", "record_shapes=True"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = test_import_refusal(cases[i][0], NULL);

        g_assert_nonnull(strstr(message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/pytorch/sample-h100", test_sample_h100);
    g_test_add_func("/import/pytorch/sample-mi300", test_sample_mi300);
    g_test_add_func("/import/pytorch/gpu", test_gpu);
    g_test_add_func("/import/pytorch/older-keys-and-ids", test_older_keys_and_ids);
    g_test_add_func("/import/pytorch/cpu", test_cpu);
    g_test_add_func("/import/pytorch/refusals", test_refusals);
    return g_test_run();
}
