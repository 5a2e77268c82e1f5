/* The points of a chart that Intel Advisor has exported. */
#pragma once

#include "import/formats/advisor.h"
#include "import/json-tree.h"

/* The number of which the node holds the logarithm, times `factor`. */
RafterFigure rafter_advisor_power(const RafterJsonNode *logarithm, double factor);

/* Adds the rows of a `rooflineData` object. `more` lists them at further memory levels, or is NULL. */
void rafter_advisor_read_chart(RafterReader *reader, const RafterJsonNode *node, const RafterJsonNode *more,
                               gboolean is_gpu);
