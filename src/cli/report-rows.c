#include "cli/report-rows.h"

#include "cli/report-layout.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* The longest rows are listed: at least so many, and more while they hold this share of the time. */
#define LEAST_ROWS 10
#define MOST_ROWS 30
#define LEAST_SHARE 0.01

#define NOTE_INDENT 4
#define FULL_NAME_WIDTH 270

#define ROW(rows, index) ((const RafterVerdict *)g_ptr_array_index(rows, index))

typedef struct {
    RafterTable *table;
    GPtrArray *notes;
    GHashTable *note_numbers;
    GHashTable *ambiguous_names; /* Short names that stand for several full ones, as a template's instances do. */
    RafterLevel level;           /* Whose bytes the intensity uses. */
    gboolean shows_threads;
    gboolean has_few_samples, has_estimates, has_verdicts, has_mixed, has_trips;
} Listing;

static int compare_weights(gconstpointer first_element, gconstpointer second_element)
{
    const RafterCounts *first = &(*(const RafterVerdict *const *)first_element)->loop->counts;
    const RafterCounts *second = &(*(const RafterVerdict *const *)second_element)->loop->counts;

    if (first->seconds.value != second->seconds.value)
        return first->seconds.value > second->seconds.value ? -1 : 1;
    return (first->flops.value < second->flops.value) - (first->flops.value > second->flops.value);
}

static GPtrArray *list_rows(const RafterAnalysis *analysis)
{
    GPtrArray *rows = g_ptr_array_sized_new(rafter_analysis_get_n_rows(analysis));

    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++)
        g_ptr_array_add(rows, (gpointer)rafter_analysis_get_row(analysis, rank));
    return rows;
}

static gboolean has_weight(const RafterVerdict *row)
{
    return row->loop->counts.seconds.value > 0 || row->loop->counts.flops.value > 0;
}

GPtrArray *rafter_report_choose_rows(const RafterReport *report)
{
    if (report->all)
        return list_rows(report->analysis);

    g_autoptr(GPtrArray) heaviest = list_rows(report->analysis);
    g_ptr_array_sort(heaviest, compare_weights);
    guint count = 0;
    while (count < MIN(heaviest->len, LEAST_ROWS) && has_weight(ROW(heaviest, count)))
        count++;
    while (count < MIN(heaviest->len, MOST_ROWS) && ROW(heaviest, count)->time_share.value >= LEAST_SHARE)
        count++;
    g_ptr_array_set_size(heaviest, (int)count);

    GPtrArray *chosen = g_ptr_array_new();
    for (guint rank = 0; chosen->len < count; rank++) {
        const RafterVerdict *row = rafter_analysis_get_row(report->analysis, rank);

        if (g_ptr_array_find(heaviest, row, NULL))
            g_ptr_array_add(chosen, (gpointer)row);
    }
    return chosen;
}

static RafterLevel choose_level(const GPtrArray *rows)
{
    for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++) {
        for (guint i = 0; i < rows->len; i++) {
            if (rafter_figure_is_known(ROW(rows, i)->intensity[level]))
                return level;
        }
    }
    return RAFTER_LEVEL_L1;
}

static gboolean has_threaded_row(const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        if (ROW(rows, i)->loop->threads > 1)
            return TRUE;
    }
    return FALSE;
}

/* Functions of one name differ in their file or module. One without a symbol is named "module+0x1a0" already. */
static char *format_name(const RafterLoop *loop)
{
    const char *place = loop->file != NULL ? loop->file : loop->module;
    if (place == NULL || g_strcmp0(loop->name, loop->function) != 0)
        return rafter_text_short_name(loop->name, RAFTER_REPORT_WIDTH);

    g_autofree char *base_name = g_path_get_basename(place);
    gboolean has_place = g_str_has_prefix(loop->name, base_name) && loop->name[strlen(base_name)] == '+';
    g_autofree char *name = has_place ? g_strdup(loop->name) : g_strdup_printf("%s (%s)", loop->name, base_name);
    return rafter_text_short_name(name, RAFTER_REPORT_WIDTH);
}

static GHashTable *find_ambiguous_names(const GPtrArray *rows)
{
    g_autoptr(GHashTable) full_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *ambiguous = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < rows->len; i++) {
        const RafterLoop *loop = ROW(rows, i)->loop;
        char *name = format_name(loop);
        const char *other = g_hash_table_lookup(full_names, name);

        if (other != NULL && !g_str_equal(other, loop->name))
            g_hash_table_add(ambiguous, g_strdup(name));
        g_hash_table_insert(full_names, name, loop->name);
    }
    return ambiguous;
}

