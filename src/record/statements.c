#include "record/statements.h"

#include <string.h>

void rafter_directive_parse(RafterDirective *directive, const char *text, gsize length, guint line)
{
    static const char *const loop_words[] = {"for", "do", "simd", "loop", "taskloop", "distribute", NULL};
    g_autofree char *lower = g_ascii_strdown(text, (gssize)length);
    g_auto(GStrv) words = g_strsplit_set(lower, " \t\r\n\\(),&", -1);

    for (guint i = 0; words[i] && !g_str_equal(words[i], "end"); i++) {
        if (g_strv_contains(loop_words, words[i]) && !directive->line)
            *directive = (RafterDirective){line, 1};
        if (g_str_equal(words[i], "collapse") && directive->line) {
            const char *number = strpbrk(strstr(lower, "collapse"), "123456789");
            directive->levels = number ? *number - '0' : 1;
        }
    }
}

RafterStatement *rafter_statements_add(GPtrArray *statements, guint line, const RafterStatement *parent,
                                       RafterDirective directive)
{
    RafterStatement *statement = g_new0(RafterStatement, 1);
    const guint inherited = parent && parent->parallel_levels > 0 ? parent->parallel_levels - 1 : 0;

    *statement = (RafterStatement){
        directive.line ? directive.line : line, line, line, directive.line ? directive.levels : inherited, parent,
    };
    g_ptr_array_add(statements, statement);
    return statement;
}

GPtrArray *rafter_statements_parse(const char *file_name, const char *text)
{
    static const char *const c[] = {"c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "tcc", "ipp", "cu", NULL};
    static const char *const fixed_fortran[] = {"f", "for", "f77", "ftn", NULL};
    static const char *const free_fortran[] = {"f90", "f95", "f03", "f08", "f18", NULL};
    GPtrArray *statements = g_ptr_array_new_with_free_func(g_free);
    const char *dot = strrchr(file_name, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);

    if (g_strv_contains(c, extension))
        rafter_statements_parse_c(statements, text);
    else if (g_strv_contains(fixed_fortran, extension) || g_strv_contains(free_fortran, extension))
        rafter_statements_parse_fortran(statements, text, g_strv_contains(fixed_fortran, extension));
    return statements;
}

const RafterStatement *rafter_statements_find(const GPtrArray *statements, guint line)
{
    for (guint i = statements->len; i-- > 0;) {
        const RafterStatement *statement = statements->pdata[i];
        if (statement->first_line <= line && line <= statement->last_line)
            return statement;
    }
    return NULL;
}
