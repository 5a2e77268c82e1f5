/* The small shapes that the plot and the legend both draw. */
#pragma once

#include "chart/canvas.h"

/* How far the ring of a selected dot reaches beyond it. */
#define RAFTER_RING_REACH 4

typedef struct {
    double radius, rim_width;
    double ring_reach; /* At most RAFTER_RING_REACH; 0 if it has no ring. */
    RafterColour fill, rim;
    RafterColour ring, halo; /* Around it, and the gap between. */
} RafterDisc;

/* A hollow dot is one that the roofs shown do not apply to. */
RafterDisc rafter_disc(const RafterTheme *theme, double radius, RafterColour colour, gboolean hollow);
RafterDisc rafter_disc_fade(RafterDisc disc, double opacity);
void rafter_symbol_disc(RafterCanvas *canvas, RafterPoint centre, const RafterDisc *disc);
void rafter_symbol_dot(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, double radius,
                       RafterColour colour, gboolean hollow);

void rafter_symbol_error_bar(RafterCanvas *canvas, RafterSegment bar, RafterColour colour);
void rafter_symbol_flag(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre);
void rafter_symbol_ridge(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, RafterColour colour);
void rafter_symbol_arrowhead(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, double angle,
                             double size, RafterColour colour);
