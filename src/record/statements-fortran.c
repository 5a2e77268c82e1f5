/* Finds the `do` loops of Fortran, line by line. */
#include "record/statements.h"

#include <string.h>

typedef struct {
    RafterStatement *statement;
    guint64 label; /* Of its last statement; 0 if `end do` ends it. */
} OpenLoop;

typedef struct {
    GPtrArray *statements;
    GArray *open;
    GRegex *loop, *end, *directive_start;
    RafterDirective directive;
} Parser;

static OpenLoop *get_innermost(const Parser *self)
{
    return self->open->len > 0 ? &g_array_index(self->open, OpenLoop, self->open->len - 1) : NULL;
}

static gboolean close_loop(Parser *self, guint64 label, guint line)
{
    const OpenLoop *innermost = get_innermost(self);

    if (!innermost || innermost->label != label)
        return FALSE;
    innermost->statement->last_line = line;
    g_array_set_size(self->open, self->open->len - 1);
    return TRUE;
}

static void parse_statement(Parser *self, const char *text, guint line)
{
    const guint64 label = g_ascii_strtoull(text, NULL, 10);
    g_autoptr(GMatchInfo) match = NULL;
    gboolean closed = FALSE;

    /* Several loops can end at one label. */
    while (label > 0 && close_loop(self, label, line))
        closed = TRUE;

    if (g_regex_match(self->loop, text, 0, &match)) {
        const OpenLoop *parent = get_innermost(self);
        g_autofree char *last_label = g_match_info_fetch(match, 1);
        const OpenLoop loop = {
            rafter_statements_add(self->statements, line, parent ? parent->statement : NULL, self->directive),
            last_label ? g_ascii_strtoull(last_label, NULL, 10) : 0,
        };
        g_array_append_val(self->open, loop);
    } else if (!closed && g_regex_match(self->end, text, 0, NULL)) {
        close_loop(self, 0, line);
    }
    self->directive = (RafterDirective){0};
}

static void parse_line(Parser *self, char *text, guint line, gboolean fixed_form)
{
    g_autoptr(GMatchInfo) match = NULL;
    int end;

    if (g_regex_match(self->directive_start, text, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &end)) {
        rafter_directive_parse(&self->directive, text + end, strlen(text + end), line);
        return;
    }
    if (fixed_form && text[0] && strchr("cC*", text[0]))
        return;

    /* Nothing after the start of a string can be a keyword that matters here. */
    text[strcspn(text, "!'\"")] = '\0';
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    for (guint i = 0; parts[i]; i++)
        if (g_strstrip(parts[i])[0])
            parse_statement(self, parts[i], line);
}

void rafter_statements_parse_fortran(GPtrArray *statements, const char *text, gboolean fixed_form)
{
    const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
    g_autoptr(GRegex) loop = g_regex_new("^\\d*\\s*(?:\\w+\\s*:\\s*)?do(?:\\s+(\\d+)\\b|$|\\s+[a-z&])", flags, 0, NULL);
    g_autoptr(GRegex) end = g_regex_new("^\\d*\\s*end\\s*do\\b", flags, 0, NULL);
    g_autoptr(GRegex) directive_start = g_regex_new("^\\s*[!c*]\\$omp", flags, 0, NULL);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenLoop));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Parser parser = {statements, open, loop, end, directive_start};

    for (guint i = 0; lines[i]; i++)
        parse_line(&parser, lines[i], i + 1, fixed_form);
}
