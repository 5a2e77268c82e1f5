/* The report for spreadsheets. An empty field is unknown. */
#pragma once

#include "model/analysis.h"

/* Appends every row; or the roofs, if the profile is a machine's. */
void rafter_report_csv(const RafterAnalysis *analysis, GString *text);
