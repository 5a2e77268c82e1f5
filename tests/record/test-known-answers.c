/* Holds `rafter record` to answers that were worked out from docs/definitions.md and the sources in programs/. */
#include "programs/sizes.h"
#include "recorded-run.h"

#include <linux/perf_event.h>
#include <math.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define CAN_COUNT TRUE
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define CAN_COUNT FALSE
#define CPU_HAS(feature) FALSE
#endif

typedef enum {
    ANY_CPU,
    AVX,
    AVX2_FMA,
    AVX512,
} CpuNeed;

typedef struct {
    const char *name;
    double value;
} Figure;

/* One row of a table, in one of the ways to build or record its program. */
typedef struct {
    gconstpointer row;
    const char *command, *options;
    CpuNeed cpu;
} Case;

static gboolean cpu_meets(CpuNeed need)
{
    const gboolean met[] = {
        [ANY_CPU] = TRUE,
        [AVX] = CPU_HAS("avx"),
        [AVX2_FMA] = CPU_HAS("avx2") && CPU_HAS("fma"),
        [AVX512] = CPU_HAS("avx512f"),
    };
    return met[need];
}

static void check_range(const char *what, double found, double low, double high)
{
    if (found >= low && found <= high)
        return;
    if (low == high)
        g_test_message("%s: found %.15g, expected %.15g", what, found, low);
    else
        g_test_message("%s: found %.15g, expected %.15g to %.15g", what, found, low, high);
    g_test_fail();
}

static void check(const char *what, double found, double expected)
{
    check_range(what, found, expected, expected);
}

static void check_status(const RecordedRun *run, int expected)
{
    check("exit status", run->result->status, expected);
    if (run->result->status != expected)
        g_test_message("rafter record said: %s", run->result->errors);
}

/* Returns the one row that the filter must select, having checked its figures, which end with a NULL name. */
static JsonObject *check_row(JsonObject *report, RowFilter filter, const Figure *figures)
{
    g_autoptr(GPtrArray) rows = report_select_rows(report, filter);
    check("matching rows", rows->len, 1);
    for (; figures->name != NULL; figures++)
        check(figures->name, rows_add_up(rows, figures->name), figures->value);
    return rows->len == 1 ? rows->pdata[0] : NULL;
}

static JsonObject *get_total(JsonObject *report)
{
    return report ? json_object_get_object_member(report, "total") : NULL;
}

static void check_rows_add_up(const RecordedRun *run)
{
    static const char *const figures[] = {"flops", "intops", "bytes.L1", "instructions"};
    g_autoptr(GPtrArray) loops = report_select_rows(run->by_loop, (RowFilter){0});
    g_autoptr(GPtrArray) functions = report_select_rows(run->by_function, (RowFilter){0});
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
        double total = row_get_figure(get_total(run->by_loop), figures[i]);
        check("the sum of the loops", rows_add_up(loops, figures[i]), total);
        check("the sum of the functions", rows_add_up(functions, figures[i]), total);
    }
}

/* NULL if the case is skipped. */
static const RecordedRun *count(const Case *test)
{
    if (!CAN_COUNT)
        g_test_skip("Rafter counts on x86-64 only");
    else if (!cpu_meets(test->cpu))
        g_test_skip("this processor lacks the instructions");
    else if (!known_program_is_built(test->command))
        g_test_skip("this toolchain cannot build the program");
    else {
        const RecordedRun *run = recorded_run_get((RunRequest){.command = test->command, .options = test->options});
        check_status(run, 0);
        return run;
    }
    return NULL;
}

/* What one round of a loop in instructions.S does, without the `dec` and `jnz` that close it. */
typedef struct {
    const char *function;
    CpuNeed cpu;
    double instructions, flops, intops, bytes;
} Round;

