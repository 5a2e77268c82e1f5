#include "app/output-log.h"

#include "model/text.h"

#define MOST_BYTES 65536
#define MOST_LINES 500
#define MOST_LINE_BYTES 1000
#define MESSAGE_PREFIX "rafter: "

void rafter_output_log_append(GString *log, const char *bytes, gsize length)
{
    /* A zero would end the string, and another control character is shown just as it would be. */
    gsize start = log->len;
    g_string_append_len(log, bytes, length);
    for (gsize i = start; i < log->len; i++) {
        if (!log->str[i])
            log->str[i] = '\1';
    }
    if (log->len > MOST_BYTES)
        g_string_overwrite(g_string_erase(log, 0, log->len - MOST_BYTES), 0, "…");
}

/* Without colours and other escape sequences, and from the last carriage return, as a progress bar means it. */
static char *tidy_line(const char *line)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = line; *at; at++) {
        if (at[0] == '\033' && at[1] == '[') {
            at += 2 + strspn(at + 2, G_CSET_DIGITS ";:?");
            if (!*at)
                break;
        } else if (*at == '\r') {
            g_string_truncate(text, at[strspn(at, "\r")] ? 0 : text->len);
        } else if (*at == '\t') {
            g_string_append_len(text, "        ", 8 - text->len % 8);
        } else {
            g_string_append_c(text, *at);
        }
    }
    if (text->len > MOST_LINE_BYTES)
        g_string_append(g_string_truncate(text, MOST_LINE_BYTES), "…");
    return rafter_text_printable(text->str);
}

static const char *find_last_lines(const GString *log)
{
    guint lines = 0;
    for (gsize i = log->len; i > 0; i--) {
        if (log->str[i - 1] == '\n' && ++lines > MOST_LINES)
            return log->str + i;
    }
    return log->str;
}

char *rafter_output_log_get_text(const GString *log)
{
    const char *start = find_last_lines(log);
    g_auto(GStrv) lines = g_strsplit(start, "\n", -1);
    GString *text = g_string_new(start > log->str ? "…\n" : NULL);
    for (guint i = 0; lines[i]; i++) {
        char *message = g_strrstr(lines[i], MESSAGE_PREFIX);
        if (message == lines[i])
            continue;
        if (message)
            *message = '\0'; /* The program did not end its last line. */
        g_autofree char *line = tidy_line(lines[i]);
        g_string_append_printf(text, "%s\n", line);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

char *rafter_output_log_get_last_message(const GString *log)
{
    const char *start = g_strrstr(log->str, MESSAGE_PREFIX);
    if (!start)
        return NULL;
    g_autofree char *message = g_strdelimit(g_strdup(start + strlen(MESSAGE_PREFIX)), "\n", ' ');
    return tidy_line(g_strchomp(message));
}
