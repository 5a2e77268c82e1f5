/* The FP64 FMA roof beside likwid-bench's peak kernel, in interleaved pairs of about the same length. */
#include "probe/probe.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_RATIO 0.95
#define RUN_SECONDS 0.5

enum {
    PAIRS = 9,
    EXIT_SKIPPED = 77,

    /* Of likwid-bench's kernel, which loads one vector for every 15 FMAs. */
    LIKWID_BYTES_PER_THREAD = 16384,
    LIKWID_FLOPS_PER_ITERATION = LIKWID_BYTES_PER_THREAD / 8 * 30,
};

static GPtrArray *find_fma_kernels(guint *widest_bits)
{
    g_autoptr(GPtrArray) all = rafter_kernels_native();
    GPtrArray *kernels = g_ptr_array_new();

    for (guint i = 0; i < all->len; i++) {
        const RafterKernel *kernel = all->pdata[i];

        if (kernel->precision == RAFTER_PRECISION_FP64 && kernel->operation == RAFTER_OPERATION_FMA &&
            !kernel->is_unfused && kernel->lanes >= 4) {
            g_ptr_array_add(kernels, (gpointer)kernel);
            *widest_bits = MAX(*widest_bits, rafter_kernel_vector_bits(kernel));
        }
    }
    return kernels;
}

static double run_rafter(const RafterHost *host, const GPtrArray *kernels, guint threads, guint *busy_runs)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterPlan) plan = rafter_plan_new(host, kernels, threads);
    g_autoptr(RafterMachine) machine = rafter_probe_plan(host, plan, RUN_SECONDS, NULL, NULL, NULL, &error);

    g_assert_no_error(error);
    *busy_runs += rafter_warnings_find(machine->warnings, "machine-busy") != NULL;
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = machine->roofs->pdata[i];

        if (roof->threads == threads && g_str_equal(roof->name, "FP64 vector FMA"))
            return roof->value.value;
    }
    g_assert_not_reached();
}

static double run_likwid(const char *kernel, guint threads, double expected_rate)
{
    g_autofree char *command =
        g_strdup_printf("likwid-bench -t %s -W N:%uB:%u -i %.0f", kernel, threads * LIKWID_BYTES_PER_THREAD, threads,
                        RUN_SECONDS * expected_rate / threads / LIKWID_FLOPS_PER_ITERATION);
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    g_autoptr(GError) error = NULL;

    g_spawn_command_line_sync(command, &output, &errors, NULL, &error);
    g_assert_no_error(error);

    const char *figure = strstr(output, "MFlops/s:");
    if (figure == NULL)
        g_error("“%s” gave no figure:\n%s%s", command, output, errors);
    return 1e6 * g_ascii_strtod(figure + strlen("MFlops/s:"), NULL);
}

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;

    return (a > b) - (a < b);
}

/* Prints a row of the table, and tells whether Rafter is fast enough. */
static gboolean compare(const RafterHost *host, const GPtrArray *kernels, const char *likwid_kernel, guint threads)
{
    double ours[PAIRS];
    double theirs[PAIRS];
    double ratios[PAIRS];
    guint busy_runs = 0;

    for (int i = 0; i < PAIRS; i++) {
        ours[i] = run_rafter(host, kernels, threads, &busy_runs);
        theirs[i] = run_likwid(likwid_kernel, threads, ours[i]);
        ratios[i] = ours[i] / theirs[i];
    }
    qsort(ours, PAIRS, sizeof(double), compare_doubles);
    qsort(theirs, PAIRS, sizeof(double), compare_doubles);
    qsort(ratios, PAIRS, sizeof(double), compare_doubles);
    g_print("| %u | %.1f | %.1f | %.3f | %.3f |\n", threads, ours[PAIRS / 2] / 1e9, theirs[PAIRS / 2] / 1e9,
            ratios[PAIRS / 2], ratios[0]);
    if (busy_runs > 0)
        g_print("Other work ran during %u of these %d pairs, which flatters Rafter.\n", busy_runs, PAIRS);
    return ratios[PAIRS / 2] >= LEAST_RATIO;
}

int main(void)
{
    guint widest_bits = 0;
    g_autoptr(GPtrArray) kernels = find_fma_kernels(&widest_bits);
    g_autofree char *likwid = g_find_program_in_path("likwid-bench");

    if (likwid == NULL || kernels->len == 0) {
        g_print("Skipped: this needs likwid-bench, and an x86-64 CPU with FMA.\n");
        return EXIT_SKIPPED;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(RafterHost) host = rafter_host_detect(&error);
    g_assert_no_error(error);

    const char *likwid_kernel = widest_bits == 512 ? "peakflops_avx512_fma" : "peakflops_avx_fma";
    g_print("| Threads | Rafter, GFLOP/s | `%s`, GFLOP/s | Median ratio | Lowest ratio |\n|---|---|---|---|---|\n",
            likwid_kernel);
    gboolean passed = compare(host, kernels, likwid_kernel, 1);
    if (rafter_host_threads(host) > 1)
        passed = compare(host, kernels, likwid_kernel, rafter_host_threads(host)) && passed;
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
