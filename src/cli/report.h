/* The forms of `rafter report`. Each appends a whole document to `text`. */
#pragma once

#include "model/analysis.h"

typedef struct {
    const RafterAnalysis *analysis;
    RafterGrouping grouping;
    gboolean all; /* The text lists every row and roof, as the other forms always do. */
} RafterReport;

void rafter_report_text(const RafterReport *report, GString *text);
void rafter_report_json(const RafterReport *report, GString *text);
