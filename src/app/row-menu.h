/* The context menu of the selected rows, in the chart and in the table, and its actions. */
#pragma once

#include "app/chart-view.h"

/* The same for every window; the caller gets no reference. */
GMenuModel *rafter_row_menu_get_model(void);

/* filter-in, filter-out, clear-filters, pin, rename, spread, unselect and copy-text. */
void rafter_row_menu_add_actions(RafterChartView *view);
