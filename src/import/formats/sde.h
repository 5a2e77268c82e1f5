/* Intel SDE's counts of instructions, and the FLOPs and bytes that they stand for. */
#pragma once

#include "import/reader.h"

#define RAFTER_SDE_PRECISIONS 3 /* Elements of 16, 32 and 64 bits. */
#define RAFTER_SDE_WIDTHS 6     /* 1 to 32 lanes. */

/* Instructions of one precision and width. */
typedef enum {
    RAFTER_SDE_PLAIN,    /* All arithmetic without a mask, */
    RAFTER_SDE_MASKED,   /* and with one. */
    RAFTER_SDE_FMA,      /* Those of them that are FMAs and cannot have a mask, */
    RAFTER_SDE_EVEX_FMA, /* and that can. */
    RAFTER_SDE_N_CLASSES,
} RafterSdeClass;

typedef enum {
    RAFTER_SDE_INSTRUCTIONS,
    RAFTER_SDE_BYTES_READ,
    RAFTER_SDE_BYTES_WRITTEN,
    RAFTER_SDE_COMPARISONS, /* Instructions that SDE takes for arithmetic, and Rafter does not. */
    RAFTER_SDE_UNCOUNTED,   /* The other way round: x87, dot products and tiles. */
    RAFTER_SDE_N_SUMS,
} RafterSdeSum;

/* One section of a mix file. All zero is empty. */
typedef struct {
    double instructions[RAFTER_SDE_PRECISIONS][RAFTER_SDE_WIDTHS][RAFTER_SDE_N_CLASSES];
    double packed_fmas[RAFTER_SDE_PRECISIONS]; /* Of unknown width, without -iform. */
    double sums[RAFTER_SDE_N_SUMS];
} RafterSdeTally;

/* The active lanes that a mask profile has counted. All zero is empty. */
typedef struct {
    gboolean present;
    double masked[RAFTER_SDE_PRECISIONS], fmas[RAFTER_SDE_PRECISIONS];
} RafterSdeMasks;

/* Takes in a row of a section: a group, an opcode or an instruction form. */
void rafter_sde_tally_count(RafterSdeTally *tally, RafterSlice name, double count);

/* Adds `term` times `factor`. FALSE if a count has become negative. */
gboolean rafter_sde_tally_add(RafterSdeTally *tally, const RafterSdeTally *term, double factor);

/* Adds the mask profile that the reader has. */
void rafter_sde_masks_read(RafterSdeMasks *masks, RafterReader *reader);

/* Whether the masks can be those of the run that `whole` is of. */
gboolean rafter_sde_masks_fit(const RafterSdeMasks *masks, const RafterSdeTally *whole);

/* Fills a row from `part`, which is a part of `whole`. `is_rest` is true for one part of each whole, which gets what
 * only the mask profile knows of. */
void rafter_sde_fill_row(RafterLoop *row, const RafterSdeTally *part, const RafterSdeTally *whole,
                         const RafterSdeMasks *masks, gboolean is_rest);

#define RAFTER_SDE_COMMAND "sde64 -mix -iform -dyn_mask_profile -- PROGRAM"
