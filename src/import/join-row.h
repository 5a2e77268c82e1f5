/* One row of what several runs measured of the same code. */
#pragma once

#include "model/loop.h"

/* Runs of one program differ by less than this factor, unless a profiler slows them or the work differs. */
#define RAFTER_MOST_USUAL_RATIO 1.25

/* Gives `row` the figures that it lacks, or has only estimated, and `other` has. It warns where the two disagree. */
void rafter_join_row(RafterLoop *row, const RafterLoop *other);

/* One row of kind PROGRAM, the sum of `rows` (RafterLoop), which become its parts. */
RafterLoop *rafter_fold_rows(const GPtrArray *rows, const char *name);

/* Where a row has a rate from one place and a count or a time from another, works out the figure that follows. */
void rafter_complete_row(RafterLoop *row);
