/* Imports 100 MB of Nsight Compute's CSV with `rafter import`, beside Python's csv module merely reading it. The runs
 * alternate, and the least CPU time of each counts. With RAFTER_BENCHMARK_FOLDER set, the files are kept there. */
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILE_BYTES 100000000L
#define ROUNDS 5
#define FEW_KERNELS 40

#define PEER "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='')): pass\n"

#define LAUNCH_HEADER                                                                                                  \
    "\"ID\",\"Process ID\",\"Process Name\",\"Host Name\",\"Kernel Name\",\"Context\",\"Stream\",\"Block Size\","      \
    "\"Grid Size\",\"Device\",\"CC\""

typedef struct {
    const char *name;
    gboolean is_wide, is_set; /* Whether it has the metrics of a set, or NERSC's. */
    guint n_kernels;
} Shape;

typedef struct {
    double seconds, megabytes;
} Cost;

typedef struct {
    char *name;
    const char *unit;
    guint least; /* Its values lie from here to twice this; 0 stays 0. */
} Metric;

static void add_metric(GArray *metrics, const char *prefix, const char *suffix, const char *unit, guint least)
{
    g_array_append_vals(metrics, &(Metric){g_strconcat(prefix, suffix, NULL), unit, least}, 1);
}

static void clear_metric(gpointer metric)
{
    g_free(((Metric *)metric)->name);
}

/* NERSC's 15 metrics; or a set like the raw page of `--set roofline`: rates, peaks, tensor
 * paths, and hundreds of columns that a roofline does not need. */
static GArray *list_metrics(gboolean is_set)
{
    static const char *const instructions[] = {"dadd", "dfma", "dmul", "fadd", "ffma", "fmul", "hadd", "hfma", "hmul"};
    static const char *const clocks[] = {"sm", "dram", "l1tex", "lts"};
    static const char *const traffic[] = {"dram__bytes", "derived__lts__lts2xbar_bytes",
                                          "derived__l1tex__lsu_writeback_bytes_mem_lgds"};
    static const char *const types[] = {"fp64", "tf32_dst_fp32", "bf16_dst_fp32", "fp16", "fp8", "int8"};
    static const char *const sparsities[] = {"", "_sparsity_off", "_sparsity_on"};
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(Metric));
    char name[100];

    g_array_set_clear_func(metrics, clear_metric);
    add_metric(metrics, "sm__cycles_elapsed.avg", "", "cycle", 300000);
    for (gsize i = 0; i < (is_set ? G_N_ELEMENTS(clocks) : 1); i++)
        add_metric(metrics, clocks[i], "__cycles_elapsed.avg.per_second", "hz", 1000000000);
    for (gsize i = 0; i < G_N_ELEMENTS(instructions); i++) {
        g_snprintf(name, sizeof name, "sm__sass_thread_inst_executed_op_%s_pred_on.sum", instructions[i]);
        add_metric(metrics, name, is_set ? ".per_cycle_elapsed" : "", is_set ? "inst/cycle" : "inst",
                   i / 3 != 1 ? 0
                   : is_set   ? 1000
                              : 100000000);
    }
    if (!is_set) {
        add_metric(metrics, "dram__bytes.sum", "", "byte", 100000000);
        add_metric(metrics, "lts__t_bytes.sum", "", "byte", 200000000);
        add_metric(metrics, "l1tex__t_bytes.sum", "", "byte", 400000000);
        add_metric(metrics, "sm__inst_executed_pipe_tensor.sum", "", "inst", 0);
        return metrics;
    }

    add_metric(metrics, "sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained", "", "inst/cycle", 10000);
    for (gsize i = 0; i < G_N_ELEMENTS(traffic); i++) {
        add_metric(metrics, traffic[i], ".sum.per_second", "Mbyte/s", 500000);
        add_metric(metrics, traffic[i], ".sum.peak_sustained", "byte/cycle", 2000);
    }
    for (gsize i = 0; i < 3 * G_N_ELEMENTS(types); i++) {
        g_snprintf(name, sizeof name, "sm__ops_path_tensor_src_%s%s.sum", types[i / 3], sparsities[i % 3]);
        add_metric(metrics, name, "", "", i / 3 == 2 && i % 3 < 2 ? 1000000000 : 0);
        add_metric(metrics, name, ".per_cycle_elapsed", "", 0);
        add_metric(metrics, name, ".peak_sustained", "", 200000);
    }
    for (guint i = 0; i < 600; i++) {
        g_snprintf(name, sizeof name, "sm__activity_%u.avg.pct_of_peak_sustained_elapsed", i);
        add_metric(metrics, name, "", "%", i % 3 == 0 ? 0 : i % 3 == 1 ? 10 : 100000);
    }
    return metrics;
}

static void write_value(FILE *file, const Metric *metric, GRand *random)
{
    guint value = metric->least + (metric->least > 0 ? g_rand_int(random) % metric->least : 0);
    char digits[16];
    int length = g_snprintf(digits, sizeof digits, "%u", value);

    fputs(",\"", file);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            fputc(',', file);
        fputc(digits[i], file);
    }
    if (value > 0 && strstr(metric->name, ".avg") != NULL)
        fprintf(file, ".%02u", value % 97);
    fputc('"', file);
}

