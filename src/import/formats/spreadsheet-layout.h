/* Where somebody's own table starts, and which of its columns hold what. */
#pragma once

#include "import/formats/spreadsheet-headings.h"
#include "import/table.h"

/* Where a table names no level, its figures are kept here until the level is known. */
#define NO_LEVEL RAFTER_LEVEL_OTHER

typedef struct {
    int number; /* From 1; 0 if the table has none. */
    double scale;
    RafterPrecision precision;
} RafterSheetColumn;

typedef struct {
    RafterSheetColumn columns[RAFTER_N_HEADINGS][RAFTER_N_LEVELS]; /* Those of no level are at NO_LEVEL. */
    gboolean has[RAFTER_N_HEADINGS];
    int repeated, repeats; /* The numbers of two columns that mean the same, or 0. */
    int first_other;       /* The number of the first column with an unknown heading, or 0. */
    int last_figure;       /* The number of the last column with a figure. */
    guint name_preference;
} RafterSheetLayout;

typedef struct {
    const char *start; /* NULL if there is none. */
    char separator;
    RafterSlice passed_over; /* A lesser header above it, if any. */
} RafterSheetHeader;

/* The line that looks most like a header, the first of equals. */
RafterSheetHeader rafter_sheet_find_header(RafterSlice text);

/* With the current row as the header. */
RafterSheetLayout rafter_sheet_lay_out(const RafterTable *table);

void rafter_sheet_add_column(RafterSheetLayout *layout, RafterHeading heading, int number);
