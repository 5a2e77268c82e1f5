/* The figures of a row, by the names that the JSON and the CSV report share. */
#pragma once

#include "model/analysis.h"

#define RAFTER_REPORT_MAX_FIGURES 32

typedef struct {
    const char *name;
    const char *level; /* Or NULL. The levels of one name follow each other. */
    RafterFigure figure;
} RafterReportFigure;

typedef struct {
    guint length;
    RafterReportFigure items[RAFTER_REPORT_MAX_FIGURES];
} RafterReportFigures;

/* These append unknown figures too, so that every row has the same names. */
void rafter_report_figures_add(RafterReportFigures *figures, const char *name, RafterFigure figure);
void rafter_report_figures_add_counts(RafterReportFigures *figures, const RafterCounts *counts);
void rafter_report_figures_add_row(RafterReportFigures *figures, const RafterVerdict *verdict);

/* "seconds", "bytes.L1" */
char *rafter_report_figure_path(const RafterReportFigure *figure);
