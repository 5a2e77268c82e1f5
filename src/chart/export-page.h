/* One HTML page that needs no other file: the chart, its details and the table. page/ holds its script and style. */
#pragma once

#include "chart/chart.h"

/* `svg` is the chart, as a file has it. */
void rafter_export_page(RafterChart *chart, const char *svg, GString *output);

/* The JSON that page/page.js describes, without any folder's name. */
GString *rafter_export_page_data(RafterChart *chart);
