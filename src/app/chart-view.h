/* The chart as a widget. */
#pragma once

#include "app/view-state.h"
#include "chart/chart.h"

#include <gtk/gtk.h>

#define RAFTER_TYPE_CHART_VIEW (rafter_chart_view_get_type())
G_DECLARE_FINAL_TYPE(RafterChartView, rafter_chart_view, RAFTER, CHART_VIEW, GtkDrawingArea)

/* Once, before the state has a document. */
void rafter_chart_view_watch(RafterChartView *self, RafterViewState *state);
RafterViewState *rafter_chart_view_get_state(RafterChartView *self);

/* At the widget's present size; NULL without a document. */
RafterChart *rafter_chart_view_get_chart(RafterChartView *self);

/* A factor above 1 zooms in. `about` is a point of the widget; if it is NULL, the selected dot or the middle. */
void rafter_chart_view_zoom(RafterChartView *self, double factor, const RafterPoint *about);

/* Moves the picture by this many pixels. */
void rafter_chart_view_pan(RafterChartView *self, double dx, double dy);
