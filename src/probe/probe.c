#include "probe/probe.h"

#include "model/error.h"
#include "probe/results.h"
#include "probe/team.h"

#include <glib/gi18n-lib.h>

enum {
    /* A round is one trial of every measurement. Those of DRAM take ten times as long, and skip every other one. */
    DRAM_ROUND_INTERVAL = 2,
    LEAST_ROUNDS = 3,
    REPORT_MICROSECONDS = 50000,
};

typedef struct {
    const RafterPlan *plan;
    RafterResults *results;
    RafterMachine *machine;
    double seconds;
    gint64 start_microseconds, reported_microseconds;
    RafterProgressFunc progress;
    gpointer progress_data;
} Probe;

static gboolean verify_kernels(const RafterPlan *plan, GError **error)
{
    for (guint i = 0; i < plan->measurements->len; i++) {
        const RafterKernel *kernel = g_array_index(plan->measurements, RafterMeasurement, i).kernel;

        if (!rafter_kernel_verify(kernel)) {
            g_set_error(error, RAFTER_ERROR, RAFTER_ERROR_FAILED,
                        _("The kernel “%s” computed a wrong result, so its speed would mean nothing. Please report "
                          "this, with the names of your CPU and compiler."),
                        kernel->name);
            return FALSE;
        }
    }
    return TRUE;
}

static void report(Probe *probe, double fraction)
{
    rafter_results_set_roofs(probe->results, probe->machine);
    if (probe->progress != NULL) {
        RafterProgress progress = {"probe", _("Measuring this machine’s roofs"), fraction, probe->machine};

        probe->progress(&progress, probe->progress_data);
    }
    probe->reported_microseconds = g_get_monotonic_time();
}

/* The probe ends when both its time and the least number of rounds are through. */
static double fraction_done(const Probe *probe, guint trials)
{
    double elapsed = (double)(g_get_monotonic_time() - probe->start_microseconds) / G_USEC_PER_SEC;
    double of_rounds = (double)trials / (LEAST_ROUNDS * probe->plan->measurements->len);

    return elapsed >= probe->seconds ? of_rounds : MIN(elapsed / probe->seconds, of_rounds);
}

/* Slow spells last seconds, so each measurement's trials are spread over the whole probe. */
static gboolean run_trials(Probe *probe, RafterTeam *team, GCancellable *cancellable, GError **error)
{
    const GArray *measurements = probe->plan->measurements;

    for (guint trial = 0;; trial++) {
        guint index = trial % measurements->len;
        guint round = trial / measurements->len;
        const RafterMeasurement *measurement = &g_array_index(measurements, RafterMeasurement, index);
        double fraction = fraction_done(probe, trial);

        if (fraction >= 1)
            return TRUE;
        if (g_get_monotonic_time() - probe->reported_microseconds >= REPORT_MICROSECONDS)
            report(probe, fraction);
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        if (!rafter_measurement_is_of_dram(measurement) || round % DRAM_ROUND_INTERVAL == 0)
            rafter_results_add(probe->results, index, rafter_team_run_trial(team, measurement));
    }
}

static char *format_now(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    return g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
}

RafterMachine *rafter_probe_plan(const RafterHost *host, const RafterPlan *plan, double seconds,
                                 GCancellable *cancellable, RafterProgressFunc progress, gpointer progress_data,
                                 GError **error)
{
    g_autoptr(RafterMachine) machine = rafter_host_describe(host);
    g_autoptr(RafterResults) results = rafter_results_new(plan);
    Probe probe = {
        .plan = plan,
        .results = results,
        .machine = machine,
        .seconds = seconds,
        .start_microseconds = g_get_monotonic_time(),
        .progress = progress,
        .progress_data = progress_data,
    };

    g_assert(plan->measurements->len > 0);
    report(&probe, 0);
    if (!verify_kernels(plan, error))
        return NULL;

    g_autoptr(RafterTeam) team = rafter_team_new(host, plan, cancellable, error);
    if (team == NULL || !run_trials(&probe, team, cancellable, error))
        return NULL;

    machine->date = format_now();
    rafter_warnings_extend(&machine->warnings, plan->warnings);
    rafter_team_add_warnings(team, &machine->warnings);
    report(&probe, 1);
    return g_steal_pointer(&machine);
}

RafterMachine *rafter_probe(const RafterHost *host, guint threads, double seconds, GCancellable *cancellable,
                            RafterProgressFunc progress, gpointer progress_data, GError **error)
{
    g_autoptr(GPtrArray) kernels = rafter_kernels_native();
    g_autoptr(RafterPlan) plan = rafter_plan_new(host, kernels, threads);

    return rafter_probe_plan(host, plan, seconds, cancellable, progress, progress_data, error);
}
