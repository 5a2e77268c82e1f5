#include "model/analysis.h"

#include "model/bound.h"
#include "model/group.h"

#include <glib/gi18n-lib.h>

struct RafterAnalysis {
    const RafterProfile *profile;
    RafterLens lens;
    GPtrArray *rows;              /* RafterLoop: the profile's, or their sums by function. */
    GHashTable *roofs_by_threads; /* What the verdicts point into. */
    GArray *verdicts;
    guint threads;
};

static guint hash_purpose(gconstpointer key)
{
    const RafterRoof *roof = key;

    return (roof->lanes * RAFTER_N_OPERATIONS + roof->operation) * RAFTER_N_ROOF_CLASSES + rafter_roof_get_class(roof);
}

static gboolean has_same_purpose(gconstpointer first_key, gconstpointer second_key)
{
    const RafterRoof *first = first_key;
    const RafterRoof *second = second_key;

    return rafter_roof_get_class(first) == rafter_roof_get_class(second) && first->operation == second->operation &&
           first->lanes == second->lanes;
}

/* Every row is held against every roof, and of those for the same work only the highest can matter. */
static GPtrArray *find_deciding_roofs(const RafterMachine *machine, guint threads)
{
    g_autoptr(GPtrArray) all = rafter_machine_roofs_for_threads(machine, threads);
    g_autoptr(GHashTable) highest = g_hash_table_new(hash_purpose, has_same_purpose);
    GPtrArray *deciding = g_ptr_array_new_with_free_func((GDestroyNotify)rafter_roof_free);

    for (guint i = 0; i < all->len; i++) {
        RafterRoof *roof = g_ptr_array_index(all, i);
        const RafterRoof *rival = g_hash_table_lookup(highest, roof);

        if (rival == NULL || roof->value.value > rival->value.value)
            g_hash_table_add(highest, roof);
    }
    for (guint i = 0; i < all->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(all, i);

        if (g_hash_table_lookup(highest, roof) == roof)
            g_ptr_array_add(deciding, rafter_roof_copy(roof));
    }
    return deciding;
}

static const GPtrArray *get_roofs(RafterAnalysis *analysis, guint threads)
{
    GPtrArray *roofs = g_hash_table_lookup(analysis->roofs_by_threads, GUINT_TO_POINTER(threads));

    if (roofs == NULL) {
        roofs = find_deciding_roofs(analysis->profile->machine, threads);
        g_hash_table_insert(analysis->roofs_by_threads, GUINT_TO_POINTER(threads), roofs);
    }
    return roofs;
}

static const char *find_why_no_intensity(const RafterVerdict *verdict)
{
    const RafterFigure *bytes = verdict->loop->counts.bytes;
    gboolean has_zero_bytes = FALSE;
    gboolean has_zero_intensity = FALSE;

    for (int level = 0; level < RAFTER_N_ROW_LEVELS; level++) {
        if (verdict->intensity[level].value > 0)
            return NULL;
        has_zero_bytes |= rafter_figure_is_known(bytes[level]) && bytes[level].value <= 0;
        has_zero_intensity |= rafter_figure_is_known(verdict->intensity[level]);
    }
    if (has_zero_intensity)
        return N_("Its intensity is given as 0.");
    if (!has_zero_bytes)
        return verdict->loop->rates != NULL ? N_("It has no intensity.") : N_("Its bytes were not counted.");
    if (bytes[RAFTER_LEVEL_L1].origin == RAFTER_ORIGIN_MEASURED)
        return N_("It moves no data, so its intensity is infinite.");
    return N_("It moves no data at the levels that were counted, so its intensity there is infinite.");
}

static const char *find_why_not_plotted(const RafterVerdict *verdict)
{
    const RafterCounts *counts = &verdict->loop->counts;
    const char *not_judged = rafter_bound_why_not_judged(verdict->loop);

    if (not_judged != NULL)
        return not_judged;
    if (verdict->flops_per_second.value > 0)
        return find_why_no_intensity(verdict);
    if (!rafter_figure_is_known(counts->flops) || rafter_figure_is_known(verdict->flops_per_second))
        return N_("It has no rate of operations.");
    if (rafter_figure_is_known(counts->samples) || rafter_figure_is_known(counts->seconds))
        return N_("It ran too briefly to be timed.");
    return N_("It has no time.");
}

static RafterFigure divide_or(RafterFigure dividend, RafterFigure divisor, RafterFigure given)
{
    RafterFigure quotient = rafter_figure_divide(dividend, divisor);

    return rafter_figure_is_known(quotient) ? quotient : given;
}

static RafterVerdict judge(RafterAnalysis *analysis, const RafterLoop *loop, RafterFigure total_seconds)
{
    const RafterCounts *counts = &loop->counts;
    const RafterRates *rates = loop->rates != NULL ? loop->rates : &(RafterRates){0};
    RafterVerdict verdict = {
        .loop = loop,
        .counts = counts,
        .operations = counts->flops,
        .flops_per_second = divide_or(counts->flops, counts->seconds, rates->flops_per_second),
        .time_share = rafter_figure_divide(counts->seconds, total_seconds),
        .trip_count = rafter_figure_divide(loop->iterations, loop->entries),
        .few_samples = rafter_figure_is_known(counts->seconds) && rafter_figure_is_known(counts->samples) &&
                       counts->samples.value < RAFTER_FEW_SAMPLES,
    };

    for (int level = 0; level < RAFTER_N_ROW_LEVELS; level++)
        verdict.intensity[level] = divide_or(counts->flops, counts->bytes[level], rates->intensity[level]);
    verdict.not_plotted = find_why_not_plotted(&verdict);

    /* Threads are known from samples. A row that got none is taken to have run like the others. */
    gboolean unsampled = loop->threads == 0 && !rafter_figure_is_known(counts->seconds) && loop->rates == NULL;
    rafter_bound_judge(&verdict, get_roofs(analysis, unsampled ? analysis->threads : loop->threads));
    return verdict;
}

