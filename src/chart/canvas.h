/* What the layers draw on: Cairo for shapes, and one door for all text. */
#pragma once

#include "chart/fonts.h"
#include "chart/geometry.h"
#include "chart/theme.h"

#include <cairo.h>

typedef enum {
    RAFTER_ALIGN_START,
    RAFTER_ALIGN_MIDDLE,
    RAFTER_ALIGN_END,
} RafterAlign;

/* One line of plain text. */
typedef struct {
    const char *text;
    RafterFont font;
    RafterColour colour;
    RafterPoint anchor; /* Halfway up the line. */
    RafterAlign align;
    double angle;
} RafterText;

typedef struct RafterStamps RafterStamps;

typedef struct {
    cairo_t *cr;
    RafterFonts *fonts;

    /* If set, text is appended here as SVG elements and is not drawn: Cairo's SVG surface would make outlines of it. */
    GString *svg_text;

    RafterStamps *stamps; /* Made with these fonts; or NULL. */
} RafterCanvas;

void rafter_canvas_set_colour(RafterCanvas *canvas, RafterColour colour);
void rafter_canvas_line(RafterCanvas *canvas, RafterSegment segment, RafterColour colour, double width);
void rafter_canvas_text(RafterCanvas *canvas, const RafterText *text);

/* Fills the current path and strokes its outline. */
void rafter_canvas_paint(RafterCanvas *canvas, RafterColour fill, RafterColour outline, double width);

/* Both add to the current path. */
void rafter_canvas_rect(RafterCanvas *canvas, RafterRect rect);
void rafter_canvas_rounded_box(RafterCanvas *canvas, const RafterBox *box, double radius);