/* Takes the note, and appends its number to a row's. */
static void refer_to_note(Listing *listing, GString *numbers, char *note)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(listing->note_numbers, note));

    if (number == 0) {
        g_ptr_array_add(listing->notes, note);
        number = listing->notes->len;
        g_hash_table_insert(listing->note_numbers, note, GUINT_TO_POINTER(number));
    } else {
        g_free(note);
    }
    g_string_append_printf(numbers, "%s%u", numbers->len > 0 ? "," : "", number);
}

static char *collect_notes(Listing *listing, const RafterVerdict *row)
{
    const GPtrArray *warnings = row->loop->warnings;
    GString *numbers = g_string_new(NULL);
    g_autofree char *name = format_name(row->loop);

    if (g_hash_table_contains(listing->ambiguous_names, name)) {
        g_autofree char *full_name = rafter_text_printable(row->loop->name);

        refer_to_note(listing, numbers, rafter_text_ellipsize(full_name, FULL_NAME_WIDTH));
    }
    if (row->not_plotted != NULL)
        refer_to_note(listing, numbers, g_strdup_printf(_("Not on the chart. %s"), _(row->not_plotted)));
    else if (row->bound_unknown != NULL)
        refer_to_note(listing, numbers, g_strdup_printf(_("The bound is unknown. %s"), _(row->bound_unknown)));
    if (row->above_roof)
        refer_to_note(listing, numbers,
                      g_strdup(_("It lies above its roof. The roofs may be of another machine, or were measured "
                                 "while this one was busy; “rafter probe” measures them again.")));
    for (guint i = 0; warnings != NULL && i < warnings->len; i++)
        refer_to_note(listing, numbers, rafter_warning_describe(g_ptr_array_index(warnings, i)));
    return g_string_free(numbers, FALSE);
}

static char *format_trips(RafterFigure trips)
{
    if (!rafter_figure_is_known(trips))
        return g_strdup("");
    if (trips.value >= 1e4 || trips.origin == RAFTER_ORIGIN_ESTIMATED ||
        (trips.value < 100 && fmod(trips.value, 1) > 0))
        return rafter_text_bare_figure(trips);
    return g_strdup_printf("%.0f", trips.value);
}

static char *format_time(RafterFigure seconds, gboolean few_samples)
{
    g_autofree char *time = rafter_text_figure(seconds, "s");

    return g_strconcat(few_samples ? "?" : "", time, NULL);
}

static char *format_bound(const RafterVerdict *row)
{
    if (row->bound == RAFTER_BOUND_UNKNOWN)
        return rafter_text_figure((RafterFigure){0}, "");
    if (row->bound == RAFTER_BOUND_MEMORY)
        return g_strdup(row->limit);
    return g_strdup(_(rafter_bound_name(row->bound)));
}

static void note_what_needs_explaining(Listing *listing, const RafterVerdict *row)
{
    const RafterFigure shown[] = {row->loop->counts.seconds,      row->time_share, row->flops_per_second,
                                  row->intensity[listing->level], row->trip_count, row->seconds_saved};

    for (gsize i = 0; i < G_N_ELEMENTS(shown); i++)
        listing->has_estimates |= shown[i].origin == RAFTER_ORIGIN_ESTIMATED;
    listing->has_few_samples |= row->few_samples;
    listing->has_verdicts |= row->bound != RAFTER_BOUND_UNKNOWN;
    listing->has_mixed |= row->bound == RAFTER_BOUND_MIXED;
    listing->has_trips |= rafter_figure_is_known(row->trip_count);
}

static void add_headings(const Listing *listing, RafterGrouping grouping)
{
    const char *name = grouping == RAFTER_BY_FUNCTION ? _("Function") : _("Loop");
    /* Translators: the headings share 100 columns with the names. "Thr" is short for threads. */
    const char *const headings[] = {name,       _("Time"),  "%",        _("Thr"),  "GFLOP/s", "FLOP/B",
                                    _("Trips"), _("Bound"), _("Roof%"), _("Gain"), _("Note")};

    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        rafter_table_add(listing->table, headings[i]);
}

