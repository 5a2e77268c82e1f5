/* The words on the chart. All are translated, printable and plain: no markup. */
#pragma once

#include "chart/scene.h"

/* "DRAM: 25.1 GB/s" */
char *rafter_describe_roof_label(const RafterRoof *roof, gboolean with_value);

/* The short name, with the dot's own thread count if the roofs are for another. */
char *rafter_describe_dot_label(const RafterScene *scene, const RafterDot *dot);

/* The base name of the program, or a general title. */
char *rafter_describe_program(const RafterScene *scene);

/* The machine and the thread count that the roofs are for; empty without roofs. */
char *rafter_describe_roofs(const RafterScene *scene);

/* Sentences on what the chart lacks and why, or NULL. */
char *rafter_describe_gaps(const RafterScene *scene);

/* "1 thread" */
char *rafter_describe_threads(guint threads);

/* "Memory (DRAM)", "Compute"; NULL if the bound is unknown. */
char *rafter_describe_bound(const RafterVerdict *verdict);
