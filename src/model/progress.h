/* How long work reports on itself. */
#pragma once

#include "model/machine.h"

typedef struct {
    const char *phase;            /* Stable, for programs: "probe", "timing", "counting", "attribution". */
    const char *message;          /* Translated, for people. */
    double fraction;              /* Of this phase, from 0 to 1; negative if unknown. */
    const RafterMachine *machine; /* The roofs so far, or NULL. */
} RafterProgress;

/* Called on the thread that does the work. The report is valid during the call only. */
typedef void (*RafterProgressFunc)(const RafterProgress *progress, gpointer user_data);
