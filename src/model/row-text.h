/* What a row holds beside its dot, in words. All is translated and printable, and NULL if the row has none of it. */
#pragma once

#include "model/analysis.h"

/* The precision of most of its FLOPs: "FP64", "FP16 tensor". */
char *rafter_row_text_main_precision(const RafterLoop *loop);

/* Its FLOPs by precision, the most first: "FP16 tensor 2.00 TFLOP, FP32 1.50 GFLOP". */
char *rafter_row_text_precisions(const RafterLoop *loop);

/* "cycles 1.20 G, branches 35.0 M", and how many are left out: those past `most`, and those of 0 unless `most` is
 * G_MAXUINT. */
char *rafter_row_text_metrics(const RafterLoop *loop, guint most);

/* A number of launches or calls: "12", "2.50 M". A dash if it is unknown. */
char *rafter_row_text_calls(RafterFigure calls);

/* Which roof the row lies above, and what is likely to blame. */
char *rafter_row_text_above_roof(const RafterVerdict *verdict);
