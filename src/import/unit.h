/* Units and memory levels as the tools spell them. */
#pragma once

#include "import/slice.h"
#include "model/units.h"

/* Seconds in one "ns", "usecond", "µs", "ms", "msec", "s", "seconds", "min" or "h". 0 for any other text. */
double rafter_unit_seconds(RafterSlice unit);

/* Bytes in one "B", "bytes", "kB", "Kbyte", "MBytes" or "GB", which are decimal, or "KiB", "MiB" and so on. 0 for any
 * other text. */
double rafter_unit_bytes(RafterSlice unit);

/* The same for a rate: "GB/s", "MBytes/sec", "Gbyte/second", "GBPS". */
double rafter_unit_bytes_per_second(RafterSlice unit);

/* What "k", "M", "G", "T", "P" or "E" multiplies by, in either case. 0 for any other character. */
double rafter_unit_prefix(char prefix);

/* The level of a name such as "L2", "HBM", "DRAM Bandwidth", "MEM", "MCDRAM", "LLC" or "LDS"; RAFTER_LEVEL_OTHER if no
 * word of it names one. */
RafterLevel rafter_unit_level(RafterSlice name);
