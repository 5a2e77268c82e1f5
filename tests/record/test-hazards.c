/* Programs and circumstances that could make the recorder change a result, hang, or miscount in silence. */
#include "hazards/sizes.h"
#include "recorded-run.h"

#include "model/file.h"

#include <linux/capability.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SKIPPED = 77,
    PATIENCE_SECONDS = 60,
    RETURN_BYTES = 8,
    VECTOR_BYTES = 32,
};

/* NULL if the test is skipped. */
static const RecordedRun *record(const char *hazard, const char *options)
{
    g_autofree char *command = g_strconcat("../hazards/", hazard, NULL);
    const RecordedRun *run = known_program_is_built(command) ? recorded_run_get((RunRequest){command, options}) : NULL;

    if (!run || run->result->status == SKIPPED) {
        g_test_skip("This machine cannot run the program.");
        return NULL;
    }
    g_assert_cmpint(run->result->status, ==, 0);
    g_assert_nonnull(run->by_function);
    return run;
}

static double get_figure(const RecordedRun *run, const char *function, const char *figure)
{
    g_autoptr(GPtrArray) rows = report_select_rows(run->by_function, (RowFilter){.function = function});
    return rows_add_up(rows, figure);
}

static double get_total_flops(const RecordedRun *run)
{
    return row_get_figure(json_object_get_object_member(run->by_function, "total"), "flops");
}

static gboolean has_warning(JsonObject *report, const char *code)
{
    JsonArray *warnings = json_object_get_array_member(report, "warnings");

    for (guint i = 0; i < json_array_get_length(warnings); i++)
        if (g_str_equal(json_object_get_string_member(json_array_get_object_element(warnings, i), "code"), code))
            return TRUE;
    return FALSE;
}

static void test_storm(gconstpointer hazard)
{
    const RecordedRun *run = record(hazard, "--single-run");
    const double rounds = STORM_ROUNDS, trips = rounds * STORM_TRIPS, extra = rounds * (VECTOR_BYTES + RETURN_BYTES);

    if (!run)
        return;
    g_assert_cmpstr(run->result->output, ==, "signalled\n");
    g_assert_cmpfloat(get_figure(run, "tiny_loop", "flops"), ==, trips);
    g_assert_cmpfloat(get_figure(run, "tiny_loop", "instructions"), ==, 3 * trips + rounds);
    g_assert_cmpfloat(get_figure(run, "masked_moves", "bytes.L1"), ==, trips * 2 * 3 * sizeof(double) + extra);
    g_assert_cmpfloat(get_figure(run, "gathers", "bytes.L1"), ==, trips * VECTOR_BYTES + extra);
    g_assert_cmpfloat(get_figure(run, "repeated_move", "bytes.L1"), ==, rounds * (2 * STORM_MOVE_BYTES + RETURN_BYTES));
}

static void test_faulting_gathers(void)
{
    const RecordedRun *run = record("machine-code faulting-gathers", "--single-run");

    if (run)
        g_assert_cmpfloat(get_figure(run, "gathers", "bytes.L1"), ==,
                          FAULTING_GATHERS * (2 * VECTOR_BYTES + RETURN_BYTES));
}

static void test_runs_right(gconstpointer hazard)
{
    const RecordedRun *run = record(hazard, "--single-run --sampler timer");

    if (run)
        g_assert_false(has_warning(run->by_loop, "not-counted"));
}

static void test_changed_code(gconstpointer hazard)
{
    const RecordedRun *run = record(hazard, "--single-run");

    if (run)
        g_assert_cmpfloat(get_total_flops(run), ==, GENERATED_VERSIONS * GENERATED_TRIPS);
}

static void test_far_operands(void)
{
    const RecordedRun *run = record("machine-code far", "--single-run");

    if (run)
        g_assert_cmpfloat(get_total_flops(run), ==, GENERATED_TRIPS);
}

static void test_gs(void)
{
    const RecordedRun *run = record("machine-code gs", "--single-run");

    if (run)
        g_assert_true(has_warning(run->by_loop, "not-counted"));
}

