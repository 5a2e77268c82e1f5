/* `rafter probe`: measures this machine's roofs. */
#include "probe/probe.h"
#include "cli/common.h"
#include "cli/machine-cache.h"
#include "cli/progress.h"
#include "model/output.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ALL_THREADS = G_MININT,
    NAME_COLUMNS = 26,
    VALUE_COLUMNS = 16,
};

typedef struct {
    char *output;
    gboolean quick;
    int threads;
    int progress_fd;
} Options;

static void options_clear(Options *options)
{
    g_free(options->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

/* So that the bar is removed, and a file that is being written is finished. A second signal ends the process. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_RESETHAND};

    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;

        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

typedef struct {
    RafterProgressDisplay *display;
    GCancellable *cancellable;
} Watcher;

static void watch_progress(const RafterProgress *progress, gpointer data)
{
    Watcher *watcher = data;

    /* A signal handler may not call this itself. */
    if (caught_signal != 0)
        g_cancellable_cancel(watcher->cancellable);
    rafter_progress_display_update(progress, watcher->display);
}

static RafterMachine *measure(const RafterHost *host, guint threads, const Options *options, GError **error)
{
    g_autoptr(RafterProgressDisplay) display = rafter_progress_display_new(options->progress_fd);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    double seconds = options->quick ? RAFTER_PROBE_QUICK_SECONDS : RAFTER_PROBE_FULL_SECONDS;

    return rafter_probe(host, threads, seconds, cancellable, watch_progress, &(Watcher){display, cancellable}, error);
}

static void append_spaces(GString *text, const char *cell, guint columns)
{
    g_string_append_printf(text, "%*s", MAX((int)columns - (int)rafter_text_width(cell), 1), "");
}

static void append_value(GString *text, const char *cell)
{
    append_spaces(text, cell, VALUE_COLUMNS);
    g_string_append(text, cell);
}

static RafterFigure find_value(const RafterMachine *machine, const char *name, guint threads)
{
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = machine->roofs->pdata[i];

        if (roof->threads == threads && g_str_equal(roof->name, name))
            return roof->value;
    }
    return (RafterFigure){0};
}

/* The probe orders its roofs by their threads. */
static GArray *list_thread_counts(const RafterMachine *machine)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = machine->roofs->pdata[i];

        if (counts->len == 0 || g_array_index(counts, guint, counts->len - 1) != roof->threads)
            g_array_append_val(counts, roof->threads);
    }
    return counts;
}

static void append_heading(GString *text, const RafterMachine *machine, const GArray *counts)
{
    if (machine->name != NULL) {
        g_autofree char *name = rafter_text_printable(machine->name);

        g_string_append_printf(text, "%s\n", name);
    }
    g_string_append(text, _("Roof"));
    append_spaces(text, _("Roof"), NAME_COLUMNS);
    for (guint i = 0; i < counts->len; i++) {
        guint threads = g_array_index(counts, guint, i);
        g_autofree char *cell =
            g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u thread", "%u threads", threads), threads);

        append_value(text, cell);
    }
    g_string_append_c(text, '\n');
}

static void append_row(GString *text, const RafterMachine *machine, const RafterRoof *roof, const GArray *counts)
{
    g_string_append(text, roof->name);
    append_spaces(text, roof->name, NAME_COLUMNS);
    for (guint i = 0; i < counts->len; i++) {
        RafterFigure value = find_value(machine, roof->name, g_array_index(counts, guint, i));
        g_autofree char *cell = rafter_text_figure(value, roof->kind == RAFTER_ROOF_COMPUTE ? "FLOP/s" : "B/s");

        append_value(text, cell);
    }
    g_string_append_c(text, '\n');
}

static gboolean print_summary(const RafterMachine *machine, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) counts = list_thread_counts(machine);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    append_heading(text, machine, counts);
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = machine->roofs->pdata[i];

        if (g_hash_table_add(names, roof->name))
            append_row(text, machine, roof, counts);
    }
    return rafter_cli_write(text, error);
}

static void print_warnings(const RafterMachine *machine)
{
    for (guint i = 0; machine->warnings != NULL && i < machine->warnings->len; i++) {
        g_autofree char *warning = rafter_warning_describe(machine->warnings->pdata[i]);

        rafter_cli_message("%s", warning);
    }
}

/* With `-o /dev/stdout` the summary would spoil the file. */
static gboolean is_standard_output(const char *path)
{
    struct stat file;
    struct stat output;

    return path != NULL && stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

static void refresh_cache(const RafterHost *host, const RafterMachine *machine)
{
    g_autoptr(GError) error = NULL;

    if (!rafter_machine_cache_store(host, machine, &error))
        rafter_cli_message(_("The roofs are not kept for “rafter record”. %s"), error->message);
}

static gboolean probe_host(const RafterHost *host, guint threads, const Options *options, GError **error)
{
    gboolean wants_summary = !is_standard_output(options->output);
    g_autoptr(RafterMachine) machine = measure(host, threads, options, error);

    if (machine == NULL)
        return FALSE;
    if (threads == rafter_host_threads(host))
        refresh_cache(host, machine);
    if (options->output != NULL && !rafter_machine_save(machine, options->output, error))
        return FALSE;
    if (wants_summary && !print_summary(machine, error))
        return FALSE;
    print_warnings(machine);
    return TRUE;
}

static int run(const Options *options)
{
    g_autoptr(GError) error = NULL;

    if (!rafter_progress_display_check_fd(options->progress_fd, &error))
        return rafter_cli_usage_error("%s", error->message);
    if (options->output != NULL && !rafter_output_check(options->output, &error))
        return rafter_cli_fail(error);

    g_autoptr(RafterHost) host = rafter_host_detect(&error);
    if (host == NULL)
        return rafter_cli_fail(error);

    int available = (int)rafter_host_threads(host);
    int threads = options->threads == ALL_THREADS ? available : options->threads;
    if (threads < 1 || threads > available) {
        return rafter_cli_usage_error(_("--threads takes a number from 1 to %d, the CPUs that are available, not %d."),
                                      available, threads);
    }

    catch_signals();
    gboolean done = probe_host(host, threads, options, &error);

    /* The handler is gone by now. A shell stops its script only if the command dies of the signal. */
    if (caught_signal != 0)
        raise(caught_signal);
    return done ? RAFTER_EXIT_DONE : rafter_cli_fail(error);
}

int rafter_command_probe(int argc, char **argv)
{
    g_auto(Options) options = {.threads = ALL_THREADS, .progress_fd = -1};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, N_("Also write the roofs to this file"), N_("FILE")},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &options.quick, N_("Take about 3 seconds instead of 12"), NULL},
        {"threads", 0, 0, G_OPTION_ARG_INT, &options.threads, N_("Measure for one thread and for N, not for all"), "N"},
        {"progress-fd", 0, 0, G_OPTION_ARG_INT, &options.progress_fd,
         N_("Write progress to this descriptor as JSON lines"), "N"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = rafter_cli_options_new(
        NULL, N_("Measure this machine’s arithmetic and memory roofs, and keep them for “rafter record”."), entries);
    g_auto(GStrv) arguments = rafter_cli_parse(context, argc, argv);

    if (arguments == NULL)
        return RAFTER_EXIT_USAGE;
    if (arguments[0] != NULL)
        return rafter_cli_usage_error(_("Unexpected argument “%s”. To write a file, use -o."), arguments[0]);
    return run(&options);
}
