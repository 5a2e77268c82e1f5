/* A number that may be unknown, and that knows how it was obtained. */
#pragma once

#include <glib.h>

typedef enum {
    RAFTER_ORIGIN_UNKNOWN,
    RAFTER_ORIGIN_MEASURED,
    RAFTER_ORIGIN_SIMULATED,
    RAFTER_ORIGIN_ESTIMATED,
    RAFTER_ORIGIN_DECLARED,
    RAFTER_ORIGIN_IMPORTED,
} RafterOrigin;

/* All zero is "unknown", so a figure that nobody set never passes for 0. Values are unscaled: seconds, operations,
 * bytes. Counts are exact up to 2^53. */
typedef struct {
    double value;
    double spread; /* One standard deviation, in the unit of the value; 0 where there is none. */
    RafterOrigin origin;
} RafterFigure;

static inline gboolean rafter_figure_is_known(RafterFigure figure)
{
    return figure.origin != RAFTER_ORIGIN_UNKNOWN;
}

static inline RafterFigure rafter_figure_measured(double value)
{
    return (RafterFigure){.value = value, .origin = RAFTER_ORIGIN_MEASURED};
}
