#include "model/csv-writer.h"

#include "model/json-writer.h"
#include "model/text.h"

#include <math.h>
#include <string.h>

void rafter_csv_end_record(GString *text)
{
    g_string_append(g_string_truncate(text, text->len - 1), "\r\n");
}

void rafter_csv_add_text(GString *text, const char *value)
{
    g_autofree char *printable = rafter_text_printable(value != NULL ? value : "");
    gboolean quoted = strpbrk(printable, ",;\"") != NULL;
    char first = printable[strspn(printable, " ")];

    if (quoted)
        g_string_append_c(text, '"');
    if (first != '\0' && strchr("=+-@", first) != NULL)
        g_string_append_c(text, '\''); /* Or a spreadsheet would run it as a formula. */
    for (const char *at = printable; *at != '\0'; at++) {
        if (*at == '"')
            g_string_append_c(text, '"');
        g_string_append_c(text, *at);
    }
    g_string_append(text, quoted ? "\"," : ",");
}

void rafter_csv_add_number(GString *text, double value, gboolean known)
{
    if (known && isfinite(value))
        rafter_json_append_number(text, value);
    g_string_append_c(text, ',');
}
