/* A row of the analysis as the chart plots it. */
#pragma once

#include "chart/geometry.h"
#include "chart/theme.h"
#include "model/analysis.h"

/* The least shares of the time that make a row heavy and medium. */
#define RAFTER_HEAVY_SHARE 0.10
#define RAFTER_MEDIUM_SHARE 0.01

#define RAFTER_TIMELESS_RADIUS 5.5

typedef struct {
    const RafterVerdict *verdict;
    RafterPoint decades;
    RafterPoint error; /* In decades; 0 where the figure is certain enough to need no bar. */
    double share;      /* Of all rows' time. Dots without a time have equal shares, which only order them. */
    gboolean fitted;   /* Among those that hold 95 % of the plotted time, and its arithmetic is not incidental. */
    gboolean hot;      /* Never covered by a label, and named unless it is lesser. */
    gboolean absurd;   /* No machine gives such figures, so no view is fitted to it. */
    gboolean namesake; /* Another dot lies in a function of the same name. */
    gboolean lesser;   /* A much heavier namesake speaks for it, since it has no line to be named by. */
    char *distinction; /* What tells it from other dots of the same name, or NULL. Owned. */
} RafterDot;

/* The level to draw with unless the user names one. Of those that give most rows a dot, and have a roof if any has, it
 * is the fastest; for GPU kernels, the slowest. */
RafterLevel rafter_dots_choose_level(const RafterAnalysis *analysis);

/* The RafterDots of the rows that can be plotted with this level's bytes, heaviest first. */
GArray *rafter_dots_new(const RafterAnalysis *analysis, RafterLevel level);

gboolean rafter_row_has_dot(const RafterVerdict *verdict, RafterLevel level);

/* Whether the row knows its bytes or its intensity at this level. */
gboolean rafter_row_has_level(const RafterVerdict *verdict, RafterLevel level);

/* Both show the row's share of the time, or that it has none. */
RafterColour rafter_colour_of_row(const RafterTheme *theme, const RafterVerdict *verdict);
double rafter_radius_of_row(const RafterVerdict *verdict);

/* The least that tells the dot from the others: its function, and its line if need be. Printable, and without any
 * folder. */
char *rafter_dot_name(const RafterDot *dot);
