#include "model/bound.h"

#include "model/ceiling.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A recording has thousands of rows, of which two deviations would flag dozens by chance. */
#define DEVIATIONS_ABOVE_ROOF 3

/* A copy moves three lines for the two that a benchmark without write-allocates counts. */
#define MOST_WRITE_ALLOCATE_FACTOR 1.5

typedef struct {
    RafterFigure seconds;          /* The largest least time of the levels with known bytes. */
    const RafterRoof *roof;        /* That gives it. */
    RafterFigure possible_seconds; /* The same if the bytes of the last such level came from the slowest below it. */
    RafterOrigin origin;           /* Of all the least times. */
    gboolean has_bytes;
    gboolean is_open_ended; /* Bytes may reach DRAM, and its bandwidth is unknown. */
} Memory;

static const RafterRoof *find_memory_roof(const GPtrArray *roofs, RafterLevel level)
{
    const RafterRoof *highest = NULL;

    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        if (roof->kind == RAFTER_ROOF_MEMORY && roof->level == level &&
            (highest == NULL || roof->value.value > highest->value.value))
            highest = roof;
    }
    return highest;
}

static RafterFigure time_to_move(RafterFigure bytes, const RafterRoof *roof)
{
    return roof != NULL ? rafter_figure_divide(bytes, roof->value) : (RafterFigure){0};
}

static gboolean outweighs(RafterFigure figure, RafterFigure other)
{
    return rafter_figure_is_known(figure) && (!rafter_figure_is_known(other) || figure.value > other.value);
}

static void weigh_level(Memory *memory, RafterFigure bytes, const RafterRoof *roof)
{
    RafterFigure seconds = time_to_move(bytes, roof);

    memory->has_bytes = TRUE;
    if (rafter_figure_is_known(seconds))
        memory->origin = rafter_origin_combine(memory->origin, seconds.origin);
    if (outweighs(seconds, memory->seconds)) {
        memory->seconds = seconds;
        memory->roof = roof;
    }
}

static Memory weigh_memory(const RafterCounts *counts, const GPtrArray *roofs)
{
    Memory memory = {.origin = RAFTER_ORIGIN_MEASURED};
    RafterFigure bytes = {0};

    for (RafterLevel level = 0; level <= RAFTER_LEVEL_DRAM; level++) {
        const RafterRoof *roof = find_memory_roof(roofs, level);

        if (rafter_figure_is_known(counts->bytes[level])) {
            bytes = counts->bytes[level];
            weigh_level(&memory, bytes, roof);
            memory.possible_seconds = (RafterFigure){0};
        } else if (outweighs(time_to_move(bytes, roof), memory.possible_seconds)) {
            memory.possible_seconds = time_to_move(bytes, roof);
        }
    }
    memory.is_open_ended = bytes.value > 0 && find_memory_roof(roofs, RAFTER_LEVEL_DRAM) == NULL;
    if (counts->bytes[RAFTER_LEVEL_SHARED].value > 0)
        weigh_level(&memory, counts->bytes[RAFTER_LEVEL_SHARED], find_memory_roof(roofs, RAFTER_LEVEL_SHARED));
    return memory;
}

static gboolean has_intensity(const RafterRates *rates)
{
    for (int level = 0; level < RAFTER_N_ROW_LEVELS; level++) {
        if (rates->intensity[level].value > 0)
            return TRUE;
    }
    return FALSE;
}

const char *rafter_bound_why_not_judged(const RafterLoop *loop)
{
    RafterFigure flops = loop->counts.flops;

    if (rafter_warnings_find(loop->warnings, "faulty-counter") != NULL)
        return N_("One of its counters is faulty.");
    if (!rafter_figure_is_known(flops) && loop->rates != NULL) {
        flops = loop->rates->flops_per_second;
        if (!rafter_figure_is_known(flops) && has_intensity(loop->rates))
            return NULL;
    }
    if (flops.value > 0)
        return NULL;
    if (flops.origin == RAFTER_ORIGIN_MEASURED)
        return N_("It does no floating-point arithmetic.");
    if (rafter_figure_is_known(flops)) /* Other tools often count only some precisions. */
        return N_("No floating-point arithmetic was counted in it.");
    if (loop->counts.intops.value > 0)
        return N_("Only its integer operations were counted.");
    if (loop->total != NULL && loop->total->flops.value > 0)
        return N_("Its operations are known only together with those of inner loops and callees.");
    return N_("Its operations were not counted.");
}

static const char *find_why_unknown(const GPtrArray *roofs, const RafterCeiling *ceiling, const Memory *memory)
{
    if (!memory->has_bytes)
        return N_("Its bytes were not counted.");
    if (roofs->len == 0)
        return N_("There are no roofs.");
    if (ceiling->lacks_matrix_roof)
        return N_("There is no roof for its matrix (tensor) work in that precision.");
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

static gboolean has_higher_matrix_roof(const GPtrArray *roofs, const RafterRoof *top)
{
    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        if (rafter_roof_is_matrix(roof) && roof->value.value > top->value.value)
            return TRUE;
    }
    return FALSE;
}

