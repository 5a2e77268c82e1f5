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
    RAFTER_N_ORIGINS,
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

static inline RafterFigure rafter_figure_imported(double value)
{
    return (RafterFigure){.value = value, .origin = RAFTER_ORIGIN_IMPORTED};
}

static inline RafterFigure rafter_figure_estimated(double value)
{
    return (RafterFigure){.value = value, .origin = RAFTER_ORIGIN_ESTIMATED};
}

static inline RafterFigure rafter_figure_declared(double value)
{
    return (RafterFigure){.value = value, .origin = RAFTER_ORIGIN_DECLARED};
}

/* The name that files use: "measured". NULL for the unknown origin. */
const char *rafter_origin_name(RafterOrigin origin);

/* The origin of a figure derived from these two: unknown if either is, else that of the less trustworthy one. */
RafterOrigin rafter_origin_combine(RafterOrigin first, RafterOrigin second);

/* Adds a known term to a sum, which may start out unknown. An unknown term changes nothing. */
void rafter_figure_accumulate(RafterFigure *sum, RafterFigure term);

/* Unknown if either is, or if the divisor is 0. Spreads are taken to be independent. */
RafterFigure rafter_figure_divide(RafterFigure dividend, RafterFigure divisor);

RafterFigure rafter_figure_scale(RafterFigure figure, double factor);
