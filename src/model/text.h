/* Figures and names as a person reads them, the same in the report, the chart and the window. */
#pragma once

#include "model/figure.h"

/* Three significant digits, in the user's locale and without an exponent: "0.0834", "12.5", "1230". */
char *rafter_text_number(double value);

/* With a decimal SI prefix: "48.2 GFLOP/s", "250 ms". */
char *rafter_text_quantity(double value, const char *unit);

/* As rafter_text_quantity(); a dash if the figure is unknown, and "~" in front if it is an estimate. */
char *rafter_text_figure(RafterFigure figure, const char *unit);

/* A row's name without parameter lists and template arguments, and no longer than this. */
char *rafter_text_short_name(const char *name, guint max_characters);
