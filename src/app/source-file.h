/* The lines around a loop, read from its source file. It blocks, so call it on a worker thread. */
#pragma once

#include <glib.h>

typedef struct {
    char *file;    /* As the profile names it. */
    guint line;    /* 0 if unknown. */
    GStrv folders; /* Where else to look: that of the run, and that of the profile. */
    char *date;    /* Of the recording, ISO 8601; or NULL. */
} RafterSourcePlace;

void rafter_source_place_free(RafterSourcePlace *place);

typedef struct {
    char *path;       /* Where the file was found, or NULL. */
    GPtrArray *lines; /* Printable, and with spaces for tabs. Empty if there are none to show. */
    guint first_line;
    char *remark; /* Translated: why there are no lines, or why they may be the wrong ones. Or NULL. */
} RafterExcerpt;

RafterExcerpt *rafter_excerpt_read(const RafterSourcePlace *place);
void rafter_excerpt_free(RafterExcerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterExcerpt, rafter_excerpt_free)
