/* The table of a scene's rows in words, for the HTML page and the clipboard. */
#pragma once

#include "chart/scene.h"

/* All text is translated, printable and plain. */
typedef struct {
    char *text;       /* NULL if the row has none. */
    RafterFigure key; /* What a column of figures is sorted by. */
} RafterExportCell;

typedef struct {
    const RafterScene *scene;
    const RafterVersion *baseline; /* Or NULL. */
    GPtrArray *rows;               /* The RafterVerdicts that the filters show, by rank. */
    GPtrArray *headings;           /* Of the columns that any of them fills. The first is the name's. */
    GArray *columns;
} RafterExportTable;

/* The scene must outlive the table. */
RafterExportTable *rafter_export_table_new(const RafterScene *scene);
void rafter_export_table_free(RafterExportTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterExportTable, rafter_export_table_free)

gboolean rafter_export_table_has_figures(const RafterExportTable *table, guint column);

/* The caller frees its text. */
RafterExportCell rafter_export_table_get_cell(const RafterExportTable *table, guint row, guint column);

/* Lines of cells between tabs, none of which a spreadsheet would run as a formula. */
char *rafter_export_table_to_text(const RafterExportTable *table);
