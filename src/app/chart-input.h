/* What the pointer, the wheel and the keys do to the chart. */
#pragma once

#include "app/chart-view.h"

/* The step of a zoom button or key. */
#define RAFTER_ZOOM_STEP 1.5

void rafter_chart_input_attach(RafterChartView *view);