static const char *find_why_above(const RafterVerdict *verdict, const RafterRoof *roof, const GPtrArray *roofs)
{
    if (roof->omits_write_allocate && verdict->roof_fraction.value <= MOST_WRITE_ALLOCATE_FACTOR)
        return N_("That may be right: the roof leaves out write-allocate traffic, so the memory can do more.");
    if (roof->kind == RAFTER_ROOF_COMPUTE && rafter_ceiling_sum_mix(verdict->loop) <= 0 &&
        has_higher_matrix_roof(roofs, roof))
        return N_("Its instructions are unknown, and it may run on matrix (tensor) units.");
    if (roof->kind == RAFTER_ROOF_MEMORY && verdict->loop->kind == RAFTER_LOOP_KIND_KERNEL &&
        (int)roof->level < RAFTER_N_ROW_LEVELS &&
        verdict->loop->counts.bytes[roof->level].origin == RAFTER_ORIGIN_ESTIMATED)
        return N_("Its bytes there are an estimate and may be too high, so the bound is in doubt.");
    if (roof->value.origin == RAFTER_ORIGIN_MEASURED && verdict->loop->kind != RAFTER_LOOP_KIND_KERNEL)
        return N_("The roofs may be of another machine, or were measured while this one was busy; “rafter probe” "
                  "measures them again.");
    return N_("The roofs may be too low, or of another machine or number of threads.");
}

/* Rates stand for any counts in their proportions, so the missing ones are made up to suit them. */
static RafterCounts complete_counts(const RafterVerdict *verdict)
{
    RafterCounts counts = verdict->loop->counts;

    if (verdict->loop->rates == NULL)
        return counts;
    if (!rafter_figure_is_known(counts.flops))
        counts = (RafterCounts){.flops = rafter_figure_measured(fmax(1, rafter_ceiling_sum_mix(verdict->loop)))};
    if (counts.seconds.value <= 0)
        counts.seconds = rafter_figure_divide(counts.flops, verdict->flops_per_second);
    for (int level = 0; level < RAFTER_N_ROW_LEVELS; level++) {
        if (!rafter_figure_is_known(counts.bytes[level]))
            counts.bytes[level] = rafter_figure_divide(counts.flops, verdict->intensity[level]);
    }
    return counts;
}

/* NULL if nothing is known of it. */
static GArray *complete_mix(const RafterLoop *loop, RafterFigure flops)
{
    RafterLoop made = {.mix = loop->mix != NULL ? g_array_ref(loop->mix) : NULL};

    if (made.mix == NULL && loop->rates != NULL && loop->rates->precision != RAFTER_PRECISION_UNKNOWN)
        rafter_loop_add_mix(&made, &(RafterMixEntry){loop->rates->precision, .operations = flops.value});
    return made.mix;
}

static void judge_time(RafterVerdict *verdict, const RafterCounts *counts, RafterFigure least)
{
    RafterFigure seconds = verdict->loop->counts.seconds;

    verdict->roof_fraction = rafter_figure_divide(least, counts->seconds);
    if (!rafter_figure_is_known(verdict->roof_fraction))
        return;

    verdict->above_roof = is_above_roof(counts, least);
    if (seconds.value <= 0)
        return;

    least = rafter_figure_scale(least, seconds.value / counts->seconds.value); /* From made-up counts to real ones. */
    verdict->seconds_saved = (RafterFigure){
        .value = fmax(0, seconds.value - least.value),
        .spread = hypot(seconds.spread, least.spread),
        .origin = rafter_origin_combine(verdict->roof_fraction.origin, seconds.origin),
    };
}

void rafter_bound_judge(RafterVerdict *verdict, const GPtrArray *roofs)
{
    verdict->bound_unknown = rafter_bound_why_not_judged(verdict->loop);
    if (verdict->bound_unknown != NULL)
        return;

    RafterLoop work = {.counts = complete_counts(verdict)};
    g_autoptr(GArray) mix = complete_mix(verdict->loop, work.counts.flops);
    work.mix = mix;

    RafterCeiling ceiling = rafter_ceiling_find(&work, roofs);
    Memory memory = weigh_memory(&work.counts, roofs);
    verdict->top_roof = ceiling.top_roof;
    verdict->own_roof = ceiling.own_roof;
    verdict->bound_unknown = find_why_unknown(roofs, &ceiling, &memory);
    if (verdict->bound_unknown != NULL)
        return;

    gboolean by_memory = memory.roof != NULL && outweighs(memory.seconds, ceiling.own_seconds);
    verdict->limit = by_memory ? rafter_level_name(memory.roof->level) : rafter_bound_name(RAFTER_BOUND_COMPUTE);
    if (memory.is_open_ended || outweighs(memory.possible_seconds, by_memory ? memory.seconds : ceiling.own_seconds))
        verdict->bound = RAFTER_BOUND_MIXED;
    else
        verdict->bound = by_memory ? RAFTER_BOUND_MEMORY : RAFTER_BOUND_COMPUTE;

    gboolean under_slope = memory.roof != NULL && outweighs(memory.seconds, ceiling.top_seconds);
    RafterFigure least = under_slope ? memory.seconds : ceiling.top_seconds;
    least.origin = rafter_origin_combine(memory.origin, ceiling.top_seconds.origin);
    verdict->binding_roof = under_slope ? memory.roof : ceiling.top_roof;
    judge_time(verdict, &work.counts, least);
    if (verdict->above_roof)
        verdict->above_roof_cause = find_why_above(verdict, verdict->binding_roof, roofs);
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
