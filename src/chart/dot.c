#include "chart/dot.h"

#include "model/text.h"

#include <math.h>

#define FITTED_SHARE 0.95
#define MOST_HOT_DOTS 12
#define LEAST_HOT_SHARE 0.01 /* Of the plotted time. */
#define LESSER_FRACTION 0.25
#define LEAST_UNCERTAIN_SPREAD 0.05
#define MOST_FUNCTION_CHARACTERS 28
#define MOST_NAME_CHARACTERS 38

/* Of FLOPs a byte. An interpreter's main loop does a handful of FLOPs in all its time, and would stretch both axes. */
#define INCIDENTAL_DECADES (-4)

/* In decades of FLOPs a byte and FLOPs a second. */
static const RafterRect plausible = {-12, -3, 12, 21};

static gboolean fits_log_axis(RafterFigure figure)
{
    return rafter_figure_is_known(figure) && isfinite(figure.value) && figure.value > 0;
}

static gboolean has_dot(const RafterVerdict *verdict, RafterLevel level)
{
    return !verdict->not_plotted && fits_log_axis(verdict->flops_per_second) &&
           fits_log_axis(verdict->intensity[level]);
}

RafterLevel rafter_dots_choose_level(const RafterAnalysis *analysis)
{
    RafterLevel best = RAFTER_LEVEL_L1;
    guint most = 0;
    for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++) {
        guint count = 0;
        for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++)
            count += has_dot(rafter_analysis_get_row(analysis, rank), level);
        if (count > most) {
            most = count;
            best = level;
        }
    }
    return best;
}

/* A spread may exceed its value, and a logarithmic axis has no zero, so the bar spans the same factor both ways. */
static double error_decades(RafterFigure figure)
{
    double relative = figure.spread / figure.value;
    return isfinite(relative) && relative >= LEAST_UNCERTAIN_SPREAD ? log10(1 + relative) : 0;
}

static int heaviest_first(gconstpointer a, gconstpointer b)
{
    const RafterDot *first = a, *second = b;
    return (first->share < second->share) - (first->share > second->share);
}

static void mark_heavy_dots(GArray *dots)
{
    double plotted = 0, before = 0;
    for (guint i = 0; i < dots->len; i++)
        plotted += g_array_index(dots, RafterDot, i).share;

    for (guint i = 0; i < dots->len; i++) {
        RafterDot *dot = &g_array_index(dots, RafterDot, i);
        gboolean incidental = dot->decades.x < INCIDENTAL_DECADES && dot->share < plotted / 2;
        dot->fitted = plotted == 0 || (before < FITTED_SHARE * plotted && !incidental);
        dot->hot = i < MOST_HOT_DOTS && (dot->fitted || dot->share >= LEAST_HOT_SHARE * plotted);
        before += dot->share;
    }
}

static void mark_namesakes(GArray *dots)
{
    g_autoptr(GHashTable) by_function = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < dots->len; i++) {
        RafterDot *dot = &g_array_index(dots, RafterDot, i);
        if (!dot->verdict->loop->function)
            continue;
        char *function = rafter_text_short_name(dot->verdict->loop->function, MOST_FUNCTION_CHARACTERS);
        RafterDot *heaviest = g_hash_table_lookup(by_function, function);
        g_hash_table_insert(by_function, function, heaviest ? heaviest : dot);
        if (!heaviest)
            continue;
        dot->namesake = heaviest->namesake = TRUE;
        dot->lesser = dot->verdict->loop->line == 0 && dot->share < LESSER_FRACTION * heaviest->share;
    }
}

GArray *rafter_dots_new(const RafterAnalysis *analysis, RafterLevel level)
{
    GArray *dots = g_array_new(FALSE, FALSE, sizeof(RafterDot));
    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++) {
        const RafterVerdict *verdict = rafter_analysis_get_row(analysis, rank);
        if (!has_dot(verdict, level))
            continue;
        RafterDot dot = {
            .verdict = verdict,
            .decades = {log10(verdict->intensity[level].value), log10(verdict->flops_per_second.value)},
            .error = {error_decades(verdict->intensity[level]), error_decades(verdict->flops_per_second)},
            .share = fits_log_axis(verdict->time_share) ? verdict->time_share.value : 0,
        };
        dot.absurd = !rafter_rect_contains(plausible, dot.decades);
        g_array_append_val(dots, dot);
    }
    g_array_sort(dots, heaviest_first);
    mark_heavy_dots(dots);
    mark_namesakes(dots);
    return dots;
}

RafterWeight rafter_weight_of_share(double share)
{
    if (share >= RAFTER_HEAVY_SHARE)
        return RAFTER_WEIGHT_HEAVY;
    return share >= RAFTER_MEDIUM_SHARE ? RAFTER_WEIGHT_MEDIUM : RAFTER_WEIGHT_LIGHT;
}

double rafter_radius_of_share(double share)
{
    return 2.75 + 9.25 * sqrt(CLAMP(share, 0, 1));
}

/* A folder begins a word and ends with a slash. "operator/" and "operator/=" are not followed by a file's name. */
static char *without_folders(const char *name)
{
    g_autoptr(GRegex) folder = g_regex_new("(?<=^|[ (\\[])(?!\\S*operator)(?:[/~.][^()]*|[^ ()]+)/(?=\\w)", 0, 0, NULL);
    char *stripped = g_regex_replace_literal(folder, name, -1, 0, "", 0, NULL);
    return stripped ? stripped : g_strdup(name);
}

static char *shortened(const char *name, guint most_characters)
{
    g_autofree char *printable = rafter_text_printable(name);
    g_autofree char *stripped = strchr(printable, '/') ? without_folders(printable) : g_strdup(printable);
    return rafter_text_short_name(stripped, most_characters);
}

char *rafter_dot_name(const RafterDot *dot)
{
    const RafterLoop *loop = dot->verdict->loop;
    if (!loop->function || (dot->namesake && loop->line == 0))
        return shortened(loop->name, MOST_NAME_CHARACTERS);
    g_autofree char *function = shortened(loop->function, MOST_FUNCTION_CHARACTERS);
    return dot->namesake ? g_strdup_printf("%s:%u", function, loop->line) : g_steal_pointer(&function);
}
