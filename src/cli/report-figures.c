#include "cli/report-figures.h"

void rafter_report_figures_add(RafterReportFigures *figures, const char *name, RafterFigure figure)
{
    g_assert(figures->length < RAFTER_REPORT_MAX_FIGURES);
    figures->items[figures->length++] = (RafterReportFigure){.name = name, .figure = figure};
}

static void add_levels(RafterReportFigures *figures, const char *name, const RafterFigure by_level[RAFTER_N_LEVELS])
{
    for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++) {
        rafter_report_figures_add(figures, name, by_level[level]);
        figures->items[figures->length - 1].level = rafter_level_name(level);
    }
}

void rafter_report_figures_add_counts(RafterReportFigures *figures, const RafterCounts *counts)
{
    rafter_report_figures_add(figures, "seconds", counts->seconds);
    rafter_report_figures_add(figures, "cpu_seconds", counts->cpu_seconds);
    rafter_report_figures_add(figures, "samples", counts->samples);
    rafter_report_figures_add(figures, "instructions", counts->instructions);
    rafter_report_figures_add(figures, "flops", counts->flops);
    rafter_report_figures_add(figures, "intops", counts->intops);
    rafter_report_figures_add(figures, "other_floating_point", counts->other_floating_point);
    add_levels(figures, "bytes", counts->bytes);
    add_levels(figures, "bytes_written", counts->bytes_written);
}

void rafter_report_figures_add_row(RafterReportFigures *figures, const RafterVerdict *verdict)
{
    rafter_report_figures_add_counts(figures, &verdict->loop->counts);
    rafter_report_figures_add(figures, "entries", verdict->loop->entries);
    rafter_report_figures_add(figures, "iterations", verdict->loop->iterations);
    rafter_report_figures_add(figures, "trip_count", verdict->trip_count);
    rafter_report_figures_add(figures, "time_share", verdict->time_share);
    rafter_report_figures_add(figures, "flops_per_second", verdict->flops_per_second);
    add_levels(figures, "intensity", verdict->intensity);
    rafter_report_figures_add(figures, "roof_fraction", verdict->roof_fraction);
    rafter_report_figures_add(figures, "seconds_saved", verdict->seconds_saved);
}

char *rafter_report_figure_path(const RafterReportFigure *figure)
{
    return g_strjoin(".", figure->name, figure->level, NULL);
}
