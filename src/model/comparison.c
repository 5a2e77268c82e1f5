#include "model/comparison.h"

#include "model/match.h"
#include "model/noise.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Repeats follow each other closely, so they do not show how a machine's speed drifts between recordings. The less
 * else has changed, the more of a difference is put down to that. */
static const double least_drift = 1.05, same_work_drift = 1.2, same_build_drift = 1.5;
static const double same_work_tolerance = 0.005;

/* Rows whose work is the same show the drift, if they take this much of the time. */
static const double least_witness_share = 0.1;

/* Smaller rows of a run on a CPU suffer from whatever runs before them. */
static const double least_blamed_share = 0.01;

struct RafterComparison {
    GArray *changes;
    GHashTable *changes_by_row;
    RafterChange total;
    GPtrArray *warnings;
};

typedef struct {
    const RafterProfile *before, *after;
    gboolean same_build;
    double machine_speedup; /* Of the rows whose work is the same; 1 if there are too few. */
} Context;

/* One side of a change. The row is NULL for the whole program. */
typedef struct {
    const RafterLoop *row;
    const RafterCounts *counts;
    RafterFigure rate;
    double share;
} Side;

static gboolean is_same_command(const RafterRun *first, const RafterRun *second)
{
    if (first->command == NULL || second->command == NULL || first->command[0] == NULL || second->command[0] == NULL)
        return TRUE;
    return g_strv_equal((const char *const *)first->command + 1, (const char *const *)second->command + 1);
}

static Context make_context(const RafterAnalysis *before, const RafterAnalysis *after)
{
    Context context = {rafter_analysis_get_profile(before), rafter_analysis_get_profile(after), FALSE, 1};
    const RafterRun *first = context.before->run, *second = context.after->run;

    context.same_build = first != NULL && second != NULL && first->build != NULL &&
                         g_strcmp0(first->build, second->build) == 0 && is_same_command(first, second);
    return context;
}

static Side make_side(const RafterVerdict *verdict)
{
    return (Side){verdict->loop, verdict->counts, verdict->flops_per_second,
                  rafter_figure_is_known(verdict->time_share) ? MIN(verdict->time_share.value, 1) : 1};
}

static gboolean is_alike(RafterFigure first, RafterFigure second)
{
    return fabs(first.value - second.value) <= same_work_tolerance * MAX(first.value, second.value);
}

static gboolean is_same_work(const RafterCounts *first, const RafterCounts *second)
{
    return first->instructions.value > 0 && is_alike(first->instructions, second->instructions) &&
           is_alike(first->flops, second->flops) &&
           is_alike(first->bytes[RAFTER_LEVEL_L1], second->bytes[RAFTER_LEVEL_L1]);
}

static double find_drift(const Context *context, const Side *before, const Side *after, double speedup)
{
    const double machine = speedup > 1 ? context->machine_speedup : 1 / context->machine_speedup;
    const gboolean same_threads = before->row == NULL || before->row->threads == after->row->threads;

    if (rafter_machine_names_differ(context->before->machine, context->after->machine))
        return least_drift;
    if (same_threads && is_same_work(before->counts, after->counts))
        return context->same_build ? same_build_drift : same_work_drift;
    return least_drift * CLAMP(machine, 1, same_build_drift);
}

/* Rows without times are compared by the time of one operation. */
static gboolean find_times(const Side *before, const Side *after, RafterFigure *first, RafterFigure *second)
{
    *first = before->counts->seconds;
    *second = after->counts->seconds;
    if (first->value <= 0 || second->value <= 0) {
        *first = rafter_figure_divide(rafter_figure_measured(1), before->rate);
        *second = rafter_figure_divide(rafter_figure_measured(1), after->rate);
        return FALSE;
    }
    return TRUE;
}

static void judge(const Context *context, const Side *before, const Side *after, RafterChange *change)
{
    RafterFigure first, second;
    const gboolean has_times = find_times(before, after, &first, &second);

    change->speedup = rafter_figure_divide(first, second);
    if (change->speedup.value <= 0) {
        change->speedup = (RafterFigure){0};
        change->doubt = N_("It was not timed in both versions.");
        return;
    }

    RafterTiming earlier = rafter_noise_describe(context->before, before->row, first);
    RafterTiming later = rafter_noise_describe(context->after, after->row, second);
    const double share = MAX(before->share, after->share);
    if (!has_times)
        earlier.tick_seconds = later.tick_seconds = 0;
    change->doubt =
        rafter_noise_find_doubt(&earlier, &later, share, find_drift(context, before, after, change->speedup.value));
    change->significant = change->doubt == NULL;
    change->blameless = (later.clock == RAFTER_CLOCK_HOST && share < least_blamed_share) ||
                        (context->same_build && (is_same_work(before->counts, after->counts) ||
                                                 !rafter_figure_is_known(before->counts->instructions) ||
                                                 !rafter_figure_is_known(after->counts->instructions)));
}

