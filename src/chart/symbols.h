/* The small shapes that the plot and the legend both draw. */
#pragma once

#include "chart/canvas.h"

/* A hollow dot is one that the roofs shown do not apply to. */
void rafter_symbol_dot(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, double radius,
                       RafterColour colour, gboolean hollow);

void rafter_symbol_error_bar(RafterCanvas *canvas, RafterSegment bar, RafterColour colour);
void rafter_symbol_flag(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre);
void rafter_symbol_ridge(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, RafterColour colour);
void rafter_symbol_arrowhead(RafterCanvas *canvas, const RafterTheme *theme, RafterPoint centre, double angle,
                             double size, RafterColour colour);
