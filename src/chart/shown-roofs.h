/* The roofs that a chart shows, out of the many that a machine has. */
#pragma once

#include "chart/dot.h"

typedef struct {
    RafterRoof *roof; /* Owned. */
    double decades;   /* Of its value. */
    gboolean emphasised;
} RafterShownRoof;

typedef struct {
    const GArray *dots; /* RafterDot */
    RafterLevel level;  /* Whose bytes the dots are drawn with. */
    guint threads;
    gboolean all;
    const RafterVerdict *selected; /* Or NULL. */
} RafterRoofRequest;

/* RafterShownRoofs: the memory roofs, then the compute roofs, each kind highest first. `main_roof` gets the top roof of
 * the precision that matters most, which the array owns, or NULL. */
GArray *rafter_shown_roofs_new(const RafterMachine *machine, const RafterRoofRequest *request,
                               const RafterRoof **main_roof);
