/* Small pictures that are drawn once and then copied straight into the pixels of an image surface. Cairo takes some
 * 10 µs to fill and stroke a circle, and ten times that for a word, which a crowded chart cannot afford each frame. */
#pragma once

#include "chart/canvas.h"

typedef struct RafterStamp RafterStamp;

/* Draws what the key describes, and depends on nothing else but the canvas's fonts. */
typedef void (*RafterStampFunc)(RafterCanvas *canvas, RafterPoint at, gconstpointer key);

/* The pixels of a canvas. Nothing else may draw on the canvas while its sheet is open. */
typedef struct {
    RafterCanvas *canvas;
    guchar *pixels;
    int stride;
    int left, top, right, bottom; /* Of the clip, in pixels. */
    double scale;
    RafterPoint origin;
} RafterSheet;

RafterStamps *rafter_stamps_new(void);
void rafter_stamps_free(RafterStamps *stamps);
void rafter_stamps_forget(RafterStamps *stamps);

/* FALSE unless the canvas has stamps and is an upright image, clipped to a rectangle of whole pixels. */
gboolean rafter_sheet_open(RafterSheet *sheet, RafterCanvas *canvas);
void rafter_sheet_close(RafterSheet *sheet);

/* Keys are compared byte by byte. `extent` holds all that is drawn at the origin. The stamp lasts until the sheet is
 * closed. */
RafterStamp *rafter_sheet_find(RafterSheet *sheet, RafterStampFunc draw, gconstpointer key, gsize key_size,
                               RafterRect extent);

/* To the nearest quarter of a pixel. It appears when the sheet is closed. */
void rafter_sheet_print(RafterSheet *sheet, RafterStamp *stamp, RafterPoint at);

/* All those steps for one stamp. On any other canvas, it just draws. */
void rafter_canvas_stamp(RafterCanvas *canvas, RafterStampFunc draw, gconstpointer key, gsize key_size,
                         RafterRect extent, RafterPoint at);
