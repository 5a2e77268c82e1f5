#include "model/match-place.h"

#include <string.h>

#define ADVISOR_LOOP "[loop in "

static const char *find_base_name(const char *path)
{
    const char *base = path;

    for (const char *at = path; *at != '\0'; at++) {
        if (*at == '/' || *at == '\\')
            base = at + 1;
    }
    return base;
}

/* Those of GCC and clang, and of Intel's compilers, whose names of OpenMP regions hold a line. */
static const char *strip_clone_suffix(const char *function, GStringChunk *strings)
{
    static const char *const suffixes[] = {
        " [clone ", "._omp_fn.",  ".omp_outlined", ".constprop.", ".isra.", ".part.", ".cold",
        ".llvm.",   ".lto_priv.", ".DIR.OMP.",     ".extracted",  "_$omp$", "$omp$",
    };
    const char *end = NULL;

    if (strpbrk(function, ".$") == NULL)
        return function;
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const char *found = strstr(function, suffixes[i]);

        if (found != NULL && found != function && (end == NULL || found < end))
            end = found;
    }
    return end != NULL ? g_string_chunk_insert_len(strings, function, end - function) : function;
}

/* "triad (stream.c:12)" or "[loop in triad at stream.c:12]", for a row that has nothing but its name. */
static void parse_name(const char *name, RafterPlace *place, GStringChunk *strings)
{
    const gboolean is_advisors = g_str_has_prefix(name, ADVISOR_LOOP);
    const char *start = is_advisors ? name + strlen(ADVISOR_LOOP) : name, *separator = is_advisors ? " at " : " (";
    const char *end = g_strrstr(start, separator), *colon = end != NULL ? strrchr(end, ':') : NULL;
    if (colon == NULL || memchr(end, '.', colon - end) == NULL)
        return;

    char *rest = NULL;
    const guint64 line = g_ascii_strtoull(colon + 1, &rest, 10);
    if (line == 0 || line > G_MAXUINT || !g_str_equal(rest, is_advisors ? "]" : ")"))
        return;

    const char *file = end + strlen(separator);
    place->function = g_string_chunk_insert_len(strings, start, end - start);
    place->file = find_base_name(g_string_chunk_insert_len(strings, file, colon - file));
    place->line = (guint)line;
    place->is_loop = TRUE;
}

RafterPlace rafter_place_of_row(const RafterLoop *row, GStringChunk *strings)
{
    RafterPlace place = {
        .function = row->name,
        .file = row->file != NULL ? find_base_name(row->file) : "",
        .module = row->module != NULL ? row->module : "",
        .line = row->line,
    };

    if (row->function != NULL && (row->kind == RAFTER_LOOP_KIND_LOOP || row->kind == RAFTER_LOOP_KIND_FUNCTION)) {
        place.function = row->function;
        place.is_loop = row->kind == RAFTER_LOOP_KIND_LOOP;
    } else if (row->kind != RAFTER_LOOP_KIND_PROGRAM) {
        parse_name(row->name, &place, strings);
    }

    /* "libm.so.6+0x1180" from the recorder, "func@0x1180" from Intel's tools. */
    const char *after_module =
        g_str_has_prefix(place.function, place.module) ? place.function + strlen(place.module) : "";
    if (g_str_has_prefix(after_module, "+0x"))
        place.function = after_module;
    place.is_nameless = g_str_has_prefix(place.function, "+0x") || g_str_has_prefix(place.function, "func@0x");
    place.function = strip_clone_suffix(place.function, strings);
    return place;
}

char *rafter_place_strip_parameters(const char *function)
{
    const char *start = g_str_has_prefix(function, "void ") ? function + strlen("void ") : function;
    const char *at = strrchr(start, ')');
    if (at == NULL || (at[1] != '\0' && !g_str_equal(at + 1, " const")))
        return g_strdup(start);

    /* After a space, brackets hold a remark: "solve (rank 1)". */
    for (int depth = 0; at > start; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return at[-1] != ' ' ? g_strndup(start, at - start) : g_strdup(start);
    }
    return g_strdup(start);
}