static const Round rounds[] = {
    {"scalar", ANY_CPU, 7, 5, 0, 8 + 8 + 4 + 8},
    {"sse", ANY_CPU, 7, 4 + 2 + 4 + 2 + 4, 0, 16 + 16 + 16},
    {"across_lanes", AVX, 6, 2 + 4 + 2 + 3 + 7 + 5, 0, 0},
    {"no_arithmetic", AVX, 10, 0, 0, 0},
    {"x87", ANY_CPU, 9, 4, 0, 8 + 4 + 10 + 8},
    {"avx", AVX, 8, 4 + 8 + 1 + 1 + 2, 0, 32 + 32 + 4 + 8 + 16},
    {"fused", AVX2_FMA, 5, 8 + 16 + 2 + 2 + 4, 0, 32 + 8},
    {"integer", ANY_CPU, 14, 0, 7, 0},
    {"vector_integer", AVX2_FMA, 7, 0, 8 + 16 + 16 + 4 + 4, 32},
    {"accesses", ANY_CPU, 11, 0, 2, 1 + 2 + 8 + 8 + 8 + 16 + 16 + 4},
    {"caller", ANY_CPU, 2, 0, 0, 8 + 16},
    {"masked_moves", AVX2_FMA, 4, 0, 0, 24 + 24 + 20},
    {"changing_mask", AVX2_FMA, 2, 0, 0, 16},
    {"gathers", AVX2_FMA, 4, 0, 0, 32 + 20},
    {"strings", ANY_CPU, 8, 0, 0, 200 + 72 + 2},
    {"string_searches", ANY_CPU, 7, 0, 0, 10 + 5},
    {"avx512", AVX512, 4, 8 + 32 + 8, 16, 64 + 8},
    {"avx512_masks", AVX512, 7, 3 + 14, 7, 24 + 28 + 24},
};

static void test_round(gconstpointer data)
{
    const Round *round = ((const Case *)data)->row;
    const RecordedRun *run = count(data);
    if (run == NULL)
        return;
    check_row(run->by_loop, (RowFilter){.kind = "loop", .function = round->function, .module = "instructions"},
              (Figure[]){{"instructions", ROUNDS * (round->instructions + 2)},
                         {"flops", ROUNDS * round->flops},
                         {"intops", ROUNDS * (round->intops + 1)},
                         {"bytes.L1", ROUNDS * round->bytes},
                         {"entries", 1},
                         {"iterations", ROUNDS},
                         {NULL}});
}

static void test_code_outside_loops(gconstpointer data)
{
    const RecordedRun *run = count(data);
    if (run == NULL)
        return;
    /* `callee` is one `ret`, and is called twice a round. */
    check_row(run->by_loop, (RowFilter){.kind = "function", .function = "callee"},
              (Figure[]){{"instructions", 2 * ROUNDS}, {"bytes.L1", 2 * ROUNDS * 8}, {"flops", 0}, {NULL}});
    /* Outside its loop, `scalar` has a `mov` and a `ret`. */
    check_row(run->by_loop, (RowFilter){.kind = "function", .function = "scalar"},
              (Figure[]){{"instructions", 2}, {"bytes.L1", 8}, {"flops", 0}, {"intops", 0}, {NULL}});
    check_row(run->by_function, (RowFilter){.function = "scalar"},
              (Figure[]){{"instructions", ROUNDS * 9 + 2}, {"bytes.L1", ROUNDS * 28 + 8}, {NULL}});
    check_rows_add_up(run);
}

static void check_parent(JsonObject *inner, JsonObject *outer)
{
    if (inner != NULL && outer != NULL)
        g_assert_cmpstr(json_object_get_string_member_with_default(inner, "parent_id", "none"), ==,
                        json_object_get_string_member(outer, "id"));
}

static void test_nest_without_lines(gconstpointer data)
{
    const RecordedRun *run = count(data);
    if (run == NULL)
        return;
    g_autoptr(GPtrArray) rows = report_select_rows(run->by_loop, (RowFilter){.kind = "loop", .function = "nest"});
    check("loops", rows->len, 2);
    if (rows->len != 2)
        return;
    guint inner_index = row_get_figure(rows->pdata[1], "iterations") > row_get_figure(rows->pdata[0], "iterations");
    JsonObject *inner = rows->pdata[inner_index];
    JsonObject *outer = rows->pdata[1 - inner_index];
    check("outer entries", row_get_figure(outer, "entries"), 1);
    check("outer iterations", row_get_figure(outer, "iterations"), OUTER_TRIPS);
    check("outer instructions", row_get_figure(outer, "instructions"), 4 * OUTER_TRIPS);
    check("outer flops", row_get_figure(outer, "flops"), 4 * OUTER_TRIPS);
    check("inner entries", row_get_figure(inner, "entries"), OUTER_TRIPS);
    check("inner iterations", row_get_figure(inner, "iterations"), OUTER_TRIPS * INNER_TRIPS);
    check("inner instructions", row_get_figure(inner, "instructions"), 3 * OUTER_TRIPS * INNER_TRIPS);
    check("inner flops", row_get_figure(inner, "flops"), OUTER_TRIPS * INNER_TRIPS);
    check_parent(inner, outer);
}

/* A loop of compiled code. All its compiled parts make one row, at the line of its `for`. */
typedef struct {
    const char *name;
    RowFilter filter;
    double flops;
    double optimised_bytes; /* 0 where they are up to the compiler, as all are at -O0. */
} SourceLoop;

