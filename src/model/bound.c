#include "model/bound.h"

#include "model/ceiling.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A recording has thousands of rows, of which two deviations would flag dozens by chance. */
#define DEVIATIONS_ABOVE_ROOF 3

typedef struct {
    RafterFigure seconds; /* The largest least time of the levels with known bytes. */
    RafterLevel level;
    RafterFigure possible_seconds; /* The same if the bytes of the last such level came from the slowest below it. */
    RafterOrigin origin;           /* Of all the least times. */
    gboolean has_bytes;
    gboolean is_open_ended; /* Bytes may reach DRAM, and neither their number nor its bandwidth is known. */
} Memory;

static RafterFigure find_bandwidth(const GPtrArray *roofs, RafterLevel level)
{
    RafterFigure highest = {0};

    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        if (roof->kind == RAFTER_ROOF_MEMORY && roof->level == level && roof->value.value > highest.value)
            highest = roof->value;
    }
    return highest;
}

static gboolean outweighs(RafterFigure figure, RafterFigure other)
{
    return rafter_figure_is_known(figure) && (!rafter_figure_is_known(other) || figure.value > other.value);
}

static Memory weigh_memory(const RafterCounts *counts, const GPtrArray *roofs)
{
    Memory memory = {.origin = RAFTER_ORIGIN_MEASURED};
    RafterFigure bytes = {0};

    for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++) {
        gboolean known = rafter_figure_is_known(counts->bytes[level]);
        if (known) {
            bytes = counts->bytes[level];
            memory.has_bytes = TRUE;
            memory.possible_seconds = (RafterFigure){0};
        }

        RafterFigure seconds = rafter_figure_divide(bytes, find_bandwidth(roofs, level));
        if (known && rafter_figure_is_known(seconds))
            memory.origin = rafter_origin_combine(memory.origin, seconds.origin);
        if (known && outweighs(seconds, memory.seconds)) {
            memory.seconds = seconds;
            memory.level = level;
        } else if (!known && outweighs(seconds, memory.possible_seconds)) {
            memory.possible_seconds = seconds;
        }
    }
    memory.is_open_ended = bytes.value > 0 && !rafter_figure_is_known(counts->bytes[RAFTER_LEVEL_DRAM]) &&
                           !rafter_figure_is_known(find_bandwidth(roofs, RAFTER_LEVEL_DRAM));
    return memory;
}

static const char *find_why_unknown(const RafterCounts *counts, const GPtrArray *roofs, const RafterCeiling *ceiling,
                                    const Memory *memory)
{
    if (!rafter_figure_is_known(counts->flops))
        return N_("Its operations were not counted.");
    if (counts->flops.value <= 0)
        return N_("It does no floating-point arithmetic.");
    if (!memory->has_bytes)
        return N_("Its bytes were not counted.");
    if (roofs->len == 0)
        return N_("There are no roofs.");
    if (!rafter_figure_is_known(ceiling->own_seconds) || !rafter_figure_is_known(ceiling->top_seconds))
        return N_("There is no roof for its precision.");
    if (!rafter_figure_is_known(memory->seconds) && !rafter_figure_is_known(memory->possible_seconds))
        return N_("There is no roof for the memory level of its bytes.");
    return NULL;
}

static gboolean is_above_roof(const RafterCounts *counts, RafterFigure least)
{
    double spread = counts->seconds.spread;

    /* Had it run at the roof, it would have got more samples, and their number would vary by its square root. */
    if (counts->samples.value > 0)
        spread = MAX(spread, sqrt(least.value * counts->seconds.value / counts->samples.value));

    double rounding = 1e-9 * least.value;
    return least.value - counts->seconds.value > DEVIATIONS_ABOVE_ROOF * hypot(spread, least.spread) + rounding;
}

static void judge_time(RafterVerdict *verdict, RafterFigure least)
{
    const RafterCounts *counts = &verdict->loop->counts;

    verdict->roof_fraction = rafter_figure_divide(least, counts->seconds);
    if (!rafter_figure_is_known(verdict->roof_fraction))
        return;

    verdict->seconds_saved = (RafterFigure){
        .value = MAX(0, counts->seconds.value - least.value),
        .spread = hypot(counts->seconds.spread, least.spread),
        .origin = verdict->roof_fraction.origin,
    };
    verdict->above_roof = is_above_roof(counts, least);
}

void rafter_bound_judge(RafterVerdict *verdict, const GPtrArray *roofs)
{
    const RafterCounts *counts = &verdict->loop->counts;
    RafterCeiling ceiling = rafter_ceiling_find(verdict->loop, roofs);
    Memory memory = weigh_memory(counts, roofs);

    verdict->top_roof = ceiling.top_roof;
    verdict->own_roof = ceiling.own_roof;
    verdict->bound_unknown = find_why_unknown(counts, roofs, &ceiling, &memory);
    if (verdict->bound_unknown != NULL)
        return;

    gboolean by_memory = outweighs(memory.seconds, ceiling.own_seconds);
    verdict->limit = by_memory ? rafter_level_name(memory.level) : rafter_bound_name(RAFTER_BOUND_COMPUTE);
    if (memory.is_open_ended || outweighs(memory.possible_seconds, by_memory ? memory.seconds : ceiling.own_seconds))
        verdict->bound = RAFTER_BOUND_MIXED;
    else
        verdict->bound = by_memory ? RAFTER_BOUND_MEMORY : RAFTER_BOUND_COMPUTE;

    RafterFigure least = outweighs(memory.seconds, ceiling.top_seconds) ? memory.seconds : ceiling.top_seconds;
    least.origin = rafter_origin_combine(memory.origin, ceiling.top_seconds.origin);
    judge_time(verdict, least);
}

const char *rafter_bound_name(RafterBound bound)
{
    static const char *const names[] = {
        [RAFTER_BOUND_UNKNOWN] = N_("unknown"),
        [RAFTER_BOUND_MEMORY] = N_("memory"),
        [RAFTER_BOUND_MIXED] = N_("mixed"),
        [RAFTER_BOUND_COMPUTE] = N_("compute"),
    };

    g_return_val_if_fail(bound < G_N_ELEMENTS(names), NULL);
    return names[bound];
}