static void judge_rows(const Context *context, RafterChange *change)
{
    if (change->before == NULL || change->after == NULL) {
        change->doubt = N_("It has no counterpart in the other version.");
        return;
    }

    const Side before = make_side(change->before), after = make_side(change->after);
    judge(context, &before, &after, change);
}

RafterChange rafter_change_between(const RafterAnalysis *before, const RafterVerdict *before_row,
                                   const RafterAnalysis *after, const RafterVerdict *after_row)
{
    const Context context = make_context(before, after);
    RafterChange change = {before_row, after_row};

    judge_rows(&context, &change);
    return change;
}

static GPtrArray *list_rows(const RafterAnalysis *analysis, GHashTable *verdicts)
{
    GPtrArray *rows = g_ptr_array_sized_new(rafter_analysis_get_n_rows(analysis));

    for (guint i = 0; i < rafter_analysis_get_n_rows(analysis); i++) {
        const RafterVerdict *verdict = rafter_analysis_get_row(analysis, i);

        g_ptr_array_add(rows, (gpointer)verdict->loop);
        g_hash_table_insert(verdicts, (gpointer)verdict->loop, (gpointer)verdict);
    }
    return rows;
}

static const RafterVerdict *take_verdict(GHashTable *verdicts, const RafterLoop *row)
{
    gpointer verdict = NULL;

    g_hash_table_steal_extended(verdicts, row, NULL, &verdict);
    return verdict;
}

static GArray *pair_rows(const RafterAnalysis *before, const RafterAnalysis *after, const GArray *pairs)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) before_rows = list_rows(before, earlier);
    g_autoptr(GPtrArray) after_rows = list_rows(after, later);
    g_autoptr(GArray) matches = rafter_match_rows(before_rows, after_rows, pairs);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(RafterChange));

    for (guint i = 0; i < matches->len; i++) {
        const RafterMatch *match = &g_array_index(matches, RafterMatch, i);
        RafterChange change = {take_verdict(earlier, match->before), take_verdict(later, match->after),
                               .by_hand = match->by_hand};

        g_array_append_val(changes, change);
    }
    for (guint i = 0; i < after_rows->len; i++) {
        RafterChange change = {.after = g_hash_table_lookup(later, after_rows->pdata[i])};

        if (change.after != NULL)
            g_array_append_val(changes, change);
    }
    for (guint i = 0; i < before_rows->len; i++) {
        RafterChange change = {.before = g_hash_table_lookup(earlier, before_rows->pdata[i])};

        if (change.before != NULL)
            g_array_append_val(changes, change);
    }
    return changes;
}

static double find_machine_speedup(const GArray *changes)
{
    double before_seconds = 0, after_seconds = 0, share = 0;

    for (guint i = 0; i < changes->len; i++) {
        const RafterChange *change = &g_array_index(changes, RafterChange, i);

        if (change->before != NULL && change->after != NULL &&
            is_same_work(&change->before->loop->counts, &change->after->loop->counts)) {
            before_seconds += change->before->loop->counts.seconds.value;
            after_seconds += change->after->loop->counts.seconds.value;
            share += change->before->time_share.value;
        }
    }
    return share >= least_witness_share && before_seconds > 0 && after_seconds > 0 ? before_seconds / after_seconds : 1;
}

static double get_longer_seconds(const RafterChange *change)
{
    return MAX(change->before != NULL ? change->before->counts->seconds.value : 0,
               change->after != NULL ? change->after->counts->seconds.value : 0);
}

static int compare_changes(gconstpointer first, gconstpointer second)
{
    const double first_seconds = get_longer_seconds(first), second_seconds = get_longer_seconds(second);

    return (first_seconds < second_seconds) - (first_seconds > second_seconds);
}

static RafterChange judge_total(const Context *context)
{
    const RafterCounts first = rafter_profile_total(context->before), second = rafter_profile_total(context->after);
    RafterChange total = {0};

    judge(context, &(Side){.counts = &first, .share = 1}, &(Side){.counts = &second, .share = 1}, &total);
    return total;
}