static const SourceLoop c_loops[] = {
    {"remainder",
     {.function = "scale_and_add", .source = "loops.c", .mark = "vectorisable"},
     (CALLS * LENGTH) * 2,
     (CALLS * LENGTH) * 24},
    {"two-versions", {.function = "add_one", .source = "loops.c", .mark = "versioned"}, LENGTH + SHORTER_LENGTH},
    {"outer", {.function = "weigh_rows", .source = "loops.c", .mark = "outer"}, ROWS},
    {"inner",
     {.function = "weigh_rows", .source = "loops.c", .mark = "inner"},
     (ROWS * COLUMNS) * 2,
     (ROWS * COLUMNS) * 8},
    {"serial", {.function = "decay", .source = "loops.c", .mark = "serial"}, (CALLS * SHORTER_LENGTH) * 2},
    {"branch", {.function = "halve_some", .source = "loops.c", .mark = "branching"}, (LENGTH + 2) / 3.0},
    {"one-line", {.function = "square", .source = "loops.c", .mark = "one-line"}, SHORTER_LENGTH, SHORTER_LENGTH * 16},
    {"inlined-first",
     {.function = "negate_and_shift", .inlined_into = "first_host", .source = "loops.c", .mark = "inlined"},
     LENGTH},
    {"inlined-second",
     {.function = "negate_and_shift", .inlined_into = "second_host", .source = "loops.c", .mark = "inlined"},
     SHORTER_LENGTH},
};

static const SourceLoop cpp_loops[] = {
    {"double",
     {.function = "finance::Account<double>::compound*", .source = "names.cpp", .mark = "method"},
     2 * LENGTH},
    {"float",
     {.function = "finance::Account<float>::compound*", .source = "names.cpp", .mark = "method"},
     2 * SHORTER_LENGTH},
};

static const SourceLoop openmp_loop = {
    "parallel", {.function = "brighten*", .source = "openmp.c", .mark = "parallel"}, (CALLS * STEPS) * 2};

static void test_source_loop(gconstpointer data)
{
    const Case *test = data;
    const SourceLoop *loop = test->row;
    const RecordedRun *run = count(test);
    if (run == NULL)
        return;
    RowFilter filter = loop->filter;
    filter.kind = "loop";
    JsonObject *row = check_row(run->by_loop, filter, (Figure[]){{"flops", loop->flops}, {NULL}});
    if (loop->optimised_bytes > 0 && !g_str_has_suffix(test->command, "O0"))
        check("bytes.L1", row_get_figure(row, "bytes.L1"), loop->optimised_bytes);
    g_autoptr(GPtrArray) outlined = report_select_rows(run->by_loop, (RowFilter){.function = "*_omp_fn*"});
    check("rows with a compiler's name", outlined->len, 0);
}

static void test_compiled_nest(gconstpointer data)
{
    const RecordedRun *run = count(data);
    if (run == NULL)
        return;
    const Figure none[] = {{NULL}};
    check_parent(check_row(run->by_loop, (RowFilter){.kind = "loop", .source = "loops.c", .mark = "inner"}, none),
                 check_row(run->by_loop, (RowFilter){.kind = "loop", .source = "loops.c", .mark = "outer"}, none));
    check_row(run->by_function, (RowFilter){.function = "weigh_rows"},
              (Figure[]){{"flops", ROWS * (2 * COLUMNS + 1)}, {NULL}});
    check_rows_add_up(run);
}

static void test_compiled_trips(gconstpointer data)
{
    const Case *test = data;
    const RecordedRun *run = count(test);
    if (run == NULL)
        return;
    JsonObject *row = check_row(run->by_loop, (RowFilter){.kind = "loop", .source = "loops.c", .mark = "serial"},
                                (Figure[]){{"entries", CALLS}, {NULL}});
    /* At -O0 the loop's head is its test, which runs once more than the body. */
    int last_tests = g_str_has_suffix(test->command, "O0") ? CALLS : 0;
    check_range("iterations", row_get_figure(row, "iterations"), CALLS * SHORTER_LENGTH,
                CALLS * SHORTER_LENGTH + last_tests);
}

/* A run of process.c, all of whose FLOPs are those of converge(). */
typedef struct {
    const char *name, *command;
    double calls, steps;
    const char *output;
    int status;
    const char *module;
} Process;

#define STEPS_TEXT G_STRINGIFY(STEPS)

