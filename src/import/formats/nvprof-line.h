/* One line of nvprof's output as cells, whether it is CSV or text. Lines are taken singly because tables, nvprof's
 * notes and the program's own output mingle in one file. */
#pragma once

#include "import/table.h"

typedef enum {
    NVPROF_NO_TABLE,
    NVPROF_METRICS,  /* A row for each metric or event of a kernel. */
    NVPROF_LAUNCHES, /* A row for each launch, and a column for each metric. */
    NVPROF_SUMMARY,
    NVPROF_TRACE,
} RafterNvprofTableKind;

typedef struct {
    RafterNvprofTableKind kind;
    char separator; /* 0 for text. */
    int n_columns;

    /* Columns, or -1. */
    int key; /* Holds a number in every row. */
    int name, device, calls, type, percent, grid, metric, least, total;
    int value; /* The average of a metric, or the time. */
} RafterNvprofHeader;

/* Starts out zeroed, and can be used for line after line. */
typedef struct {
    RafterSlice text;
    RafterTable *table;
    GArray *cells; /* RafterSlice */
} RafterNvprofLine;

void rafter_nvprof_line_clear(RafterNvprofLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RafterNvprofLine, rafter_nvprof_line_clear)

/* Empty for -1 and beyond the line's end. */
RafterSlice rafter_nvprof_cell(const RafterNvprofLine *line, int column);

/* Whether the text starts with "==1234==". `note` gets the rest. */
gboolean rafter_nvprof_read_note(RafterSlice text, RafterSlice *note);

/* Whether the text is the header of one of the tables. */
gboolean rafter_nvprof_read_header(RafterNvprofLine *line, RafterSlice text, RafterNvprofHeader *header);

typedef enum {
    NVPROF_NO_ROW,
    NVPROF_ROW,
    NVPROF_DAMAGED_ROW,
} RafterNvprofRowKind;

RafterNvprofRowKind rafter_nvprof_read_row(RafterNvprofLine *line, RafterSlice text, const RafterNvprofHeader *header);
