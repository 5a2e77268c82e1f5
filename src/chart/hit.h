/* What lies under the pointer. */
#pragma once

#include "model/analysis.h"

typedef enum {
    RAFTER_HIT_NOTHING,
    RAFTER_HIT_DOT, /* Or its label. */
    RAFTER_HIT_EDGE_MARKER,
    RAFTER_HIT_ROOF, /* Or its label. */
    RAFTER_HIT_RIDGE,
} RafterHitKind;

/* The roofs hold until the chart's selection or choice of roofs changes. */
typedef struct {
    RafterHitKind kind;
    const RafterVerdict *verdict; /* Of a dot; of an edge marker, the heaviest it points to. */
    RafterLevel level;            /* Whose bytes that dot is drawn with. */
    guint count;                  /* The dots that an edge marker points to. */
    const RafterRoof *roof;       /* Of a ridge, the memory roof. */
} RafterHit;
