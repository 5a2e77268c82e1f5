/* Where a row's code is, without what differs from one build to the next. */
#pragma once

#include "model/loop.h"

typedef struct {
    const char *function; /* Or the name of a kernel or a region. Without the suffix of a clone. */
    const char *file;     /* Its base name, or "". */
    const char *module;   /* Or "". */
    guint line;           /* Of a loop or a function; 0 if unknown. */
    gboolean is_loop;
    gboolean is_nameless; /* `function` is only an address. */
} RafterPlace;

/* The strings are the row's, or kept in `strings`. */
RafterPlace rafter_place_of_row(const RafterLoop *row, GStringChunk *strings);

/* A function's name without its parameters and its "void". Template arguments stay. */
char *rafter_place_strip_parameters(const char *function);
