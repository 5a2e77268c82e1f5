#include "checks.h"

#define MIB (1024.0 * 1024.0)

static const RafterLoop *only_row(const RafterProfile *profile)
{
    g_assert_cmpuint(profile->loops->len, ==, 1);
    return profile->loops->pdata[0];
}

static void check_sample(const char *name, double fp64, double fp32, double seconds, const char *warning)
{
    g_autoptr(RafterProfile) profile = test_import_sample(name);
    if (profile == NULL)
        return;
    const RafterLoop *row = only_row(profile);
    g_assert_cmpfloat(test_operations(row, RAFTER_PRECISION_FP64, FALSE), ==, fp64);
    g_assert_cmpfloat(test_operations(row, RAFTER_PRECISION_FP32, FALSE), ==, fp32);
    test_assert_figure(row->counts.flops, fp64 + fp32, 0);
    test_assert_figure(row->counts.seconds, seconds, 1e-12);
    test_assert_unknown(row->counts.bytes[RAFTER_LEVEL_L1]);
    test_assert_unknown(row->counts.bytes[RAFTER_LEVEL_DRAM]);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_ESTIMATED);
    g_assert_nonnull(rafter_warnings_find(row->warnings, warning));
    test_assert_contains(test_find_warning(profile, "missing-bytes")->command, "cas_count_read");
}

static void test_sample_skylake(void)
{
    check_sample("perf/skylake-fp-arith-after-program-output.txt", 18570582114, 0, 18.599865816, "flops-lower-bound");
}

static void test_sample_cgroup(void)
{
    check_sample("perf/fp-arith-multiplexed-cgroup.txt", 103288594, 691180812, 882.079217691, "multiplexed");
}

static void test_sample_intervals(void)
{
    check_sample("perf/fp-arith-interval-first-10-seconds.csv", 285099, 1651, 10.043652360, "flops-lower-bound");
}

static void test_sample_hybrid(void)
{
    g_autoptr(RafterProfile) profile = test_import_sample("perf/hybrid-decimal-comma-no-fp-events.txt");
    if (profile == NULL)
        return;
    const RafterLoop *row = only_row(profile);
    test_assert_figure(row->counts.seconds, 2.007931346, 1e-12);
    test_assert_figure(rafter_loop_get_metric(row, "cpu_core/cycles/"), 36246187668, 0);
    test_assert_figure(rafter_loop_get_metric(row, "context-switches"), 2909, 0);
    test_assert_unknown(row->counts.flops);
    test_assert_contains(test_find_warning(profile, "missing-flops")->command, "bin/main.parallel2 3000");
}

static void test_plain(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("perf/plain-repeated.txt");
    const RafterLoop *row = only_row(profile);
    g_assert_cmpstr(row->name, ==, "solver -n 100");
    g_assert_cmpstr(profile->program, ==, "solver");
    test_assert_figure(row->counts.flops, 3e9, 0);
    g_assert_cmpint(row->counts.flops.origin, ==, RAFTER_ORIGIN_IMPORTED);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 1500 * MIB, 0);
    test_assert_figure(row->counts.bytes_written[RAFTER_LEVEL_DRAM], 500 * MIB, 0);
    test_assert_figure(row->counts.seconds, 2, 0);
    test_assert_close(row->counts.seconds.spread, 0.01, 1e-12);
    test_assert_figure(row->counts.cpu_seconds, 4, 1e-12);
    test_assert_unknown(rafter_loop_get_metric(row, "cycles"));
}

static void test_job_log(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("perf/job-log.txt");
    const RafterLoop *small = test_row(profile, "solver small"), *large = test_row(profile, "solver large");
    g_assert_cmpuint(profile->loops->len, ==, 2);
    test_assert_figure(small->counts.flops, 2500, 0);
    test_assert_figure(small->counts.seconds, 0.5, 0);
    test_assert_unknown(small->counts.bytes[RAFTER_LEVEL_DRAM]);
    test_assert_figure(large->counts.flops, 8e6, 0);
    test_assert_figure(large->counts.bytes[RAFTER_LEVEL_DRAM], 128000, 0);
    g_assert_cmpint(large->counts.flops.origin, ==, RAFTER_ORIGIN_ESTIMATED);
}