static void test_undumpable(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    /* Root's capabilities would let Rafter see the program anyway. */
    for (int capability = 0; capability <= CAP_LAST_CAP; capability++)
        prctl(PR_CAPBSET_DROP, capability);

    const RecordedRun *run = record("machine-code private", "--single-run");
    if (run && !has_warning(run->by_loop, "not-counted"))
        g_assert_cmpfloat(get_total_flops(run), ==, GENERATED_VERSIONS * GENERATED_TRIPS);
    recorded_runs_free();
}

static void test_crowd(void)
{
    const RecordedRun *run = record("lifetimes crowd", "--single-run");

    if (run && !has_warning(run->by_loop, "times-only"))
        g_assert_cmpfloat(get_figure(run, "meet", "flops"), ==, CROWD);
}

/* A recording in the foreground of a terminal of its own. */
typedef struct {
    TestScratch *scratch;
    pid_t pid;
    int terminal;
    GString *screen;
} Console;

static Console start_at_terminal(const char *script)
{
    Console console = {test_scratch_new(), .screen = g_string_new(NULL)};
    g_autoptr(RafterProfile) machine = rafter_profile_new();
    const char *machine_path = test_scratch_file(console.scratch, "machine.rafter");
    const char *profile_path = test_scratch_file(console.scratch, "profile.rafter");
    g_autofree char *lifetimes = g_test_build_filename(G_TEST_BUILT, "record", "hazards", "lifetimes", NULL);
    const char *rafter = test_rafter_path();
    RafterRoof *roof = rafter_roof_new(RAFTER_ROOF_MEMORY, "L1");

    roof->level = RAFTER_LEVEL_L1;
    roof->threads = 1;
    roof->value = rafter_figure_measured(1e12);
    g_ptr_array_add(machine->machine->roofs, roof);
    g_assert_true(rafter_profile_save(machine, machine_path, NULL));

    console.pid = forkpty(&console.terminal, NULL, NULL, &(struct winsize){.ws_row = 31, .ws_col = 97});
    g_assert_cmpint(console.pid, >=, 0);
    if (console.pid == 0) {
        signal(SIGINT, SIG_DFL);
        if (chdir(console.scratch->path) == 0)
            execl(rafter, rafter, "record", "-o", profile_path, "--machine", machine_path, "--", "sh", "-c", script,
                  lifetimes, NULL);
        _exit(127);
    }
    return console;
}

/* Returns FALSE once nothing has the terminal open any more. */
static gboolean read_screen(Console *console)
{
    char bytes[BUFSIZ];

    if (poll(&(struct pollfd){console->terminal, POLLIN}, 1, PATIENCE_SECONDS * 1000) != 1)
        g_error("The recording hangs after:\n%s", console->screen->str);
    const gssize size = read(console->terminal, bytes, sizeof bytes);
    g_string_append_len(console->screen, bytes, MAX(size, 0));
    return size > 0;
}

static const char *await_text(Console *console, const char *text)
{
    while (!strstr(console->screen->str, text) && read_screen(console))
        continue;
    test_assert_contains(console->screen->str, text);
    return strstr(console->screen->str, text);
}

static void type(const Console *console, const char *keys)
{
    g_assert_cmpint(write(console->terminal, keys, strlen(keys)), ==, strlen(keys));
}

static gboolean echoes(const Console *console)
{
    struct termios settings;

    g_assert_no_errno(tcgetattr(console->terminal, &settings));
    return (settings.c_lflag & ECHO) != 0;
}

static void await_no_echo(const Console *console)
{
    for (int wait = 0; wait < PATIENCE_SECONDS * 100 && echoes(console); wait++)
        g_usleep(G_USEC_PER_SEC / 100);
}

/* Returns the report. */
static JsonObject *await_end(Console *console, int expected_status)
{
    int status;

    while (read_screen(console))
        continue;
    g_assert_cmpint(waitpid(console->pid, &status, 0), ==, console->pid);
    g_assert_true(WIFEXITED(status));
    g_assert_cmpint(WEXITSTATUS(status), ==, expected_status);

    g_autoptr(TestResult) report = test_run_rafter(console->scratch, "report", "profile.rafter", "--format", "json");
    return test_parse_json(report->output);
}

