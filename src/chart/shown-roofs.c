#include "chart/shown-roofs.h"

#include <math.h>

/* A second top roof, or one for a slower mix of instructions, is shown if it concerns this much of the plotted time. */
#define LEAST_RELEVANT_SHARE 0.10
#define MOST_TOP_ROOFS 2

/* A file with no more compute roofs than this has picked them for its chart. */
#define FEW_COMPUTE_ROOFS 4
#define MOST_OTHER_LEVELS 4

typedef struct {
    const RafterRoof *roof;
    double as_top, as_own; /* The shares of the plotted time whose top roof, and whose own lower roof, this is. */
    gboolean shown;
} Candidate;

static gboolean is_drawable(const RafterRoof *roof)
{
    if (roof->kind == RAFTER_ROOF_COMPUTE && rafter_precision_is_integer(roof->precision))
        return FALSE;
    return rafter_figure_is_known(roof->value) && isfinite(roof->value.value) && roof->value.value > 0;
}

static gboolean is_same_roof(const RafterRoof *roof, const RafterRoof *other)
{
    return other && roof->kind == other->kind && g_strcmp0(roof->name, other->name) == 0;
}

/* Verdicts hold the roofs of their own thread counts, which have the same names. */
static void weigh(GArray *candidates, const GArray *dots)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->roof->kind == RAFTER_ROOF_COMPUTE)
            g_hash_table_insert(by_name, candidate->roof->name, candidate);
    }

    double plotted = 0;
    for (guint i = 0; i < dots->len; i++)
        plotted += g_array_index(dots, RafterDot, i).share;
    for (guint i = 0; plotted > 0 && i < dots->len; i++) {
        const RafterDot *dot = &g_array_index(dots, RafterDot, i);
        const RafterVerdict *verdict = dot->verdict;
        Candidate *top = verdict->top_roof ? g_hash_table_lookup(by_name, verdict->top_roof->name) : NULL;
        Candidate *own = verdict->own_roof ? g_hash_table_lookup(by_name, verdict->own_roof->name) : NULL;
        if (top)
            top->as_top += dot->share / plotted;
        if (own && own != top)
            own->as_own += dot->share / plotted;
    }
}

static int by_kind_and_height(gconstpointer a, gconstpointer b)
{
    const RafterRoof *first = ((const Candidate *)a)->roof, *second = ((const Candidate *)b)->roof;
    if (first->kind != second->kind)
        return first->kind == RAFTER_ROOF_MEMORY ? -1 : 1;
    return (first->value.value < second->value.value) - (first->value.value > second->value.value);
}

static GArray *candidates_new(const GPtrArray *roofs, const GArray *dots)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < roofs->len; i++) {
        Candidate candidate = {.roof = g_ptr_array_index(roofs, i)};
        if (is_drawable(candidate.roof))
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, by_kind_and_height);
    weigh(candidates, dots);
    return candidates;
}

/* Shows the hidden candidate that concerns the most time, if that is more than `least`. */
static const Candidate *show_heaviest(GArray *candidates, gboolean as_top, double least)
{
    Candidate *heaviest = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        double share = as_top ? candidate->as_top : candidate->as_own;
        if (!candidate->shown && share > least) {
            heaviest = candidate;
            least = share;
        }
    }
    if (heaviest)
        heaviest->shown = TRUE;
    return heaviest;
}

/* Shows the highest compute roof of this precision; of any, if it is unknown. */
static const RafterRoof *show_highest(GArray *candidates, RafterPrecision precision, gboolean matrix)
{
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->roof->kind == RAFTER_ROOF_COMPUTE && rafter_roof_is_matrix(candidate->roof) == matrix &&
            (precision == RAFTER_PRECISION_UNKNOWN || candidate->roof->precision == precision)) {
            candidate->shown = TRUE;
            return candidate->roof;
        }
    }
    return NULL;
}

static void show_all_if_few(GArray *candidates)
{
    guint first = candidates->len;
    while (first > 0 && g_array_index(candidates, Candidate, first - 1).roof->kind == RAFTER_ROOF_COMPUTE)
        first--;
    for (guint i = first; candidates->len - first <= FEW_COMPUTE_ROOFS && i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        candidate->shown |= candidate->roof->precision == RAFTER_PRECISION_UNKNOWN;
    }
}