/* The larger first, and unknown last. */
static int compare_figures(RafterFigure first, RafterFigure second)
{
    double first_value = rafter_figure_is_known(first) ? first.value : -1;
    double second_value = rafter_figure_is_known(second) ? second.value : -1;

    return (first_value < second_value) - (first_value > second_value);
}

static int compare_verdicts(gconstpointer first_element, gconstpointer second_element)
{
    const RafterVerdict *first = first_element;
    const RafterVerdict *second = second_element;
    int order = compare_figures(first->seconds_saved, second->seconds_saved);

    if (order == 0)
        order = compare_figures(first->loop->counts.seconds, second->loop->counts.seconds);
    if (order == 0)
        order = compare_figures(first->loop->counts.instructions, second->loop->counts.instructions);
    return order;
}

/* The number of threads on which the most time was spent; 0 if no row says. */
static guint find_usual_threads(const GPtrArray *loops, gboolean arithmetic_only)
{
    g_autoptr(GHashTable) seconds_by_threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double most_seconds = -1;
    guint usual = 0;

    for (guint i = 0; i < loops->len; i++) {
        const RafterLoop *loop = g_ptr_array_index(loops, i);
        if (loop->threads == 0 || (arithmetic_only && loop->counts.flops.value <= 0))
            continue;

        double *seconds = g_hash_table_lookup(seconds_by_threads, GUINT_TO_POINTER(loop->threads));
        if (seconds == NULL) {
            seconds = g_new0(double, 1);
            g_hash_table_insert(seconds_by_threads, GUINT_TO_POINTER(loop->threads), seconds);
        }
        *seconds += loop->counts.seconds.value;
        if (*seconds > most_seconds) {
            most_seconds = *seconds;
            usual = loop->threads;
        }
    }
    return usual;
}

static guint choose_threads(const RafterProfile *profile)
{
    guint threads = find_usual_threads(profile->loops, TRUE);

    if (threads == 0)
        threads = find_usual_threads(profile->loops, FALSE);
    return threads > 0 ? threads : rafter_machine_most_threads(profile->machine);
}

RafterAnalysis *rafter_analysis_new(const RafterProfile *profile, RafterGrouping grouping)
{
    RafterAnalysis *analysis = g_new0(RafterAnalysis, 1);

    analysis->profile = profile;
    analysis->lens.grouping = grouping;
    analysis->rows =
        grouping == RAFTER_BY_FUNCTION ? rafter_group_by_function(profile->loops) : g_ptr_array_ref(profile->loops);
    analysis->roofs_by_threads = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    analysis->verdicts = g_array_sized_new(FALSE, FALSE, sizeof(RafterVerdict), analysis->rows->len);
    analysis->threads = choose_threads(profile);

    /* The total's spread is made of the rows' own, which a share must not count twice. */
    RafterFigure total_seconds = rafter_profile_total(profile).seconds;
    total_seconds.spread = 0;
    for (guint i = 0; i < analysis->rows->len; i++) {
        RafterVerdict verdict = judge(analysis, g_ptr_array_index(analysis->rows, i), total_seconds);

        g_array_append_val(analysis->verdicts, verdict);
    }
    g_array_sort(analysis->verdicts, compare_verdicts);
    return analysis;
}

RafterAnalysis *rafter_analysis_new_with(const RafterProfile *profile, const RafterSettings *settings)
{
    return rafter_analysis_new(profile, settings->lens.grouping);
}

const RafterLens *rafter_analysis_get_lens(const RafterAnalysis *analysis)
{
    return &analysis->lens;
}

const RafterMachine *rafter_analysis_get_machine(const RafterAnalysis *analysis)
{
    return analysis->profile->machine;
}

const char *rafter_lens_unit(const RafterLens *lens)
{
    static const char *const units[RAFTER_N_COUNTINGS] = {N_("FLOP"), N_("INTOP"), N_("OP")};

    if (lens->precision != RAFTER_PRECISION_UNKNOWN)
        return units[rafter_precision_is_integer(lens->precision) ? RAFTER_COUNT_INTEGER : RAFTER_COUNT_FLOAT];
    return units[lens->counting];
}

void rafter_analysis_free(RafterAnalysis *analysis)
{
    if (analysis == NULL)
        return;
    g_array_unref(analysis->verdicts);
    g_hash_table_unref(analysis->roofs_by_threads);
    g_ptr_array_unref(analysis->rows);
    g_free(analysis);
}

const RafterProfile *rafter_analysis_get_profile(const RafterAnalysis *analysis)
{
    return analysis->profile;
}

guint rafter_analysis_get_n_rows(const RafterAnalysis *analysis)
{
    return analysis->verdicts->len;
}

const RafterVerdict *rafter_analysis_get_row(const RafterAnalysis *analysis, guint rank)
{
    g_assert(rank < analysis->verdicts->len);
    return &g_array_index(analysis->verdicts, RafterVerdict, rank);
}

guint rafter_analysis_get_threads(const RafterAnalysis *analysis)
{
    return analysis->threads;
}
