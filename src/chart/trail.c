#include "chart/trail.h"

#include <math.h>

#define HEAVY_SHARE 0.05

RafterPoint rafter_row_place(const RafterVerdict *verdict, RafterLevel level)
{
    return (RafterPoint){log10(verdict->intensity[level].value), log10(verdict->flops_per_second.value)};
}

static const RafterChange *change_since(const RafterVersion *version, const RafterDot *dot)
{
    return dot ? rafter_comparison_find(version->comparison, dot->verdict)
               : rafter_comparison_get_total(version->comparison);
}

static const RafterVerdict *counterpart(const RafterVersion *version, const RafterDot *dot)
{
    if (!dot)
        return rafter_analysis_get_program(version->analysis);
    const RafterChange *change = change_since(version, dot);
    return change ? change->before : NULL;
}

static void finish_leg(GArray *legs, RafterLeg *leg, const RafterVersion *next, const RafterVerdict *after)
{
    leg->next = next;
    leg->after = after;
    leg->was_heavy = leg->before->time_share.value >= HEAVY_SHARE;
    leg->decades = (RafterSegment){rafter_row_place(leg->before, leg->level), rafter_row_place(after, leg->level)};

    /* The last leg must agree with the table, whose comparison also knows how the machine's speed drifted. */
    leg->change = next ? rafter_change_between(leg->version->analysis, leg->before, next->analysis, after)
                       : *change_since(leg->version, leg->dot);
    g_array_append_vals(legs, leg, 1);
}

static void add_trail(GArray *legs, const GArray *versions, RafterLeg leg, const RafterVerdict *present)
{
    for (guint i = 0; i < versions->len; i++) {
        const RafterVersion *version = &g_array_index(versions, RafterVersion, i);
        const RafterVerdict *row = counterpart(version, leg.dot);
        if (!row || !rafter_row_has_dot(row, leg.level))
            continue;
        if (leg.before)
            finish_leg(legs, &leg, version, row);
        leg.version = version;
        leg.before = row;
    }
    if (leg.before)
        finish_leg(legs, &leg, NULL, present);
}

void rafter_trail_add_dot(GArray *legs, const GArray *versions, const RafterDot *dot)
{
    add_trail(legs, versions, (RafterLeg){dot, dot->level}, dot->verdict);
}

void rafter_trail_add_program(GArray *legs, const GArray *versions, const RafterVerdict *program, RafterLevel level)
{
    add_trail(legs, versions, (RafterLeg){NULL, level}, program);
}

double rafter_leg_weight(const RafterLeg *leg)
{
    double speedup = leg->change.speedup.value;
    if (speedup <= 0)
        return 0;
    RafterFigure share = (speedup > 1 ? leg->before : leg->after)->time_share;
    return (1 - fmin(speedup, 1 / speedup)) * (rafter_figure_is_known(share) ? share.value : 1);
}

RafterHit rafter_leg_hit(const RafterLeg *leg, RafterHitKind kind)
{
    return (RafterHit){kind, leg->dot ? leg->dot->verdict : NULL, leg->level, .leg = leg};
}
