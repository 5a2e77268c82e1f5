/* What the table and the details call a row. All text is plain and printable. */
#pragma once

#include "model/analysis.h"

/* From those of the rows (RafterVerdict) that would look alike, such as a template's instances, to the few words that
 * tell them apart. */
GHashTable *rafter_row_names_distinguish(const GPtrArray *rows);

/* The user's name; or else the function without its lists, and what `distinctions` has for the row. */
char *rafter_row_names_short(const RafterVerdict *row, const RafterSettings *settings, GHashTable *distinctions);

/* The function with its lists, or the row's name if it has no file to be placed by. Not yet printable. */
const char *rafter_row_names_own(const RafterLoop *loop);

/* "stream.c:12", or the module without a file; or NULL. */
char *rafter_row_names_place(const RafterLoop *loop);

/* The same with the file's folders; NULL without a file. */
char *rafter_row_names_path(const RafterLoop *loop);
