/* The columns of the table of loops: what each shows and how it sorts. A new column is a row of the table here. */
#pragma once

#include "app/row.h"

typedef enum {
    RAFTER_COLUMN_NAME,
    RAFTER_COLUMN_SOURCE,
    RAFTER_COLUMN_TIME,
    RAFTER_COLUMN_SHARE,
    RAFTER_COLUMN_CALLS,
    RAFTER_COLUMN_PRECISION,
    RAFTER_COLUMN_FLOPS,
    RAFTER_COLUMN_BYTES,
    RAFTER_COLUMN_RATE,
    RAFTER_COLUMN_INTENSITY,
    RAFTER_COLUMN_BOUND,
    RAFTER_COLUMN_ROOF,
    RAFTER_COLUMN_GAIN,
    RAFTER_COLUMN_NOTE,
    RAFTER_N_COLUMNS,
} RafterColumnId;

/* A column has `figure` and `format`, or `text`. All text is plain and printable. */
typedef struct {
    const char *title, *meaning; /* Marked with N_(). */
    int characters;              /* Its least width. */
    int most_characters;         /* If it takes spare room: the width it asks for. */
    RafterFigure (*figure)(RafterRow *row);
    char *(*format)(RafterFigure figure);
    char *(*text)(const RafterVerdict *verdict);         /* NULL if the row has none. */
    char *(*more)(const RafterVerdict *verdict);         /* What the text leaves out, or NULL. */
    gboolean (*is_wanted)(const RafterVerdict *verdict); /* If set, it is shown only for imports, and for such rows. */
} RafterColumn;

extern const RafterColumn rafter_columns[RAFTER_N_COLUMNS];

/* NULL if the row has nothing in this column. */
char *rafter_column_text(const RafterColumn *column, RafterRow *row);

/* Whether to show the column for these rows (RafterRow). An import shows only those that it can fill. */
gboolean rafter_column_is_shown(const RafterColumn *column, const GPtrArray *rows, gboolean imported);
