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
    double scale;      /* To seconds, operations or bytes; 0 if the heading names no unit. */
    RafterLevel level; /* RAFTER_LEVEL_OTHER if it names none. */
    guint preference;  /* Among the columns that could name the rows: the lowest wins. */
} RafterHeading;

RafterHeading rafter_heading_parse(RafterSlice text);

/* What a unit beside a number multiplies by, in a column of this kind; 0 if it is none of that kind. */
double rafter_heading_scale_of_unit(RafterHeadingKind kind, RafterSlice unit);