static void test_intervals_and_summary(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("perf/intervals-summary.txt");
    const RafterLoop *row = only_row(profile);
    test_assert_figure(row->counts.flops, 10500, 0);
    test_assert_figure(row->counts.seconds, 1.5, 0);
    g_assert_nonnull(rafter_warnings_find(row->warnings, "vector-length-assumed"));
}

static void test_per_socket(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("perf/per-socket.csv");
    const RafterLoop *row = only_row(profile);
    test_assert_figure(row->counts.flops, 64e6, 0);
    test_assert_figure(row->counts.seconds, 2, 1e-12);
    test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 400 * MIB, 0);
    g_assert_nonnull(rafter_warnings_find(row->warnings, "bytes-lower-bound"));
}

static void test_cgroups(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("perf/cgroups.csv");
    test_assert_figure(test_row(profile, "web")->counts.flops, 3000, 0);
    test_assert_figure(test_row(profile, "batch")->counts.flops, 11000, 0);
    test_assert_figure(test_row(profile, "batch")->counts.seconds, 2, 0);
}

static void test_json(void)
{
    g_autoptr(RafterProfile) profile = test_import_fixture("perf/hybrid.json");
    const RafterLoop *row = only_row(profile);
    test_assert_figure(row->counts.flops, 8000, 0);
    test_assert_figure(row->counts.instructions, 20000, 0);
    test_assert_figure(row->counts.seconds, 2, 0);
    g_assert_nonnull(rafter_warnings_find(row->warnings, "hybrid-cores"));
}

#define AMD "fp_ret_sse_avx_ops.all"
#define TITLE "Performance counter stats for 'a':\n"

/* Each holds 1234567 FLOPs. */
static void test_spellings(void)
{
    static const char *const texts[] = {
        "1234567@@" AMD "@1000@100.00@@\n",
        "1234567\t\t" AMD "\t1000\t100.00\t\t\n",
        "1234567::" AMD ":1000:100.00::\n",
        "1234567  " AMD " 1000 100.00  \n",
        "1234567,," AMD ",0.50%,1000,100.00,,\n",
        "1,50,msec,task-clock,1000,100,00,0,900,CPUs utilized\n1234567,," AMD ",0,50%,1000,100,00,,\n",
        "5,,cpu/event=0x3c,umask=0x00/,1000,100.00,,\n1234567,," AMD ",1000,100.00,,\n",
        "a-1,1234000,," AMD ",1000,100.00,,\na-2,567,," AMD ",1000,100.00,,\n",
        "1.000000000,1234567,," AMD ",1000,100.00,,\nsummary,1234567,," AMD ",1000,100.00,,\n",
        "{\"counter-value\" : \"1234567,000000\", \"unit\" : \"\", \"event\" : \"" AMD
        "\", \"pcnt-running\" : 100,00}\n",
        TITLE "1 234 567      " AMD "\n1,000000001 seconds time elapsed\n",
        TITLE "12,34,567 " AMD "\n1234567 " AMD "\n5 " AMD ":u\n1.000000001 seconds time elapsed\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_test_message("%s", texts[i]);
        g_autoptr(RafterProfile) profile = test_import_text(texts[i], NULL);
        test_assert_figure(only_row(profile)->counts.flops, 1234567, 0);
        g_assert_cmpint(only_row(profile)->counts.flops.origin, ==, RAFTER_ORIGIN_IMPORTED);
    }
}

static void test_appended_runs(void)
{
    g_autoptr(RafterProfile) profile = test_import_text("10,," AMD ",1000,100.00,,\n5,,cycles,1000,100.00,,\n"
                                                        "20,," AMD ",1000,100.00,,\n5,,cycles,1000,100.00,,\n",
                                                        NULL);
    test_assert_figure(test_row(profile, "run 1")->counts.flops, 10, 0);
    test_assert_figure(test_row(profile, "run 2")->counts.flops, 20, 0);
}