static char *describe_launch(guint id, guint kernel)
{
    static const char *const names[][2] = {
        {"sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64_warpgroupsize1x1x1_execute_", "_kernel"},
        {"void stencil<double, ", ">(long, T1 *, const T1 *, const T1 *)"},
        {"triton_poi_fused_add_mul_", ""},
        {"void at::native::vectorized_elementwise_kernel<",
         ", at::native::BinaryFunctor<float, float, float, at::native::binary_internal::MulFunctor<float>>, "
         "std::array<char *, 3>>(int, T2, T3)"},
    };
    const char *const *name = names[kernel % G_N_ELEMENTS(names)];

    return g_strdup_printf("\"%u\",\"4242\",\"train\",\"127.0.0.1\",\"%s%u%s\",\"1\",\"7\",\"(256, 1, 1)\","
                           "\"(4096, 1, 1)\",\"0\",\"9.0\"",
                           id, name[0], kernel, name[1]);
}

static void write_header(FILE *file, const GArray *metrics, gboolean is_wide)
{
    fputs("==PROF== Connected to process 4242 (train)\n==PROF== Disconnected from process 4242\n" LAUNCH_HEADER, file);
    if (!is_wide) {
        fputs(",\"Section Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n", file);
        return;
    }
    for (guint i = 0; i < metrics->len; i++)
        fprintf(file, ",\"%s\"", g_array_index(metrics, Metric, i).name);
    fputs("\n\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\",\"\"", file);
    for (guint i = 0; i < metrics->len; i++)
        fprintf(file, ",\"%s\"", g_array_index(metrics, Metric, i).unit);
    fputc('\n', file);
}

/* Returns the number of launches. */
static guint write_file(const char *path, const Shape *shape, long bytes)
{
    g_autoptr(GArray) metrics = list_metrics(shape->is_set);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    FILE *file = fopen(path, "we");
    guint id = 0;

    g_assert_nonnull(file);
    write_header(file, metrics, shape->is_wide);
    for (; ftell(file) < bytes; id++) {
        g_autofree char *launch = describe_launch(id, id % shape->n_kernels);

        for (guint i = 0; i < metrics->len; i++) {
            const Metric *metric = &g_array_index(metrics, Metric, i);

            if (!shape->is_wide)
                fprintf(file, "%s,\"Command line profiler metrics\",\"%s\",\"%s\"", launch, metric->name, metric->unit);
            else if (i == 0)
                fputs(launch, file);
            write_value(file, metric, random);
            if (!shape->is_wide || i + 1 == metrics->len)
                fputc('\n', file);
        }
    }
    g_assert_cmpint(fclose(file), ==, 0);
    return id;
}

static void measure(Cost *cost, const char *const *command)
{
    g_autoptr(GError) error = NULL;
    struct rusage usage;
    GPid child = 0;
    int status = 0;

    g_spawn_async(NULL, (char **)command, NULL,
                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &child,
                  &error);
    g_assert_no_error(error);
    g_assert_cmpint(wait4(child, &status, 0, &usage), ==, child);
    g_assert_cmpint(status, ==, 0);

    double seconds =
        usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    cost->seconds = MIN(cost->seconds, seconds);
    cost->megabytes = MAX(cost->megabytes, 1024e-6 * usage.ru_maxrss);
}

static void benchmark_import(gconstpointer data)
{
    const Shape *shape = data;
    g_autofree char *python = g_find_program_in_path("python3");
    if (python == NULL) {
        g_test_skip("python3 is not installed");
        return;
    }

    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *folder = g_getenv("RAFTER_BENCHMARK_FOLDER");
    g_autofree char *large = g_strdup_printf("%s/%s.csv", folder != NULL ? folder : scratch->path, shape->name);
    const char *small = test_scratch_file(scratch, "tenth.csv");
    const char *output = test_scratch_file(scratch, "imported.rafter");
    Cost ours = {INFINITY, 0}, tenth = ours, peer = ours;
    guint launches = write_file(large, shape, FILE_BYTES);
    guint few_launches = write_file(small, shape, FILE_BYTES / 10);

    for (int round = 0; round < ROUNDS; round++) {
        measure(&ours, (const char *const[]){test_rafter_path(), "import", large, "-o", output, NULL});
        measure(&peer, (const char *const[]){python, "-c", PEER, large, NULL});
        measure(&tenth, (const char *const[]){test_rafter_path(), "import", small, "-o", output, NULL});
    }
    g_test_message("%s: %u launches of %u kernels", shape->name, launches, MIN(launches, shape->n_kernels));
    g_test_message("  Rafter imports them in %.2f s of CPU time; Python reads them in %.2f s, %.2f times as long "
                   "(goal: over 1)",
                   ours.seconds, peer.seconds, peer.seconds / ours.seconds);
    g_test_message("  peak memory %.0f MB (goal: under 300)", ours.megabytes);
    g_test_message("  %.1f times the rows take %.1f times as long (goal: at most 12)", (double)launches / few_launches,
                   ours.seconds / tenth.seconds);
}

int main(int argc, char **argv)
{
    static const Shape shapes[] = {
        {"long-few-kernels", FALSE, FALSE, FEW_KERNELS}, {"long-distinct-kernels", FALSE, FALSE, G_MAXUINT},
        {"wide-few-kernels", TRUE, TRUE, FEW_KERNELS},   {"wide-distinct-kernels", TRUE, TRUE, G_MAXUINT},
        {"wide-few-metrics", TRUE, FALSE, FEW_KERNELS},
    };

    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *path = g_strconcat("/ncu/", shapes[i].name, NULL);
        g_test_add_data_func(path, &shapes[i], benchmark_import);
    }
    return g_test_run();
}
