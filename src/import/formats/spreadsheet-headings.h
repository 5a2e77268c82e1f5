/* What the headings of somebody's own table mean. */
#pragma once

#include "import/slice.h"
#include "model/units.h"

typedef enum {
    RAFTER_HEADING_OTHER,
    RAFTER_HEADING_NAME,
    RAFTER_HEADING_THREADS,
    RAFTER_HEADING_PRECISION,
    RAFTER_HEADING_LEVEL,

    /* Figures */
    RAFTER_HEADING_SECONDS,
    RAFTER_HEADING_FLOPS,
    RAFTER_HEADING_RATE,
    RAFTER_HEADING_FLOPS_OR_RATE, /* "GFLOPs" */

    /* Figures of a memory level */
    RAFTER_HEADING_INTENSITY,
    RAFTER_HEADING_BANDWIDTH,
    RAFTER_HEADING_BYTES,
    RAFTER_HEADING_BYTES_READ,
    RAFTER_HEADING_BYTES_WRITTEN,
    RAFTER_N_HEADINGS,
} RafterHeadingKind;

typedef struct {
    RafterHeadingKind kind;
    double scale;              /* To seconds, operations or bytes; 0 if the heading names no unit. */
    RafterLevel level;         /* RAFTER_LEVEL_OTHER if it names none. */
    RafterPrecision precision; /* "FP32 GFLOP/s" */
    gboolean is_second_choice; /* "mean GFLOP/s", "latency": it counts where no other column has the figure. */
    guint preference;          /* Among the columns that could name the rows: the lowest wins. */
} RafterHeading;

RafterHeading rafter_heading_parse(RafterSlice text);

/* What a cell in a row of units, such as "(ms)" or "G", multiplies by in a column of this kind; or 0. */
double rafter_heading_scale_of_unit_cell(RafterHeadingKind kind, RafterSlice cell);

/* Of "FP64", "double", "dp" and the like; unknown for other words. */
RafterPrecision rafter_heading_precision(RafterSlice word);

/* What a unit beside a number multiplies by, in a column of this kind; 0 if it is none of that kind. */
double rafter_heading_scale_of_unit(RafterHeadingKind kind, RafterSlice unit);
