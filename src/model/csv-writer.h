/* Writes CSV by RFC 4180, the same in every locale. */
#pragma once

#include <glib.h>

/* Each field ends with a comma, and the end of the record takes the last one back. */

/* NULL is an empty field. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
void rafter_csv_add_text(GString *text, const char *value);

/* An empty field unless the value is known and finite. */
void rafter_csv_add_number(GString *text, double value, gboolean known);

void rafter_csv_end_record(GString *text);