static void test_cut_short(void)
{
    static const char *const texts[] = {
        TITLE "100 " AMD "\n",
        "CPU0,10,," AMD ",1000,100.00,,\nCPU1,1x0,," AMD ",1000,100.00,,\n",
        "1.0,5,,cycles,1000,100.00,,\n1.0,10,," AMD ",1000,100.00,,\n2.0,5,,cycles,1000,100.00,,\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(RafterProfile) profile = test_import_text(texts[i], NULL);
        g_assert_nonnull(rafter_warnings_find(only_row(profile)->warnings, "cut-short"));
    }
    g_autofree char *message = test_import_refusal(TITLE, NULL);
    test_assert_contains(message, "perf stat -o");
}

static void test_advice_is_quoted(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_text("Performance counter stats for 'a $(b);':\n5 cycles\n1.5 seconds time elapsed\n", NULL);
    test_assert_contains(test_find_warning(profile, "missing-flops")->command, "-- a '$(b);'");
}

#define CHANNEL "1.00 MiB uncore_imc_0/data_read/\n1.00 MiB uncore_imc_0/data_write/\n"
#define ELAPSED "1.5 seconds time elapsed\n"

static void test_channel_left_out(void)
{
    static const char *const cases[][2] = {
        {TITLE CHANNEL "7.00 Mo uncore_imc_1/data_read/\n" ELAPSED, "unit-unknown"},
        {TITLE CHANNEL "<not counted> MiB uncore_imc_1/data_read/\n" ELAPSED, "not-counted"},
        {"1.00,MiB,uncore_imc_0/data_read/,9,100.00,,\n1.00,MiB,uncore_imc_0/data_write/,9,100.00,,\n"
         "7.00,Mo,uncore_imc_1/data_read/,9,100.00,,\n",
         "cut-short"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RafterProfile) profile = test_import_text(cases[i][0], NULL);
        const RafterLoop *row = only_row(profile);
        test_assert_figure(row->counts.bytes[RAFTER_LEVEL_DRAM], 2 << 20, 0);
        g_assert_cmpint(row->counts.bytes[RAFTER_LEVEL_DRAM].origin, ==, RAFTER_ORIGIN_ESTIMATED);
        g_assert_nonnull(rafter_warnings_find(row->warnings, cases[i][1]));
    }
}

static void test_memory_aliases(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_text(TITLE "640 Bytes llc_misses.mem_read\n128 Bytes llc_misses.mem_write\n" ELAPSED, NULL);
    test_assert_figure(only_row(profile)->counts.bytes[RAFTER_LEVEL_DRAM], 768, 0);
}

static void test_intervals_without_header(void)
{
    g_autoptr(RafterProfile) profile =
        test_import_text("1.000000000 S0 8 1,000 " AMD "\n1.000000000 S1 8 2,000 " AMD "\n", NULL);
    test_assert_figure(only_row(profile)->counts.flops, 3000, 0);
    test_assert_figure(only_row(profile)->counts.seconds, 1, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/perf/sample/skylake", test_sample_skylake);
    g_test_add_func("/perf/sample/cgroup", test_sample_cgroup);
    g_test_add_func("/perf/sample/intervals", test_sample_intervals);
    g_test_add_func("/perf/sample/hybrid", test_sample_hybrid);
    g_test_add_func("/perf/plain", test_plain);
    g_test_add_func("/perf/job-log", test_job_log);
    g_test_add_func("/perf/intervals-and-summary", test_intervals_and_summary);
    g_test_add_func("/perf/per-socket", test_per_socket);
    g_test_add_func("/perf/cgroups", test_cgroups);
    g_test_add_func("/perf/json", test_json);
    g_test_add_func("/perf/appended-runs", test_appended_runs);
    g_test_add_func("/perf/cut-short", test_cut_short);
    g_test_add_func("/perf/advice-is-quoted", test_advice_is_quoted);
    g_test_add_func("/perf/spellings", test_spellings);
    g_test_add_func("/perf/channel-left-out", test_channel_left_out);
    g_test_add_func("/perf/memory-aliases", test_memory_aliases);
    g_test_add_func("/perf/intervals-without-header", test_intervals_without_header);
    return g_test_run();
}
