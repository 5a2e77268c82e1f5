/* The report for spreadsheets, by RFC 4180. An empty field is unknown. */
#include "cli/report.h"

#include "cli/report-figures.h"
#include "model/json-writer.h"
#include "model/text.h"

#include <math.h>
#include <string.h>

/* Each field ends with a comma, and the end of the record takes the last one back. */
static void end_record(GString *text)
{
    g_string_append(g_string_truncate(text, text->len - 1), "\r\n");
}

static void add_text(GString *text, const char *value)
{
    g_autofree char *printable = rafter_text_printable(value != NULL ? value : "");
    gboolean quoted = strpbrk(printable, ",;\"") != NULL;
    char first = printable[strspn(printable, " ")];

    if (quoted)
        g_string_append_c(text, '"');
    if (first != '\0' && strchr("=+-@", first) != NULL)
        g_string_append_c(text, '\''); /* Or a spreadsheet would run it as a formula. */
    for (const char *at = printable; *at != '\0'; at++) {
        if (*at == '"')
            g_string_append_c(text, '"');
        g_string_append_c(text, *at);
    }
    g_string_append(text, quoted ? "\"," : ",");
}

static void add_number(GString *text, double value, gboolean known)
{
    if (known && isfinite(value))
        rafter_json_append_number(text, value);
    g_string_append_c(text, ',');
}

static void add_word(GString *words, const char *word)
{
    g_string_append_printf(words, "%s%s", words->len > 0 ? " " : "", word);
}

/* "seconds=estimated bytes.L2=simulated" */
static void add_origins(GString *text, const RafterReportFigures *figures)
{
    g_autoptr(GString) origins = g_string_new(NULL);

    for (const RafterReportFigure *item = figures->items; item < figures->items + figures->length; item++) {
        if (rafter_figure_is_known(item->figure) && item->figure.origin != RAFTER_ORIGIN_MEASURED) {
            g_autofree char *path = rafter_report_figure_path(item);

            add_word(origins, path);
            g_string_append_printf(origins, "=%s", rafter_origin_name(item->figure.origin));
        }
    }
    add_text(text, origins->str);
}

static void add_warning_codes(GString *text, const RafterVerdict *verdict)
{
    const GPtrArray *warnings = verdict->loop->warnings;
    g_autoptr(GString) codes = g_string_new(NULL);

    for (guint i = 0; warnings != NULL && i < warnings->len; i++)
        add_word(codes, ((const RafterWarning *)g_ptr_array_index(warnings, i))->code);
    if (verdict->above_roof)
        add_word(codes, "above-roof");
    if (verdict->few_samples)
        add_word(codes, "few-samples");
    add_text(text, codes->str);
}

static void add_headings(GString *text, const RafterReportFigures *figures, gboolean late)
{
    for (const RafterReportFigure *item = figures->items; item < figures->items + figures->length; item++) {
        g_autofree char *path = rafter_report_figure_path(item);

        if (item->late == late)
            add_text(text, path);
    }
}

static void add_figures(GString *text, const RafterReportFigures *figures, gboolean late)
{
    for (const RafterReportFigure *item = figures->items; item < figures->items + figures->length; item++) {
        if (item->late == late)
            add_number(text, item->figure.value, rafter_figure_is_known(item->figure));
    }
}

static void write_row_header(GString *text)
{
    const RafterLoop loop = {0};
    RafterReportFigures figures = {0};

    rafter_report_figures_add_row(&figures, &(RafterVerdict){.loop = &loop});
    rafter_report_figures_add_precisions(&figures, &loop);
    g_string_append(text, "name,kind,function,file,line,module,threads,");
    add_headings(text, &figures, FALSE);
    g_string_append(text, "seconds_spread,bound,limit,not_plotted,origins,warnings,id,parent_id,");
    add_headings(text, &figures, TRUE);
    end_record(text);
}

static void write_row(GString *text, const RafterVerdict *verdict)
{
    const RafterLoop *loop = verdict->loop;
    RafterReportFigures figures = {0};

    add_text(text, loop->name);
    add_text(text, rafter_loop_kind_name(loop->kind));
    add_text(text, loop->function);
    add_text(text, loop->file);
    add_number(text, loop->line, loop->line > 0);
    add_text(text, loop->module);
    add_number(text, loop->threads, loop->threads > 0);
    rafter_report_figures_add_row(&figures, verdict);
    add_figures(text, &figures, FALSE);
    add_number(text, loop->counts.seconds.spread, loop->counts.seconds.spread > 0);
    add_text(text, rafter_bound_name(verdict->bound));
    add_text(text, verdict->limit);
    add_text(text, verdict->not_plotted);
    add_origins(text, &figures);
    add_warning_codes(text, verdict);
    add_text(text, loop->id);
    add_text(text, loop->parent_id);
    rafter_report_figures_add_precisions(&figures, loop);
    add_figures(text, &figures, TRUE);
    end_record(text);
}

static void write_roofs(GString *text, const GPtrArray *roofs)
{
    g_string_append(
        text, "name,kind,precision,operation,lanes,level,threads,value,spread,origin,packages,omits_write_allocate,");
    end_record(text);
    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        add_text(text, roof->name);
        add_text(text, rafter_roof_kind_name(roof->kind));
        add_text(text, rafter_precision_name(roof->precision));
        add_text(text, rafter_operation_name(roof->operation));
        add_number(text, roof->lanes, roof->lanes > 0);
        add_text(text, roof->kind == RAFTER_ROOF_MEMORY ? rafter_level_name(roof->level) : NULL);
        add_number(text, roof->threads, roof->threads > 0);
        add_number(text, roof->value.value, rafter_figure_is_known(roof->value));
        add_number(text, roof->value.spread, roof->value.spread > 0);
        add_text(text, rafter_origin_name(roof->value.origin));
        add_number(text, roof->packages, roof->packages > 0);
        add_text(text, roof->omits_write_allocate ? "true" : NULL);
        end_record(text);
    }
}

void rafter_report_csv(const RafterReport *report, GString *text)
{
    const RafterProfile *profile = rafter_analysis_get_profile(report->analysis);

    if (!rafter_profile_has_program(profile)) {
        write_roofs(text, profile->machine->roofs);
        return;
    }
    write_row_header(text);
    for (guint rank = 0; rank < rafter_analysis_get_n_rows(report->analysis); rank++)
        write_row(text, rafter_analysis_get_row(report->analysis, rank));
}
