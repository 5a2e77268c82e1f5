/* One row of a profile: a loop, or a function's code outside its loops. Figures are self figures. */
#pragma once

#include "model/figure.h"
#include "model/units.h"
#include "model/warning.h"

typedef enum {
    RAFTER_LOOP_KIND_LOOP,
    RAFTER_LOOP_KIND_FUNCTION,
    RAFTER_LOOP_KIND_KERNEL,
    RAFTER_LOOP_KIND_REGION,
    RAFTER_N_LOOP_KINDS,
} RafterLoopKind;

/* The work done by one kind of instruction. */
typedef struct {
    RafterPrecision precision;
    RafterOperation operation;
    guint lanes;         /* Elements an instruction: 1 is scalar, 0 unknown. */
    double instructions; /* 0 if unknown. */
    double operations;   /* Of the active lanes; an FMA counts 2. */
} RafterMixEntry;

/* The figures that add up over rows. */
typedef struct {
    RafterFigure seconds, cpu_seconds, samples;
    RafterFigure instructions, flops, intops, other_floating_point;
    RafterFigure bytes[RAFTER_N_LEVELS];
    RafterFigure bytes_written[RAFTER_N_LEVELS]; /* The part of `bytes` that is stores or write-backs. */
} RafterCounts;

/* One compiled copy of a source loop: a vector body, a remainder, the loop in a clone of its function. */
typedef struct {
    char *symbol;    /* The function that holds the code, with its clone suffix. */
    guint64 address; /* Of the loop's head, as the module's file numbers it. */
    guint lanes;     /* Of the instructions that do most of its arithmetic; 0 if it does none. */
    RafterFigure entries, iterations;
    RafterCounts counts;
} RafterLoopPart;

typedef struct {
    char *id;        /* Unique in its profile. */
    char *parent_id; /* Of the enclosing loop, or NULL. */
    RafterLoopKind kind;
    char *name;         /* "triad (stream.c:12)"; never NULL. */
    char *function;     /* Where the source has the loop, demangled, or NULL. */
    char *inlined_into; /* The function that holds its machine code, if that is another; or NULL. */
    char *file;         /* As the debug information has it, often absolute; or NULL. */
    guint line;         /* 0 if unknown. */
    char *module;       /* The base name of the executable or library, or NULL. */

    guint threads; /* That ran it at once; 0 if unknown. */
    RafterCounts counts;

    /* Of the machine code: the trip count is iterations over entries, and one vector iteration does several of the
     * source's. */
    RafterFigure entries, iterations;

    GArray *mix;         /* RafterMixEntry, or NULL if unknown. */
    GArray *parts;       /* RafterLoopPart, or NULL; add to it with rafter_loop_add_part(). */
    GPtrArray *warnings; /* RafterWarning, or NULL. */
} RafterLoop;

RafterLoop *rafter_loop_new(RafterLoopKind kind);
void rafter_loop_free(RafterLoop *loop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterLoop, rafter_loop_free)

/* Adds to the entry of the same precision, operation and lanes, creating it if need be. Leaves `counts` alone. */
void rafter_loop_add_mix(RafterLoop *loop, const RafterMixEntry *entry);

/* Appends a zeroed part, whose strings the loop will free. The pointer holds until the next call. */
RafterLoopPart *rafter_loop_add_part(RafterLoop *loop);

/* Adds the figures that `term` knows. */
void rafter_counts_accumulate(RafterCounts *sum, const RafterCounts *term);

/* The name that files use: "loop", "function", "kernel" or "region". */
const char *rafter_loop_kind_name(RafterLoopKind kind);