static const Process processes[] = {
    {"dynamic", "process work " STEPS_TEXT, 1, STEPS, "4\n", 0, "process"},
    {"static", "process-static work " STEPS_TEXT, 1, STEPS, "4\n", 0, "process-static"},
    {"library", "process-shared work " STEPS_TEXT, 1, STEPS, "4\n", 0, "libwork.so"},
    {"threads", "process threads " G_STRINGIFY(THREADS), THREADS + 1, STEPS, "4\n"},
    {"static-threads", "process-static threads " G_STRINGIFY(THREADS), THREADS + 1, STEPS, "4\n"},
    {"fork", "process fork " STEPS_TEXT, 3, STEPS, "4\n4\n4\n"},
    {"exec", "process exec " STEPS_TEXT, 2, STEPS, "4\n4\n"},
    {"fork-and-exec", "process fork-exec " STEPS_TEXT, 2, STEPS, "4\n4\n"},
    {"signal-handler", "process handler " G_STRINGIFY(SIGNALS), SIGNALS, STEPS, ""},
    {"alarms", "process alarms " G_STRINGIFY(LONG_STEPS), 1, LONG_STEPS, "4\n"},
    {"failure", "process exit 3", 1, STEPS, "4\n", 3},
    {"terminated", "process die " G_STRINGIFY(SIGTERM), 1, STEPS, "4\n", 128 + SIGTERM},
    {"killed", "process die " G_STRINGIFY(SIGKILL), 1, STEPS, "4\n", 128 + SIGKILL},
};

static void check_work(const RecordedRun *run, const char *module, double calls, double steps)
{
    g_assert_nonnull(run->by_loop);
    if (!CAN_COUNT) {
        g_assert_true(isnan(row_get_figure(get_total(run->by_loop), "flops")));
        return;
    }
    RowFilter filter = {
        .kind = "loop", .function = "converge", .module = module, .source = "work.c", .mark = "converge"};
    check_row(run->by_loop, filter,
              (Figure[]){{"flops", 2 * steps}, {"entries", calls}, {"iterations", steps}, {NULL}});
    check("total flops", row_get_figure(get_total(run->by_loop), "flops"), 2 * steps);
    check_rows_add_up(run);
}

static void test_process(gconstpointer data)
{
    const Case *test = data;
    const Process *process = test->row;
    if (!known_program_is_built(test->command)) {
        g_test_skip("this toolchain cannot build the program");
        return;
    }
    const RecordedRun *run = recorded_run_get((RunRequest){.command = test->command, .options = test->options});
    check_status(run, process->status);
    g_assert_cmpstr(run->result->output, ==, process->output);
    check_work(run, process->module, process->calls, process->calls * process->steps);
}

static JsonObject *find_top_row(JsonObject *report, const char *figure)
{
    g_autoptr(GPtrArray) rows = report_select_rows(report, (RowFilter){0});
    JsonObject *top = NULL;
    double most = 0;
    for (guint i = 0; i < rows->len; i++) {
        if (row_get_figure(rows->pdata[i], figure) > most) {
            top = rows->pdata[i];
            most = row_get_figure(top, figure);
        }
    }
    return top;
}

static const char *get_text(JsonObject *row, const char *member)
{
    return row ? json_object_get_string_member_with_default(row, member, "") : NULL;
}

static void test_stripped(gconstpointer data)
{
    const RecordedRun *run = count(data);
    if (run == NULL)
        return;
    JsonObject *row = find_top_row(run->by_loop, "flops");
    check("flops", row_get_figure(row, "flops"), 2 * STEPS);
    check("iterations", row_get_figure(row, "iterations"), STEPS);
    g_assert_cmpstr(get_text(row, "kind"), ==, "loop");
    g_assert_cmpstr(get_text(row, "module"), ==, "process-stripped");
    g_assert_cmpstr(get_text(row, "name"), !=, "");
    g_assert_cmpstr(get_text(row, "file"), ==, "");
}

/* The output shows that the timed run got the input, and the counts that the counted run did. */
static void test_input_and_output(gconstpointer data)
{
    const Case *test = data;
    const RecordedRun *run =
        recorded_run_get((RunRequest){.command = test->command, .options = test->options, .input = "700\n1\n4000\n"});
    check_status(run, 0);
    g_assert_cmpstr(run->result->output, ==, "4\n2\n4\n");
    g_auto(GStrv) pieces = g_strsplit(run->result->errors, "read 700\n", -1);
    check("copies of standard error", g_strv_length(pieces) - 1.0, 1);
    check_work(run, NULL, 3, 700 + 1 + 4000);
}

typedef struct {
    const char *name, *command, *profile;
    int status;
    const char *culprit; /* What the message must name. */
} Refusal;

