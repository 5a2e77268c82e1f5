/* What an import refuses. Each lies far above any real file; docs/importing.md lists them. */
#pragma once

#define RAFTER_MOST_GIGABYTES 2      /* Of one file, packed or unpacked. */
#define RAFTER_MOST_ROW_MEGABYTES 16 /* Of one row of a table. */
#define RAFTER_MOST_COLUMNS 100000
#define RAFTER_MOST_ROWS 1000000 /* Loops and kernels in one file. Launches that are summed do not count. */
#define RAFTER_MOST_ROOFS 200000
#define RAFTER_MOST_RUNS 100000
