/* Roofs from a benchmark's results: one for each name and thread count, which keeps all its results as kernels. */
#pragma once

#include "import/reader.h"

/* The members are those of RafterRoof and RafterRoofKernel. */
typedef struct {
    const char *roof;
    RafterRoofKind kind;
    guint threads, packages;

    RafterPrecision precision;
    RafterOperation operation;
    guint lanes;

    RafterLevel level;
    gboolean omits_write_allocate;

    const char *kernel;
    RafterFigure rate, instruction_bytes_per_second;
    double working_set_bytes;
    guint loads, stores;

    /* Only the results with the roof's largest working set compete, because smaller ones may measure a cache. */
    gboolean largest_set_counts;
} RafterRoofResult;

typedef struct RafterBestRoofs RafterBestRoofs;

RafterBestRoofs *rafter_best_roofs_new(RafterReader *reader);
void rafter_best_roofs_free(RafterBestRoofs *roofs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterBestRoofs, rafter_best_roofs_free)

/* Adds the result to the reader's machine, with copies of its strings. A rate that is unknown or 0 adds nothing. */
void rafter_best_roofs_add(RafterBestRoofs *roofs, const RafterRoofResult *result);

gboolean rafter_best_roofs_is_empty(const RafterBestRoofs *roofs);

/* Warns if a roof's working set is known, and so small that the caches of a common machine hold much of it. */
void rafter_best_roofs_check_working_sets(const RafterBestRoofs *roofs);

/* A size or a count as an integer; 0, which is unknown, if it is negative or beyond any machine. */
guint64 rafter_whole_bytes(double bytes);
guint rafter_whole_count(double count);

/* "FP64". The precision must be known. */
char *rafter_precision_label(RafterPrecision precision);