static void warn_of_profiles(RafterComparison *self, const RafterProfile *before, const RafterProfile *after)
{
    if (rafter_machine_names_differ(before->machine, after->machine))
        rafter_warnings_add(&self->warnings, "machines-differ", N_("The two versions ran on different machines."))
            ->detail = g_strdup_printf("%s; %s", before->machine->name, after->machine->name);
    if ((before->run == NULL) != (after->run == NULL))
        rafter_warnings_add(&self->warnings, "tools-differ",
                            N_("One version was recorded and the other imported, so they were timed differently."));
    if (rafter_warnings_find(before->warnings, "partial") || rafter_warnings_find(after->warnings, "partial"))
        rafter_warnings_add(&self->warnings, "partial", N_("A recording covers only part of its program’s run."));
    if (before->run == NULL || after->run == NULL)
        return;

    if (!is_same_command(before->run, after->run))
        rafter_warnings_add(&self->warnings, "arguments-differ",
                            N_("The two versions ran with different arguments, so their work may differ."));
    if (before->run->exit_status != after->run->exit_status)
        rafter_warnings_add(&self->warnings, "statuses-differ",
                            N_("The two versions ended with different exit statuses, so their work may differ."));
    if (before->run->single_run != after->run->single_run)
        rafter_warnings_add(&self->warnings, "single-run",
                            N_("Only one version was timed while it was counted, which made it slower."));
    if (before->run->repeats < 2 || after->run->repeats < 2)
        rafter_warnings_add(&self->warnings, "no-repeats",
                            N_("One run varies by 16 % and more, so only large changes stand out from the noise. "
                               "Record both versions with repeats to see smaller ones."));
}

static void warn_of_launches(RafterComparison *self)
{
    for (guint i = 0; i < self->changes->len; i++) {
        const RafterChange *change = rafter_comparison_get_change(self, i);
        if (change->before == NULL || change->after == NULL || change->after->loop->kind != RAFTER_LOOP_KIND_KERNEL)
            continue;

        const double first = change->before->loop->calls.value, second = change->after->loop->calls.value;
        if (first > 0 && second > 0 && first != second) {
            rafter_warnings_add(&self->warnings, "launches-differ",
                                N_("Some kernels were launched more often in one version. Times are sums over all "
                                   "launches."));
            return;
        }
    }
}

RafterComparison *rafter_comparison_new(const RafterAnalysis *before, const RafterAnalysis *after, const GArray *pairs)
{
    RafterComparison *self = g_new0(RafterComparison, 1);
    Context context = make_context(before, after);

    self->changes = pair_rows(before, after, pairs);
    g_array_sort(self->changes, compare_changes);
    context.machine_speedup = find_machine_speedup(self->changes);

    self->changes_by_row = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->changes->len; i++) {
        RafterChange *change = &g_array_index(self->changes, RafterChange, i);

        judge_rows(&context, change);
        if (change->before != NULL)
            g_hash_table_insert(self->changes_by_row, (gpointer)change->before, change);
        if (change->after != NULL)
            g_hash_table_insert(self->changes_by_row, (gpointer)change->after, change);
    }
    self->total = judge_total(&context);
    warn_of_profiles(self, context.before, context.after);
    warn_of_launches(self);
    return self;
}

void rafter_comparison_free(RafterComparison *comparison)
{
    if (comparison == NULL)
        return;
    g_array_unref(comparison->changes);
    g_hash_table_unref(comparison->changes_by_row);
    g_clear_pointer(&comparison->warnings, g_ptr_array_unref);
    g_free(comparison);
}

guint rafter_comparison_get_n_changes(const RafterComparison *comparison)
{
    return comparison->changes->len;
}

const RafterChange *rafter_comparison_get_change(const RafterComparison *comparison, guint index)
{
    g_assert(index < comparison->changes->len);
    return &g_array_index(comparison->changes, RafterChange, index);
}

const RafterChange *rafter_comparison_find(const RafterComparison *comparison, const RafterVerdict *row)
{
    return g_hash_table_lookup(comparison->changes_by_row, row);
}

const RafterChange *rafter_comparison_get_total(const RafterComparison *comparison)
{
    return &comparison->total;
}

const GPtrArray *rafter_comparison_get_warnings(const RafterComparison *comparison)
{
    return comparison->warnings;
}

gboolean rafter_change_is_regression(const RafterChange *change, double fraction)
{
    return change->significant && !change->blameless && change->speedup.value * (1 + fraction) < 1 - 1e-12;
}

char *rafter_change_describe(const RafterChange *change)
{
    if ((change->before == NULL) != (change->after == NULL))
        return g_strdup(change->before == NULL ? _("new") : _("gone"));
    if (!rafter_figure_is_known(change->speedup))
        return g_strdup(_("not timed"));
    if (!change->significant)
        return g_strdup(_("within the noise"));

    const double speedup = change->speedup.value;
    g_autofree char *number = rafter_text_number(MAX(speedup, 1 / speedup));
    g_autofree char *factor = g_strconcat(change->speedup.origin == RAFTER_ORIGIN_ESTIMATED ? "~" : "", number, NULL);
    return speedup > 1 ? g_strdup_printf(_("%s× faster"), factor) : g_strdup_printf(_("%s× slower"), factor);
}
