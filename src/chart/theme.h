/* The chart's colours. */
#pragma once

#include "model/settings.h"

typedef struct {
    double red, green, blue, alpha;
} RafterColour;

typedef enum {
    RAFTER_ZONE_MEMORY,
    RAFTER_ZONE_MIXED,
    RAFTER_ZONE_COMPUTE,
    RAFTER_N_ZONES,
} RafterZone;

typedef struct {
    RafterColour ground, ink, dim_ink, frame, grid, accent, alarm;
    RafterColour compute_roof;
    RafterColour levels[RAFTER_N_LEVELS];
    RafterColour weights[RAFTER_N_WEIGHTS];
    RafterColour zones[RAFTER_N_ZONES];
} RafterTheme;

/* The light theme has a white ground, and is that of the exports. */
const RafterTheme *rafter_theme_get(gboolean dark);

RafterColour rafter_colour_fade(RafterColour colour, double opacity);

/* From `a` at 0 to `b` at 1. */
RafterColour rafter_colour_mix(RafterColour a, RafterColour b, double fraction);
