/* How the dots have moved since earlier versions of the program. */
#pragma once

#include "chart/dot.h"
#include "chart/hit.h"
#include "model/study.h"

/* A chart leaves out none of so few. */
#define RAFTER_FEW_LEGS 16

/* One step of a row's trail: from its ghost in one version to its next ghost, or to its present dot. */
struct RafterLeg {
    const RafterDot *dot; /* Where the trail ends; NULL if that is the whole program's marker. */
    RafterLevel level;
    gboolean was_heavy;           /* In the ghost's version, however light it is now. */
    const RafterVersion *version; /* Of the ghost. */
    const RafterVersion *next;    /* NULL for the present one. */
    const RafterVerdict *before, *after;
    RafterSegment decades;
    RafterChange change;
};

/* Appends the RafterLegs of a dot, the oldest first. `versions` are RafterVersion. A version in which the row has no
 * counterpart, or that has no dot at this level, is passed over. */
void rafter_trail_add_dot(GArray *legs, const GArray *versions, const RafterDot *dot);

/* The same for the whole program, which must have a dot at this level. */
void rafter_trail_add_program(GArray *legs, const GArray *versions, const RafterVerdict *program, RafterLevel level);

/* How much the change matters: the seconds gained or lost, as a share of the time of the version in which the row was
 * slower. */
double rafter_leg_weight(const RafterLeg *leg);

/* In decades. The row must have a dot at this level. */
RafterPoint rafter_row_place(const RafterVerdict *verdict, RafterLevel level);

RafterHit rafter_leg_hit(const RafterLeg *leg, RafterHitKind kind);

/* A leg in view. */
typedef struct {
    const RafterLeg *leg;
    RafterPoint ghost;
    RafterSegment line;
    gboolean has_ghost, has_line, has_head;
    gboolean prominent; /* Its row is selected or hot, or was heavy. */
} RafterArrow;