/* A named dot needs a roof above it: its own top roof, or, if it beats that, one of the matrix units. */
static void show_roof_above(GArray *candidates, const RafterDot *dot)
{
    const RafterVerdict *verdict = dot->verdict;
    Candidate *lowest = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const RafterRoof *roof = candidate->roof;
        if (roof->kind != RAFTER_ROOF_COMPUTE || roof->value.value < verdict->flops_per_second.value)
            continue;
        if (candidate->shown)
            return;
        if (is_same_roof(roof, verdict->top_roof) ||
            (verdict->above_roof && !verdict->own_roof && rafter_roof_is_matrix(roof)))
            lowest = candidate;
    }
    if (lowest)
        lowest->shown = TRUE;
}

/* Where no dot says which matter. Returns the main roof. */
static const RafterRoof *show_usual_roofs(GArray *candidates)
{
    const RafterRoof *matrix = show_highest(candidates, RAFTER_PRECISION_FP16, TRUE);
    if (!matrix)
        matrix = show_highest(candidates, RAFTER_PRECISION_UNKNOWN, TRUE);

    const RafterRoof *fp32 = show_highest(candidates, RAFTER_PRECISION_FP32, FALSE);
    const RafterRoof *fp64 = show_highest(candidates, RAFTER_PRECISION_FP64, FALSE);
    if (fp64 || fp32)
        return fp64 ? fp64 : fp32;
    const RafterRoof *any = show_highest(candidates, RAFTER_PRECISION_UNKNOWN, FALSE);
    return any ? any : matrix;
}

/* Returns the main roof. */
static const RafterRoof *show_compute_roofs(GArray *candidates, const GArray *dots)
{
    const Candidate *heaviest = show_heaviest(candidates, TRUE, 0);
    const RafterRoof *main_roof = heaviest ? heaviest->roof : show_usual_roofs(candidates);
    for (guint i = 1; i < MOST_TOP_ROOFS; i++)
        show_heaviest(candidates, TRUE, LEAST_RELEVANT_SHARE);
    show_heaviest(candidates, FALSE, LEAST_RELEVANT_SHARE);
    show_all_if_few(candidates);
    for (guint i = 0; i < dots->len && g_array_index(dots, RafterDot, i).hot; i++)
        show_roof_above(candidates, &g_array_index(dots, RafterDot, i));
    return main_roof;
}

/* Only L1 bytes give the cache-aware roofline, in which the roof of every level of the hierarchy means something. */
static gboolean is_on_axis(RafterLevel level, const RafterRoofRequest *request)
{
    return request->dots->len == 0 || level == request->level ||
           (request->level == RAFTER_LEVEL_L1 && level <= RAFTER_LEVEL_DRAM);
}

/* The roofs straight above the dot: that of the level it is drawn with, and those of its arithmetic. */
static gboolean belongs_to_selection(const RafterRoof *roof, const RafterRoofRequest *request)
{
    const RafterVerdict *selected = request->selected;
    if (!selected)
        return FALSE;
    if (roof->kind == RAFTER_ROOF_MEMORY)
        return roof->level == request->level || g_strcmp0(selected->limit, rafter_level_name(roof->level)) == 0;
    return is_same_roof(roof, selected->top_roof) || is_same_roof(roof, selected->own_roof);
}

static void shown_roof_clear(gpointer data)
{
    rafter_roof_free(((RafterShownRoof *)data)->roof);
}

GArray *rafter_shown_roofs_new(const RafterMachine *machine, const RafterRoofRequest *request,
                               const RafterRoof **main_roof)
{
    g_autoptr(GPtrArray) all = rafter_machine_roofs_for_threads(machine, request->threads);
    g_autoptr(GArray) candidates = candidates_new(all, request->dots);
    const RafterRoof *main_candidate = show_compute_roofs(candidates, request->dots);
    if (request->selected && request->selected->top_roof && is_drawable(request->selected->top_roof))
        main_candidate = request->selected->top_roof;

    GArray *roofs = g_array_new(FALSE, FALSE, sizeof(RafterShownRoof));
    g_array_set_clear_func(roofs, shown_roof_clear);
    guint seen[RAFTER_N_LEVELS] = {0};
    *main_roof = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const RafterRoof *roof = candidate->roof;
        gboolean memory = roof->kind == RAFTER_ROOF_MEMORY;
        gboolean leads = !memory || seen[roof->level]++ < (roof->level == RAFTER_LEVEL_OTHER ? MOST_OTHER_LEVELS : 1);
        gboolean emphasised = leads && belongs_to_selection(roof, request);
        gboolean on_axis = leads && memory && is_on_axis(roof->level, request);
        if (!request->all && !candidate->shown && !emphasised && !on_axis)
            continue;

        RafterShownRoof shown = {rafter_roof_copy(roof), log10(roof->value.value), emphasised};
        g_array_append_val(roofs, shown);
        if (is_same_roof(roof, main_candidate))
            *main_roof = shown.roof;
    }
    return roofs;
}
