#include "model/report-csv.h"

#include "model/csv-writer.h"
#include "model/report-figures.h"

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
    rafter_csv_add_text(text, origins->str);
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
    rafter_csv_add_text(text, codes->str);
}

static void add_headings(GString *text, const RafterReportFigures *figures, gboolean late)
{
    for (const RafterReportFigure *item = figures->items; item < figures->items + figures->length; item++) {
        g_autofree char *path = rafter_report_figure_path(item);

        if (item->late == late)
            rafter_csv_add_text(text, path);
    }
}

static void add_figures(GString *text, const RafterReportFigures *figures, gboolean late)
{
    for (const RafterReportFigure *item = figures->items; item < figures->items + figures->length; item++) {
        if (item->late == late)
            rafter_csv_add_number(text, item->figure.value, rafter_figure_is_known(item->figure));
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
    rafter_csv_end_record(text);
}

static void write_row(GString *text, const RafterVerdict *verdict)
{
    const RafterLoop *loop = verdict->loop;
    RafterReportFigures figures = {0};

    rafter_csv_add_text(text, loop->name);
    rafter_csv_add_text(text, rafter_loop_kind_name(loop->kind));
    rafter_csv_add_text(text, loop->function);
    rafter_csv_add_text(text, loop->file);
    rafter_csv_add_number(text, loop->line, loop->line > 0);
    rafter_csv_add_text(text, loop->module);
    rafter_csv_add_number(text, loop->threads, loop->threads > 0);
    rafter_report_figures_add_row(&figures, verdict);
    add_figures(text, &figures, FALSE);
    rafter_csv_add_number(text, loop->counts.seconds.spread, loop->counts.seconds.spread > 0);
    rafter_csv_add_text(text, rafter_bound_name(verdict->bound));
    rafter_csv_add_text(text, verdict->limit);
    rafter_csv_add_text(text, verdict->not_plotted);
    add_origins(text, &figures);
    add_warning_codes(text, verdict);
    rafter_csv_add_text(text, loop->id);
    rafter_csv_add_text(text, loop->parent_id);
    rafter_report_figures_add_precisions(&figures, loop);
    add_figures(text, &figures, TRUE);
    rafter_csv_end_record(text);
}

static void write_roofs(GString *text, const GPtrArray *roofs)
{
    g_string_append(
        text, "name,kind,precision,operation,lanes,level,threads,value,spread,origin,packages,omits_write_allocate,");
    rafter_csv_end_record(text);
    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        rafter_csv_add_text(text, roof->name);
        rafter_csv_add_text(text, rafter_roof_kind_name(roof->kind));
        rafter_csv_add_text(text, rafter_precision_name(roof->precision));
        rafter_csv_add_text(text, rafter_operation_name(roof->operation));
        rafter_csv_add_number(text, roof->lanes, roof->lanes > 0);
        rafter_csv_add_text(text, roof->kind == RAFTER_ROOF_MEMORY ? rafter_level_name(roof->level) : NULL);
        rafter_csv_add_number(text, roof->threads, roof->threads > 0);
        rafter_csv_add_number(text, roof->value.value, rafter_figure_is_known(roof->value));
        rafter_csv_add_number(text, roof->value.spread, roof->value.spread > 0);
        rafter_csv_add_text(text, rafter_origin_name(roof->value.origin));
        rafter_csv_add_number(text, roof->packages, roof->packages > 0);
        rafter_csv_add_text(text, roof->omits_write_allocate ? "true" : NULL);
        rafter_csv_end_record(text);
    }
}

void rafter_report_csv(const RafterAnalysis *analysis, GString *text)
{
    const RafterProfile *profile = rafter_analysis_get_profile(analysis);

    if (!rafter_profile_has_program(profile)) {
        write_roofs(text, profile->machine->roofs);
        return;
    }
    write_row_header(text);
    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++)
        write_row(text, rafter_analysis_get_row(analysis, rank));
}
