/* A row of the analysis as the chart plots it. */
#pragma once

#include "chart/geometry.h"
#include "chart/theme.h"
#include "model/analysis.h"

/* The least shares of the time that make a row heavy and medium. */
#define RAFTER_HEAVY_SHARE 0.10
#define RAFTER_MEDIUM_SHARE 0.01

typedef struct {
    const RafterVerdict *verdict;
    RafterPoint decades;
    RafterPoint error; /* In decades; 0 where the figure is certain enough to need no bar. */
    double share;      /* Of all rows' time. */
    gboolean fitted;   /* Among those that hold 95 % of the plotted time, and its arithmetic is not incidental. */
    gboolean hot;      /* Never covered by a label, and named unless it is lesser. */
    gboolean absurd;   /* No machine gives such figures, so no view is fitted to it. */
    gboolean namesake; /* Another dot lies in a function of the same name. */
    gboolean lesser;   /* A much heavier namesake speaks for it, since it has no line to be named by. */
} RafterDot;

/* The level whose bytes most rows with a dot know; the fastest, if they are equal. */
RafterLevel rafter_dots_choose_level(const RafterAnalysis *analysis);

/* The RafterDots of the rows that can be plotted with this level's bytes, heaviest first. */
GArray *rafter_dots_new(const RafterAnalysis *analysis, RafterLevel level);

RafterWeight rafter_weight_of_share(double share);
double rafter_radius_of_share(double share);

/* The least that tells the dot from the others: its function, and its line if need be. Printable, and without any
 * folder. */
char *rafter_dot_name(const RafterDot *dot);
