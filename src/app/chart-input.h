/* What the pointer, the wheel and the fingers do to the chart. */
#pragma once

#include "app/chart-view.h"

void rafter_chart_input_attach(RafterChartView *view);
