/* The chart as a file for a paper: white ground, real text, a title and a legend. */
#pragma once

#include "model/analysis.h"

/* A unit of size is 1/96 inch: a pixel of an SVG, and RAFTER_EXPORT_PNG_SCALE pixels of a PNG each way. */
#define RAFTER_EXPORT_DEFAULT_WIDTH 900
#define RAFTER_EXPORT_DEFAULT_HEIGHT 580
#define RAFTER_EXPORT_LEAST_WIDTH 400
#define RAFTER_EXPORT_LEAST_HEIGHT 300
#define RAFTER_EXPORT_MOST_SIDE 4000
#define RAFTER_EXPORT_PNG_SCALE 2

typedef enum {
    RAFTER_EXPORT_SVG,
    RAFTER_EXPORT_PDF,
    RAFTER_EXPORT_PNG,
    RAFTER_N_EXPORT_FORMATS,
} RafterExportFormat;

typedef struct {
    RafterExportFormat format;
    guint width, height;
    gboolean all_roofs;
    gboolean has_level; /* Else the chart chooses whose bytes to draw with. */
    RafterLevel level;
} RafterExport;

/* By the file name's extension, in either case. FALSE if it is none of them. */
gboolean rafter_export_format_of(const char *path, RafterExportFormat *format);

/* Fails if there are rows, and none knows the bytes of the level asked for. */
GBytes *rafter_export_chart(const RafterAnalysis *analysis, const RafterExport *export, GError **error);
