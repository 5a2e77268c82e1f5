/* The parts of the text report that are about the machine. Each table starts with an empty line. */
#pragma once

#include "model/analysis.h"

/* "1 package, 8 cores, 16 hardware threads"; empty if nothing is known. */
char *rafter_report_describe_topology(const RafterTopology *topology);

void rafter_report_caches(const RafterMachine *machine, GString *text);

/* Every roof as it was measured, with its spread. Without `every_count`, many numbers of threads shrink to the fewest
 * and the most, and numbers of packages to the best. */
void rafter_report_all_roofs(const RafterMachine *machine, gboolean every_count, GString *text);

/* The roofs that these rows (RafterVerdict) are judged against; if none is, the top roof of each precision. */
void rafter_report_roofs_of_rows(const RafterAnalysis *analysis, const GPtrArray *rows, GString *text);
