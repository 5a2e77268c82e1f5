/* Which files the paths that a user names stand for. */
#pragma once

#include "import/format.h"

typedef struct {
    char *path;
    const RafterFormat *only_if; /* For a file that nobody named: the format that it must have to count. Else NULL. */
} RafterPath;

/* RafterPaths, each file once: those named, those in the folders named, and those that belong beside them. */
GArray *rafter_paths_expand(const char *const *paths, GError **error);
