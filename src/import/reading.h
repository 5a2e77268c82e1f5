/* What one run in one file says, before it is joined with the others. */
#pragma once

#include "import/reader.h"

typedef struct {
    RafterProfile *profile;
    char *name;                   /* Of its file, for messages. */
    guint file;                   /* The position of that file in the import. */
    const RafterFormat *format;   /* NULL for a .rafter file. */
    char *advice[RAFTER_N_NEEDS]; /* Commands, or NULL. */
    char *other_machine;          /* Its machine's name, if the same tool gave another in an earlier run; or NULL. */
    GPtrArray *rows;              /* Once joined: the RafterLoops that its rows went into. Not owned. */
} RafterReading;

/* Takes the profile. */
RafterReading *rafter_reading_new(RafterProfile *profile, const char *name, guint file, const RafterFormat *format);
void rafter_reading_free(RafterReading *reading);

/* Refuses figures that cannot be saved, makes all text valid UTF-8, and drops roofs without a value. */
gboolean rafter_reading_check(RafterReading *reading, GError **error);
