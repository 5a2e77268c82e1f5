#include "app/columns.h"

#include "chart/describe.h"
#include "model/row-text.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>

#define MOST_NAME_CHARACTERS 120
#define MOST_TOOLTIP_COLUMNS 600
#define MOST_METRICS 12

static char *name_text(const RafterVerdict *verdict)
{
    const RafterLoop *loop = verdict->loop;
    g_autofree char *name = rafter_text_printable(loop->function && loop->file ? loop->function : loop->name);
    return rafter_text_short_name(name, MOST_NAME_CHARACTERS);
}

static char *full_name(const RafterVerdict *verdict)
{
    g_autofree char *shown = name_text(verdict);
    if (!verdict->loop->inlined_into &&
        g_strcmp0(shown, verdict->loop->file ? verdict->loop->function : verdict->loop->name) == 0)
        return NULL;

    g_autofree char *name = rafter_text_printable(verdict->loop->name);
    g_autofree char *shorter = rafter_text_ellipsize(name, MOST_TOOLTIP_COLUMNS);
    if (!verdict->loop->inlined_into)
        return g_steal_pointer(&shorter);
    g_autofree char *host = rafter_text_printable(verdict->loop->inlined_into);
    g_autofree char *short_host = rafter_text_short_name(host, MOST_NAME_CHARACTERS);
    return g_strdup_printf(_("%s, inlined into %s"), shorter, short_host);
}

static char *place(const RafterLoop *loop, const char *file)
{
    g_autofree char *printable = rafter_text_printable(file);
    return loop->line > 0 ? g_strdup_printf("%s:%u", printable, loop->line) : g_steal_pointer(&printable);
}

static char *source_text(const RafterVerdict *verdict)
{
    const RafterLoop *loop = verdict->loop;
    if (!loop->file)
        return loop->module ? rafter_text_printable(loop->module) : NULL;
    g_autofree char *file = g_path_get_basename(loop->file);
    return place(loop, file);
}

static char *full_source(const RafterVerdict *verdict)
{
    return verdict->loop->file ? place(verdict->loop, verdict->loop->file) : NULL;
}

static void add_sentence(GString *text, const char *sentence)
{
    if (sentence)
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", sentence);
}

static char *note_text(const RafterVerdict *verdict)
{
    GString *note = g_string_new(NULL);
    const char *reason = verdict->not_plotted ? verdict->not_plotted : verdict->bound_unknown;
    add_sentence(note, reason ? _(reason) : NULL);
    add_sentence(note, verdict->above_roof ? _("Above its roof.") : NULL);
    add_sentence(note, verdict->few_samples && !verdict->not_plotted ? _("Its time rests on few samples.") : NULL);

    const GPtrArray *warnings = verdict->loop->warnings;
    for (guint i = 0; warnings && i < warnings->len; i++) {
        g_autofree char *warning = rafter_warning_describe(g_ptr_array_index(warnings, i));
        g_autofree char *printable = rafter_text_printable(warning);
        add_sentence(note, printable);
    }
    return g_string_free(note, note->len == 0);
}

static char *full_note(const RafterVerdict *verdict)
{
    g_autofree char *metrics = rafter_row_text_metrics(verdict->loop, MOST_METRICS);
    if (!metrics && !verdict->above_roof)
        return NULL;

    g_autofree char *short_note = note_text(verdict);
    g_autofree char *counts = metrics ? g_strdup_printf(_("Other counts: %s."), metrics) : NULL;
    g_autofree char *above = rafter_row_text_above_roof(verdict);
    GString *note = g_string_new(short_note);
    add_sentence(note, above);
    add_sentence(note, counts);
    return g_string_free(note, FALSE);
}

static char *precision_text(const RafterVerdict *verdict)
{
    return rafter_row_text_main_precision(verdict->loop);
}

static char *all_precisions(const RafterVerdict *verdict)
{
    return rafter_row_text_precisions(verdict->loop);
}

static gboolean has_several_calls(const RafterVerdict *verdict)
{
    return verdict->loop->calls.value > 1;
}

static gboolean is_kernel(const RafterVerdict *verdict)
{
    return verdict->loop->kind == RAFTER_LOOP_KIND_KERNEL;
}

static gboolean lacks_dot(const RafterVerdict *verdict)
{
    return verdict->not_plotted != NULL;
}

static RafterFigure calls_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->loop->calls;
}

static RafterFigure flops_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->loop->counts.flops;
}

static RafterFigure time_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->loop->counts.seconds;
}

static RafterFigure share_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->time_share;
}

static RafterFigure rate_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->flops_per_second;
}

