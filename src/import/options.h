/* What the user tells an import that its files do not. All zero is the default. */
#pragma once

#include "import/number.h"
#include "model/units.h"

typedef enum {
    RAFTER_GIVEN_SECONDS,
    RAFTER_GIVEN_FLOPS,
    RAFTER_GIVEN_BYTES,
} RafterGivenKind;

/* A figure that no file holds. It replaces an imported one. */
typedef struct {
    RafterGivenKind kind;
    const char *row; /* A row's name, or a part that only one name has; NULL for the only row or the whole program. */
    RafterLevel level;
    double value;
} RafterGiven;

typedef struct {
    RafterDecimalMark decimal_mark; /* --decimal */
    const char *pick;               /* --pick: which of a file's devices or runs, by number or a part of its name. */
    gboolean has_level;             /* --assume-level: of bytes and bandwidths whose file names none. */
    RafterLevel level;
    double tensor_flops; /* --tensor-flops: of one tensor instruction; 0 if unknown. */
    guint threads;       /* --threads: that ran every row; 0 leaves it to the files. */
    const RafterGiven *given;
    gsize n_given;
} RafterImportOptions;