static void console_clear(Console *console)
{
    close(console->terminal);
    g_string_free(console->screen, TRUE);
    test_scratch_free(console->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Console, console_clear)

static void test_terminal_input(void)
{
    g_auto(Console) console =
        start_at_terminal("test -t 0 && echo size $(stty size) && read word && echo $word >> words");

    await_text(&console, "size 31 97");
    type(&console, "typed\n");
    g_autoptr(JsonObject) report = await_end(&console, 0);
    g_autofree char *words = test_read_file(test_scratch_file(console.scratch, "words"));

    g_assert_cmpstr(words, ==, has_warning(report, "times-only") ? "typed\n" : "typed\ntyped\n");
    g_assert_false(has_warning(report, "runs-differ"));
}

static void test_terminal_password(void)
{
    g_auto(Console) console =
        start_at_terminal("stty -echo; echo Password:; read word; stty echo; test $word = secret");
    struct termios settings;

    await_text(&console, "Password:");
    await_no_echo(&console);

    /* As a shell does when the job is stopped. */
    g_assert_no_errno(tcgetattr(console.terminal, &settings));
    settings.c_lflag |= ECHO;
    g_assert_no_errno(tcsetattr(console.terminal, TCSANOW, &settings));
    await_no_echo(&console);

    type(&console, "secret\n");
    g_autoptr(JsonObject) report = await_end(&console, 0);

    g_assert_null(strstr(console.screen->str, "secret"));
    g_assert_true(echoes(&console));
    g_assert_false(has_warning(report, "partial"));
}

/* An orphan stays a zombie where the first process collects none. */
static gboolean is_running(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid), *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) && !strstr(status, ") Z ");
}

static void test_interruption(gconstpointer data)
{
    const int signal_number = GPOINTER_TO_INT(data);
    g_auto(Console) console = start_at_terminal("exec \"$0\" spin");
    char *rest;

    await_text(&console, " spin");
    const pid_t parent = (pid_t)g_ascii_strtoll(await_text(&console, "processes ") + strlen("processes "), &rest, 10);
    const pid_t child = (pid_t)g_ascii_strtoll(rest, NULL, 10);
    g_assert_true(is_running(parent) && is_running(child));

    if (signal_number == SIGINT)
        type(&console, "\003");
    else
        kill(console.pid, signal_number);
    g_autoptr(JsonObject) report = await_end(&console, 128 + signal_number);

    g_assert_true(has_warning(report, "partial"));
    g_assert_false(is_running(parent) || is_running(child));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/hazards/signals/storm", "machine-code storm", test_storm);
    g_test_add_data_func("/hazards/signals/faster-than-they-are-handled", "machine-code flood", test_storm);
    g_test_add_data_func("/hazards/signals/queued", "machine-code queue", test_runs_right);
    g_test_add_data_func("/hazards/signals/no-room-to-queue", "machine-code full-queue", test_changed_code);
    g_test_add_func("/hazards/signals/in-a-gather", test_faulting_gathers);
    g_test_add_data_func("/hazards/generated/rewritten", "machine-code rewritten", test_changed_code);
    g_test_add_data_func("/hazards/generated/protected", "machine-code protected", test_changed_code);
    g_test_add_data_func("/hazards/generated/alignment-checks", "machine-code aligned", test_runs_right);
    g_test_add_func("/hazards/generated/far-operands", test_far_operands);
    g_test_add_func("/hazards/uncountable/gs", test_gs);
    g_test_add_func("/hazards/uncountable/undumpable", test_undumpable);
    g_test_add_func("/hazards/threads/crowd", test_crowd);
    g_test_add_data_func("/hazards/threads/race-to-exit-and-exec", "lifetimes race", test_runs_right);
    g_test_add_data_func("/hazards/threads/exit-during-fork", "lifetimes orphans", test_runs_right);
    g_test_add_func("/hazards/terminal/input", test_terminal_input);
    g_test_add_func("/hazards/terminal/password", test_terminal_password);
    g_test_add_data_func("/hazards/interruption/ctrl-c", GINT_TO_POINTER(SIGINT), test_interruption);
    g_test_add_data_func("/hazards/interruption/sigterm", GINT_TO_POINTER(SIGTERM), test_interruption);

    const int status = g_test_run();
    recorded_runs_free();
    return status;
}
