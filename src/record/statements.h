/* The loop statements of a C, C++ or Fortran source file.
 *
 * Debug information does not describe loops, and for OpenMP and vectorised Fortran loops it never even mentions the
 * line of the `for` or `do`. The text does. */
#pragma once

#include <glib.h>

typedef struct RafterStatement RafterStatement;

struct RafterStatement {
    guint first_line; /* That of its directive, if it has one. */
    guint line;       /* Of the keyword. */
    guint last_line;
    guint parallel_levels; /* How many loops an OpenMP directive shares out, from this one inwards. */
    const RafterStatement *parent;
};

/* RafterStatement, in the order of their lines. The name gives the language; for an unknown one there are none. */
GPtrArray *rafter_statements_parse(const char *file_name, const char *text);

/* The innermost that holds the line, or NULL. */
const RafterStatement *rafter_statements_find(const GPtrArray *statements, guint line);

/* For the parsers of the languages. */

typedef struct {
    guint line; /* 0 if there is none. */
    guint levels;
} RafterDirective;

/* Notes an OpenMP directive, from its text after "omp", if it applies to a loop. */
void rafter_directive_parse(RafterDirective *directive, const char *text, gsize length, guint line);

RafterStatement *rafter_statements_add(GPtrArray *statements, guint line, const RafterStatement *parent,
                                       RafterDirective directive);

void rafter_statements_parse_c(GPtrArray *statements, const char *text);
void rafter_statements_parse_fortran(GPtrArray *statements, const char *text, gboolean fixed_form);
