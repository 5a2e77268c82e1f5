/* Judges one difference between two versions, for comparison.c. */
#pragma once

#include "model/comparison.h"

typedef struct {
    const RafterProfile *before, *after;
    gboolean same_build;    /* With the same arguments. */
    gboolean is_unchanged;  /* The same build is known to have done the same work in all. */
    double machine_speedup; /* Of the rows whose work is the same; 1 if unknown. */
} RafterChangeContext;

typedef struct {
    const RafterLoop *row; /* The largest, of several; NULL for the whole program. */
    const RafterCounts *counts;
    RafterFigure rate;
    double share; /* Of its version's time. */
} RafterChangeSide;

/* With what can be told without looking at the rows. */
RafterChangeContext rafter_change_context_make(const RafterAnalysis *before, const RafterAnalysis *after);

/* Set the speed-up and what follows from it, from these sides or from the change's own rows. */
void rafter_change_judge(RafterChange *change, const RafterChangeContext *context, const RafterChangeSide *before,
                         const RafterChangeSide *after);
void rafter_change_judge_rows(RafterChange *change, const RafterChangeContext *context);

/* Whether they are known to have run the same instructions, FLOPs and bytes, as near as two runs do. */
gboolean rafter_change_is_same_work(const RafterCounts *first, const RafterCounts *second);

/* But for the program's own name. */
gboolean rafter_change_is_same_command(const RafterRun *first, const RafterRun *second);
