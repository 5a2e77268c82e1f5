/* The side of a RafterReader that formats do not see. */
#pragma once

#include "import/reading.h"

#define RAFTER_N_DECIMAL_MARKS (RAFTER_DECIMAL_COMMA + 1)

/* A number that was read, for a message. */
typedef struct {
    const char *at; /* In the text; NULL if there is none. */
    char text[sizeof "123,456"];
} RafterDoubt;

/* What the numbers read so far say of the decimal mark. The arrays are by mark. */
typedef struct {
    RafterDecimalMark settled; /* By the user, or by an earlier pass. */
    gboolean proven[RAFTER_N_DECIMAL_MARKS];
    gboolean read_as_decimal[RAFTER_N_DECIMAL_MARKS], read_as_grouping[RAFTER_N_DECIMAL_MARKS];
    RafterDoubt doubts[RAFTER_N_DECIMAL_MARKS]; /* The first number that depends on what this mark is. */
} RafterNotation;

struct RafterReaderState {
    const RafterFormat *format;
    guint file;
    GCancellable *cancellable;
    GError *fault;
    const char *row_start; /* Of a table's current row: the place of a cell that had to be copied. */
    GPtrArray *runs;       /* RafterProfile, owned. The last is reader->profile. */
    guint n_rows, n_roofs;
    char *advice[RAFTER_N_NEEDS];
    GStringChunk *quotations;
    RafterNotation notation;
};

/* All arguments are borrowed. `file` is the file's position in the import. */
RafterReader *rafter_reader_new(const char *name, guint file, RafterSlice text, const RafterFormat *format,
                                const RafterImportOptions *options, GCancellable *cancellable);
void rafter_reader_free(RafterReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterReader, rafter_reader_free)

/* Forgets all that was read, but for a settled decimal mark. */
void rafter_reader_restart(RafterReader *reader);

/* After a pass: whether numbers were read by a decimal mark that later ones disproved. It then settles the right one.
 */
gboolean rafter_reader_misjudged_notation(RafterReader *reader);

/* After the last pass: a fault if a number that was read could mean two things. */
void rafter_reader_check_notation(RafterReader *reader);

/* Moves its runs to `readings` (RafterReading), or returns its fault. */
gboolean rafter_reader_finish(RafterReader *reader, GPtrArray *readings, GError **error);