static void add_row(Listing *listing, const RafterVerdict *row)
{
    RafterTable *table = listing->table;
    guint threads = listing->shows_threads ? row->loop->threads : 0;

    rafter_table_take(table, format_name(row->loop));
    rafter_table_take(table, format_time(row->loop->counts.seconds, row->few_samples));
    rafter_table_take(table, rafter_text_bare_percent(row->time_share));
    rafter_table_take(table, threads > 0 ? g_strdup_printf("%u", threads) : g_strdup(""));
    rafter_table_take(table, rafter_text_bare_figure(rafter_figure_scale(row->flops_per_second, 1e-9)));
    rafter_table_take(table, rafter_text_bare_figure(row->intensity[listing->level]));
    rafter_table_take(table, format_trips(row->trip_count));
    rafter_table_take(table, format_bound(row));
    rafter_table_take(table, rafter_text_bare_percent(row->roof_fraction));
    rafter_table_take(table, rafter_text_figure(row->seconds_saved, "s"));
    rafter_table_take(table, collect_notes(listing, row));
    note_what_needs_explaining(listing, row);
}

static void add_sum(RafterTable *table, const char *name, RafterFigure seconds, RafterFigure total_seconds)
{
    rafter_table_add(table, name);
    rafter_table_take(table, rafter_text_figure(seconds, "s"));
    rafter_table_take(table, rafter_text_bare_percent(rafter_figure_divide(seconds, total_seconds)));
    rafter_table_end_row(table);
}

static void add_sums(RafterTable *table, const RafterAnalysis *analysis, const GPtrArray *rows)
{
    RafterFigure total = rafter_profile_total(rafter_analysis_get_profile(analysis)).seconds;
    RafterFigure rest = {0};
    guint listed = 0;

    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++) {
        const RafterVerdict *row = rafter_analysis_get_row(analysis, rank);

        if (listed < rows->len && ROW(rows, listed) == row)
            listed++;
        else
            rafter_figure_accumulate(&rest, row->loop->counts.seconds);
    }

    guint others = rafter_analysis_get_n_rows(analysis) - listed;
    if (others > 0) {
        g_autofree char *name = g_strdup_printf(ngettext("%u more (--all)", "%u more (--all)", others), others);

        add_sum(table, name, rest, total);
    }
    add_sum(table, _("Total"), total, total);
}

static void print_notes(const Listing *listing, GString *text)
{
    for (guint i = 0; i < listing->notes->len; i++) {
        g_autofree char *label = g_strdup_printf("%u", i + 1);

        rafter_report_paragraph(text, label, NOTE_INDENT, g_ptr_array_index(listing->notes, i));
    }
    if (listing->has_few_samples) {
        g_autofree char *note = g_strdup_printf(
            _("Fewer than %d samples: the time, and all that follows from it, is rough."), RAFTER_FEW_SAMPLES);

        rafter_report_paragraph(text, "?", NOTE_INDENT, note);
    }
    if (listing->has_estimates)
        rafter_report_paragraph(text, "~", NOTE_INDENT, _("An estimate."));
}

static void print_legend(const Listing *listing, GString *text)
{
    g_autoptr(GString) legend = g_string_new(NULL);

    g_string_printf(legend, _("Figures leave out inner loops and callees. FLOP/B uses the bytes at %s."),
                    rafter_level_name(listing->level));
    if (listing->shows_threads)
        g_string_append_printf(legend, " %s", _("Thr is how many threads ran a row at once."));
    if (listing->has_trips && rafter_table_is_crowded(listing->table))
        g_string_append_printf(legend, " %s", _("For trip counts and full names, add “--format csv”."));
    else if (listing->has_trips)
        g_string_append_printf(legend, " %s", _("Trips are iterations of the machine code for each entry."));
    if (listing->has_verdicts) /* xgettext:no-c-format */
        g_string_append_printf(legend, " %s",
                               _("Roof% is how much of its roof a row reaches, and Gain the most that reaching it "
                                 "could save."));
    if (listing->has_mixed)
        g_string_append_printf(legend, " %s", _("“Mixed” means that a slower memory level could be the limit."));
    rafter_report_paragraph(text, "", 0, legend->str);
}

void rafter_report_rows(const RafterReport *report, const GPtrArray *rows, GString *text)
{
    g_autoptr(RafterTable) table = rafter_grid_new("nrrrrrolrrl");
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) note_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) ambiguous_names = find_ambiguous_names(rows);
    Listing listing = {
        .table = table,
        .notes = notes,
        .note_numbers = note_numbers,
        .ambiguous_names = ambiguous_names,
        .level = choose_level(rows),
        .shows_threads = has_threaded_row(rows),
    };

    add_headings(&listing, report->grouping);
    for (guint i = 0; i < rows->len; i++)
        add_row(&listing, ROW(rows, i));
    add_sums(table, report->analysis, rows);
    rafter_table_print(table, g_string_append_c(text, '\n'));

    g_string_append_c(text, '\n');
    print_notes(&listing, text);
    print_legend(&listing, text);
}
