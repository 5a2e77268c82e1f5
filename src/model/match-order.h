/* Lines up the loops of one function in two builds, by their order, nesting, distances and work. */
#pragma once

#include <glib.h>

#define RAFTER_NO_PARTNER G_MAXUINT

/* A loop of the source, summed over its compiled copies. Counts of 0 may be unknown. */
typedef struct {
    gint64 position; /* Its line, or else its address. */
    guint depth;     /* The loops of the function around it. */
    gboolean has_inner_loops;
    double flops, nest_flops; /* The second includes the function's loops within it. */
    double instructions, bytes, bytes_written;
    guint partner; /* The result: an index into the other list, or RAFTER_NO_PARTNER. */
} RafterSourceLoopWork;

typedef enum {
    RAFTER_POSITIONS_UNKNOWN,
    RAFTER_POSITIONS_ORDERED,    /* Lines in one build, and addresses in the other. */
    RAFTER_POSITIONS_COMPARABLE, /* Their distances mean the same. */
} RafterPositions;

/* Sets the partners in both arrays of RafterSourceLoopWork, which are not empty and are sorted by position. `shift` is
 * how far the start of the function has moved. */
void rafter_match_in_order(GArray *before, GArray *after, RafterPositions positions, gint64 shift);

/* Whether two counts are above 0 and differ by no more than a compiler's choices make them. */
gboolean rafter_match_counts_agree(double first, double second);
