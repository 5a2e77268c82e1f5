/* The formats of the table in format.c. */
#pragma once

#include "import/format.h"

/* Intel Advisor, ERT and NERSC */

/* Nsight Compute */

/* Other GPU profilers */

/* CPU counters */

/* Benchmarks and machine files */

/* Plain tables */
extern const RafterFormat rafter_format_rafter_csv;
extern const RafterFormat rafter_format_spreadsheet;
