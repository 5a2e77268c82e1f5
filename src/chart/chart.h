/* The roofline chart: one drawing path for the screen and every export. */
#pragma once

#include "chart/frame.h"

typedef struct RafterChart RafterChart;

typedef struct {
    const char *font_family; /* Or a list of them, with commas. */
    double font_size;        /* In the units of the surface. */
    gboolean dark;
    gboolean titled;
} RafterChartStyle;

/* The analysis must outlive the chart, which starts with the fitted view. */
RafterChart *rafter_chart_new(const RafterAnalysis *analysis, const RafterChartStyle *style);
void rafter_chart_free(RafterChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterChart, rafter_chart_free)

void rafter_chart_set_style(RafterChart *chart, const RafterChartStyle *style);
void rafter_chart_set_size(RafterChart *chart, double width, double height);
void rafter_chart_set_view(RafterChart *chart, const RafterView *view);

/* Draws the dots with this level's bytes, without a selection and in the fitted view. */
void rafter_chart_set_level(RafterChart *chart, RafterLevel level);

/* The selected row may be NULL, or have no dot. If it has one, the roofs are those for its threads. */
void rafter_chart_choose_roofs(RafterChart *chart, const RafterVerdict *selected, gboolean all_roofs);

/* Returns whether that changed the picture. */
gboolean rafter_chart_set_hovered(RafterChart *chart, const RafterVerdict *hovered);

const RafterScene *rafter_chart_get_scene(const RafterChart *chart);

/* Where everything lies. It holds until the chart is changed. */
const RafterFrame *rafter_chart_get_frame(RafterChart *chart);

/* With `svg_text`, the text is appended to it as SVG elements instead of being drawn. */
void rafter_chart_draw(RafterChart *chart, cairo_t *cr, GString *svg_text);

RafterHit rafter_chart_hit(RafterChart *chart, RafterPoint point);
