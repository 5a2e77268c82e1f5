#include "record/record.h"

#include "record/assemble.h"
#include "record/counter.h"
#include "record/input.h"
#include "record/launch.h"
#include "record/tracer.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* For the progress bar: a guess at the counting run's time, from that of the timing run. */
static const double usual_slow_down = 1.3, usual_start_up_seconds = 0.2;
static const double patience_seconds = 2;

typedef struct {
    const RafterRecordOptions *options;
    GCancellable *cancellable;
    RafterProgressFunc progress;
    gpointer user_data;
    RafterModules *modules;
    RafterInput *input; /* NULL if there is only one run. */

    RafterProgress report;
    double expected_seconds; /* Of the current run; 0 if unknown. */
    double lingering_since;
} Recorder;

static void report(Recorder *self, const char *phase, const char *message, double fraction)
{
    self->report = (RafterProgress){phase, message, fraction};
    if (self->progress)
        self->progress(&self->report, self->user_data);
}

static void tick(double seconds, gboolean lingering, gpointer data)
{
    Recorder *self = data;

    if (!lingering)
        self->lingering_since = seconds;
    if (seconds - self->lingering_since > patience_seconds)
        report(self, "waiting", _("Waiting for processes that the program left running (Ctrl-C ends them)"), -1);
    else if (self->expected_seconds > 0)
        report(self, self->report.phase, self->report.message, tanh(seconds / self->expected_seconds));
}

static RafterTrace *run(Recorder *self, gboolean count, gboolean silent, GError **error)
{
    RafterTracerJob job = {self->options, self->modules, -1, silent, count, self->cancellable, tick, self};

    self->lingering_since = 0;
    if (self->input && !rafter_input_begin_run(self->input, &job.input_fd, error))
        return NULL;

    RafterTrace *trace = rafter_tracer_run(&job, error);
    if (self->input)
        rafter_input_end_run(self->input);
    return trace;
}

static void warn(RafterProfile *profile, const char *code, const char *message, const char *detail)
{
    rafter_warnings_add(&profile->warnings, code, message)->detail = g_strdup(detail);
}

/* Returns NULL, with a warning in the profile, if the counts would not be those of the whole program. What the timing
 * run has measured is worth keeping even then. */
static RafterTrace *run_again_counting(Recorder *self, const RafterTrace *timed, RafterProfile *profile)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterTrace) counted = NULL;

    if (rafter_input_check(self->input, &error)) {
        self->expected_seconds = usual_slow_down * timed->wall_seconds + usual_start_up_seconds;
        report(self, "counting", _("Running the program again to count its work"), 0);
        counted = run(self, TRUE, TRUE, &error);
    }
    if (counted && !counted->interrupted)
        return g_steal_pointer(&counted);

    rafter_modules_forget_sites(self->modules);
    if (counted)
        warn(profile, "times-only", N_("The counting run was interrupted, so there are times only."), NULL);
    else
        warn(profile, "times-only", N_("The counting run could not start, so there are times only."), error->message);
    return NULL;
}

static RafterRun *describe_command(const RafterRecordOptions *options)
{
    RafterRun *description = rafter_run_new();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    description->command = g_strdupv((char **)options->command);
    description->directory = g_get_current_dir();
    description->date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    return description;
}

static void warn_of_timed_run(RafterProfile *profile, const RafterTrace *timed, gboolean can_count)
{
    if (timed->interrupted)
        warn(profile, "partial", N_("The recording was interrupted, and covers the program up to that point."), NULL);
    else if (timed->signalled)
        warn(profile, "partial", N_("A signal ended the program, and the recording covers it up to that point."),
             sigabbrev_np(timed->exit_status - 128));

    if (!can_count)
        warn(profile, "times-only",
             N_("Rafter counts operations and bytes on x86-64 only. On this architecture there are times only."), NULL);
    else if (profile->run->single_run)
        warn(profile, "single-run",
             N_("The times are those of the counting run (--single-run), which is slower than the program alone."),
             NULL);
    else if (timed->interrupted)
        warn(profile, "times-only",
             N_("The program was not run again to count its work, so there are times only. With --single-run an "
                "interrupted recording has counts too."),
             NULL);
}

gboolean rafter_record_check(const RafterRecordOptions *options, GError **error)
{
    return rafter_launch_check(options->command[0], error);
}

RafterProfile *rafter_record(const RafterRecordOptions *options, GCancellable *cancellable, RafterProgressFunc progress,
                             gpointer user_data, GError **error)
{
    const gboolean can_count = rafter_counter_is_available();
    const gboolean single_run = can_count && options->single_run, two_runs = can_count && !single_run;
    g_autoptr(RafterModules) modules = rafter_modules_new();
    g_autoptr(RafterInput) input = two_runs ? rafter_input_new(error) : NULL;
    g_autoptr(RafterProfile) profile = rafter_profile_new();
    Recorder self = {options, cancellable, progress, user_data, modules, input};

    if (two_runs && !input)
        return NULL;
    profile->run = describe_command(options);
    profile->run->single_run = single_run;

    report(&self, "timing", single_run ? _("Timing the program and counting its work") : _("Timing the program"), -1);
    g_autoptr(RafterTrace) timed = run(&self, single_run, FALSE, error);
    if (!timed)
        return NULL;
    warn_of_timed_run(profile, timed, can_count);

    g_autoptr(RafterTrace) counted = two_runs && !timed->interrupted ? run_again_counting(&self, timed, profile) : NULL;
    report(&self, "attribution", _("Finding the loops"), -1);
    rafter_assemble(profile, modules, timed, single_run ? timed : counted);
    return g_steal_pointer(&profile);
}