static RafterFigure roof_fraction_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->roof_fraction;
}

static RafterFigure gain_of(RafterRow *row)
{
    return rafter_row_get_verdict(row)->seconds_saved;
}

static char *format_seconds(RafterFigure figure)
{
    return rafter_text_figure(figure, _("s"));
}

static char *format_count(RafterFigure figure)
{
    return rafter_text_figure(figure, "");
}

static char *format_bytes(RafterFigure figure)
{
    return rafter_text_figure(figure, _("B"));
}

const RafterColumn rafter_columns[RAFTER_N_COLUMNS] = {
    [RAFTER_COLUMN_NAME] = {N_("Name"), N_("A loop, or a function’s code outside its loops"), 14, 27, .text = name_text,
                            .more = full_name},
    [RAFTER_COLUMN_SOURCE] = {N_("Source"), N_("Its file and line; without debug information, its module"), 12, 17,
                              .text = source_text, .more = full_source},
    [RAFTER_COLUMN_TIME] = {N_("Time"), N_("Its own time, without inner loops and the functions it calls"), 7,
                            .figure = time_of, .format = format_seconds},
    [RAFTER_COLUMN_SHARE] = {N_("Share"), N_("Of the time of all rows"), 7, .figure = share_of,
                             .format = rafter_text_percent},
    [RAFTER_COLUMN_CALLS] = {N_("Calls"), N_("Its launches or calls, which its figures are sums over"), 5,
                             .figure = calls_of, .format = rafter_row_text_calls, .is_wanted = has_several_calls},
    [RAFTER_COLUMN_PRECISION] = {N_("Precision"), N_("Of most of its floating-point operations"), 11,
                                 .text = precision_text, .more = all_precisions, .is_wanted = is_kernel},
    [RAFTER_COLUMN_FLOPS] = {N_("FLOPs"), N_("Its floating-point operations"), 7, .figure = flops_of,
                             .format = format_count, .is_wanted = lacks_dot},
    [RAFTER_COLUMN_BYTES] = {N_("Bytes"),
                             N_("At the memory level of the chart’s dots; without dots, at one that most rows know"), 7,
                             .figure = rafter_row_get_bytes, .format = format_bytes, .is_wanted = lacks_dot},
    [RAFTER_COLUMN_RATE] = {N_("GFLOP/s"), N_("Billions of floating-point operations a second"), 7, .figure = rate_of,
                            .format = rafter_text_bare_rate},
    [RAFTER_COLUMN_INTENSITY] = {N_("Intensity"), N_("Floating-point operations a byte, as on the chart’s x axis"), 7,
                                 .figure = rafter_row_get_intensity, .format = rafter_text_bare_figure},
    [RAFTER_COLUMN_BOUND] = {N_("Bound"), N_("What limits it. “Mixed” means that a slower memory level could."), 14,
                             .text = rafter_describe_bound},
    /* xgettext:no-c-format */
    [RAFTER_COLUMN_ROOF] = {N_("% of Roof"), N_("Its performance over that of the roof straight above its dot"), 7,
                            .figure = roof_fraction_of, .format = rafter_text_percent},
    [RAFTER_COLUMN_GAIN] = {N_("Gain"), N_("The most time that reaching its roof could save"), 7, .figure = gain_of,
                            .format = format_seconds},
    [RAFTER_COLUMN_NOTE] = {N_("Note"), N_("Why it has no dot, or why its figures are in doubt"), 10, 32,
                            .text = note_text, .more = full_note},
};

char *rafter_column_text(const RafterColumn *column, RafterRow *row)
{
    if (column->text)
        return column->text(rafter_row_get_verdict(row));
    RafterFigure figure = column->figure(row);
    return rafter_figure_is_known(figure) ? column->format(figure) : NULL;
}

static gboolean fills(RafterRow *row, const RafterColumn *column)
{
    const RafterVerdict *verdict = rafter_row_get_verdict(row);
    if (column->is_wanted && !column->is_wanted(verdict))
        return FALSE;
    if (column->text) {
        g_autofree char *text = column->text(verdict);
        return text != NULL;
    }
    RafterFigure figure = column->figure(row);
    return column->is_wanted ? figure.value > 0 : rafter_figure_is_known(figure);
}

gboolean rafter_column_is_shown(const RafterColumn *column, const GPtrArray *rows, gboolean imported)
{
    if (!imported)
        return !column->is_wanted;
    for (guint i = 0; i < rows->len; i++) {
        if (fills(g_ptr_array_index(rows, i), column))
            return TRUE;
    }
    return FALSE;
}
