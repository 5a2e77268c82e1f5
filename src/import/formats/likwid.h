/* What likwid-perfctr measured, whichever layout it was printed in. */
#pragma once

#include "import/reader.h"

/* A row of a table: an event or a metric. */
typedef struct {
    char *name;
    GArray *values; /* RafterFigure, one a hardware thread. */
} RafterLikwidSeries;

/* The tables of one event group in one region. */
typedef struct {
    char *region; /* NULL for a whole program. */
    guint number; /* Of the group in its run, from 1. */
    char *group;  /* "MEM_DP"; may be empty. */
    gboolean on_gpu;
    GPtrArray *events, *metrics; /* RafterLikwidSeries. The region's time and calls are among the events. */

    /* Where an excerpt has only the STAT table of the metrics, each has one value for this many threads; else 0. */
    guint summed_threads;
    double balance; /* Those threads' mean time over the longest. */

    const char *place; /* Of its title in the text, or NULL. */
    RafterLoop *row;   /* Of its region, if it is the first group there; else NULL. */
} RafterLikwidBlock;

GPtrArray *rafter_likwid_blocks_new(void);

/* `region` is absent for a whole program. The array owns the result. */
RafterLikwidBlock *rafter_likwid_add_block(GPtrArray *blocks, RafterSlice region, guint number, RafterSlice group);

/* Appends to a block's `events` or `metrics`, and returns the values to fill. */
GArray *rafter_likwid_add_series(GPtrArray *table, RafterSlice name);

/* Turns the blocks, in the order of the file, into runs and rows. */
void rafter_likwid_add_rows(RafterReader *reader, const GPtrArray *blocks, RafterSlice cpu_name, RafterSlice cpu_type);

/* Adds the runs of likwid-bench in the reader's text, if it has any. One that a block's region has measured completes
 * that block's row. */
void rafter_likwid_add_benchmarks(RafterReader *reader, const GPtrArray *blocks);

/* The commands with which likwid-bench measures a compute roof and a DRAM roof. */
#define RAFTER_LIKWID_ROOF_COMMANDS                                                                                    \
    "likwid-bench -t peakflops_avx_fma -W N:$((16 * $(nproc)))kB > roofs.txt\n"                                        \
    "likwid-bench -t load_avx -W N:4GB >> roofs.txt"
