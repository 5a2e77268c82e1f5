/* What the keys do while the chart has the focus. */
#pragma once

#include "app/chart-view.h"

void rafter_chart_keys_attach(RafterChartView *view);
