/* The one reader of numbers, in any locale's notation. Formats reach it through reader.h, which decides once for a
 * file whether 1.234 is more or less than a thousand. */
#pragma once

#include "import/slice.h"

typedef enum {
    RAFTER_DECIMAL_UNKNOWN,
    RAFTER_DECIMAL_POINT,
    RAFTER_DECIMAL_COMMA,
} RafterDecimalMark;

typedef struct {
    double value; /* Finite. If `doubtful`, with that mark taken as the decimal one. */

    RafterDecimalMark proves;   /* The decimal mark that this spelling shows its file to use, if any. */
    RafterDecimalMark doubtful; /* The only mark of "1.234" or "1,234", which may as well group thousands. */
    double grouped;             /* The value if it does. */

    RafterSlice rest; /* What follows, trimmed: a unit, or the rest of the line. */
} RafterNumber;

/* Reads the number that `text` starts with, after any blanks: "-1.5e3", "1,234.5", "1.234,5", "1'234", "1,23,456".
 * No-break and thin spaces group digits too; a plain blank only if `blanks_group`, which is right for a cell and wrong
 * for a line of several numbers. FALSE if no number, or an ill-grouped one, stands there. */
gboolean rafter_number_scan(RafterSlice text, gboolean blanks_group, RafterNumber *number);

/* Whether a cell says "no value": empty, "-", "n/a", "nan", "inf", "<not counted>", "#DIV/0!" and their like. */
gboolean rafter_number_is_absent(RafterSlice cell);
