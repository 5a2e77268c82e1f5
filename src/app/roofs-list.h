/* The roofs that the user can change: all that the machine has for the threads that the chart shows. */
#pragma once

#include "app/view-state.h"

typedef struct {
    const RafterRoof *roof; /* With the user's value, if there is one. */
    const RafterRoof *own;  /* As the machine has it; NULL if the user added it. */
    gboolean shown;
    gboolean drawable; /* Else the chart counts other operations. */
} RafterListedRoof;

typedef struct {
    guint threads;   /* 0 if unknown. */
    GArray *entries; /* RafterListedRoof, group by group. A value of the user's does not move its roof. */
    GPtrArray *roofs, *own_roofs;
} RafterRoofsList;

/* The state must have a document. */
RafterRoofsList *rafter_roofs_list_new(RafterViewState *state);
void rafter_roofs_list_free(RafterRoofsList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterRoofsList, rafter_roofs_list_free)

const RafterListedRoof *rafter_roofs_list_find(const RafterRoofsList *list, const char *name);

/* Both are translated: "Memory", "FP64"; and "Measured: 45.0 GB/s", or what stands for that in a roof of the user's. */
char *rafter_listed_roof_name_group(const RafterListedRoof *entry);
char *rafter_listed_roof_describe_own(const RafterListedRoof *entry);

char *rafter_roofs_list_format_value(const RafterRoof *roof);