static const Refusal refusals[] = {
    {"missing-program", "no-such-program", NULL, 127, "no-such-program"},
    {"not-executable", "work.c", NULL, 126, "work.c"},
    {"missing-folder", "process work 1", "no-such-folder/out.rafter", 125, "no-such-folder"},
    {"output-is-folder", "process work 1", ".", 125, "rafter-test-"},
};

static void test_refusal(gconstpointer data)
{
    const Case *test = data;
    const Refusal *refusal = test->row;
    const RecordedRun *run =
        recorded_run_get((RunRequest){.command = test->command, .options = test->options, .profile = refusal->profile});
    check_status(run, refusal->status);
    g_assert_cmpstr(run->result->output, ==, ""); /* The program never ran. */
    g_assert_nonnull(strstr(run->result->errors, refusal->culprit));
    g_assert_null(run->by_loop);
}

static gboolean perf_is_allowed(void)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof attributes, .config = PERF_COUNT_SW_CPU_CLOCK, .exclude_kernel = 1};
    int descriptor = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void test_sampler(gconstpointer data)
{
    const Case *test = data;
    if (strstr(test->options, "perf") != NULL && !perf_is_allowed()) {
        g_test_skip("perf_event_open() is not allowed here");
        return;
    }
    const RecordedRun *run = recorded_run_get((RunRequest){.command = test->command, .options = test->options});
    check_status(run, 0);
    JsonObject *row = find_top_row(run->by_loop, "samples");
    g_assert_cmpstr(get_text(row, "function"), ==, "converge");
    if (CAN_COUNT)
        g_assert_cmpstr(get_text(row, "kind"), ==, "loop");
    check_range("share of the samples",
                row_get_figure(row, "samples") / row_get_figure(get_total(run->by_loop), "samples"), 0.5, 1);
    check_range("seconds", row_get_figure(row, "seconds"), G_MINDOUBLE, G_MAXDOUBLE);
    check("threads", row_get_figure(row, "threads"), 1);
}

/* Adds the case for both ways of recording. */
static void add(const char *group, const char *name, GTestDataFunc function, Case test)
{
    const char *options = test.options ? test.options : "";
    for (int single_run = 0; single_run <= 1; single_run++) {
        g_autofree char *path = g_strjoin("/", "", single_run ? "single-run" : "two-runs", group, name, NULL);
        g_autofree char *all_options = g_strconcat(options, single_run ? " --single-run" : "", NULL);
        test.options = g_intern_string(g_strstrip(all_options));
        g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), function, g_free);
    }
}

static void add_compiled_loops(const char *program, CpuNeed cpu)
{
    for (gsize i = 0; i < G_N_ELEMENTS(c_loops); i++)
        add(program, c_loops[i].name, test_source_loop, (Case){&c_loops[i], program, .cpu = cpu});
    add(program, "nest", test_compiled_nest, (Case){.command = program, .cpu = cpu});
    add(program, "trips", test_compiled_trips, (Case){.command = program, .cpu = cpu});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();

    for (gsize i = 0; i < G_N_ELEMENTS(rounds); i++)
        add("instructions", rounds[i].function, test_round, (Case){&rounds[i], "instructions", .cpu = rounds[i].cpu});
    add("instructions", "outside-loops", test_code_outside_loops, (Case){.command = "instructions"});
    add("instructions", "nest", test_nest_without_lines, (Case){.command = "instructions"});

    add_compiled_loops("loops-O0", ANY_CPU);
    add_compiled_loops("loops-O2", ANY_CPU);
    add_compiled_loops("loops-O3", ANY_CPU);
    add_compiled_loops("loops-O3-avx2", AVX2_FMA);
    for (gsize i = 0; i < G_N_ELEMENTS(cpp_loops); i++)
        add("c++", cpp_loops[i].name, test_source_loop, (Case){&cpp_loops[i], "names"});
    add("openmp", openmp_loop.name, test_source_loop, (Case){&openmp_loop, "openmp"});

    for (gsize i = 0; i < G_N_ELEMENTS(processes); i++)
        add("process", processes[i].name, test_process, (Case){&processes[i], processes[i].command});
    add("process", "stripped", test_stripped, (Case){.command = "process-stripped work " STEPS_TEXT});
    add("process", "input-and-output", test_input_and_output, (Case){.command = "process input"});
    for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++)
        add("refusal", refusals[i].name, test_refusal, (Case){&refusals[i], refusals[i].command});

    const char *long_run = "process work " G_STRINGIFY(LONG_STEPS);
    add("sampler", "perf", test_sampler, (Case){.command = long_run, .options = "--sampler perf"});
    add("sampler", "timer", test_sampler, (Case){.command = long_run, .options = "--sampler timer"});

    int status = g_test_run();
    recorded_runs_free();
    return status;
}
