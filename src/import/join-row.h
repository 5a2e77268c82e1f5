/* One row of what several runs measured of the same code. */
#pragma once

#include "model/loop.h"

/* Gives `row` the figures that it lacks, or has only estimated, and `other` has. It warns where the two disagree. */
void rafter_join_row(RafterLoop *row, const RafterLoop *other);

/* One row of kind PROGRAM, the sum of `rows` (RafterLoop), which become its parts. */
RafterLoop *rafter_fold_rows(const GPtrArray *rows, const char *name);
