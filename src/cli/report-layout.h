/* Tables and paragraphs for a terminal. All text passes through here, and loses its control characters. */
#pragma once

#include <glib.h>

#define RAFTER_REPORT_WIDTH 100

typedef struct RafterTable RafterTable;

/* One letter a column: 'l' or 'r' for its alignment; 'n' for the names, which are shortened to the room that the others
 * leave; 'o' for an 'r' that gives way to the names. A column with nothing below its heading is left out. */
RafterTable *rafter_grid_new(const char *columns);
void rafter_grid_free(RafterTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterTable, rafter_grid_free)

/* Cells fill the rows from left to right, the headings first. */
void rafter_table_add(RafterTable *table, const char *cell);
void rafter_table_take(RafterTable *table, char *cell);

/* Leaves the rest of an unfinished row empty. */
void rafter_table_end_row(RafterTable *table);

/* Whether the names need more room than all columns leave, so that the 'o' columns are left out. */
gboolean rafter_table_is_crowded(const RafterTable *table);

void rafter_table_print(const RafterTable *table, GString *text);

/* Prints the label, and from column `indent` on the paragraph, broken into lines. */
void rafter_report_paragraph(GString *text, const char *label, guint indent, const char *paragraph);
