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

/* The least times of a row's arithmetic. */
typedef struct {
    RafterCeiling counted;                 /* Of the operations that the lens counts. */
    RafterFigure top_seconds, own_seconds; /* With the row's other work, which takes its time too. */
    const char *no_roof;
} Arithmetic;

static gboolean has_integer_roof(const GPtrArray *roofs)
{
    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        if (roof->kind == RAFTER_ROOF_COMPUTE && rafter_precision_is_integer(roof->precision))
            return TRUE;
    }
    return FALSE;
}

static const char *find_why_no_roof(const RafterCeiling *ceiling, const GPtrArray *roofs, gboolean integer)
{
    if (rafter_figure_is_known(ceiling->own_seconds) && rafter_figure_is_known(ceiling->top_seconds))
        return NULL;
    if (integer && !has_integer_roof(roofs))
        return N_("There is no roof for integer operations.");
    if (ceiling->lacks_matrix_roof)
        return N_("There is no roof for its matrix (tensor) work in that precision.");
    return N_("There is no roof for its precision.");
}

static RafterFigure longer(RafterFigure seconds, RafterFigure other)
{
    return outweighs(other, seconds) ? other : seconds;
}

static RafterCeiling find_ceiling(const RafterLoop *row, const GPtrArray *roofs, gboolean integer)
{
    return integer ? rafter_ceiling_find_integer(row, roofs) : rafter_ceiling_find(row, roofs);
}

static Arithmetic weigh_kind(const RafterLoop *row, const GPtrArray *roofs, gboolean integer)
{
    RafterCeiling ceiling = find_ceiling(row, roofs, integer);

    return (Arithmetic){ceiling, ceiling.top_seconds, ceiling.own_seconds, find_why_no_roof(&ceiling, roofs, integer)};
}

static void add_other_work(Arithmetic *arithmetic, const Arithmetic *other)
{
    arithmetic->top_seconds = longer(arithmetic->top_seconds, other->top_seconds);
    arithmetic->own_seconds = longer(arithmetic->own_seconds, other->own_seconds);
}

static Arithmetic weigh_precision(const RafterLoop *row, const GPtrArray *roofs, RafterPrecision precision)
{
    gboolean integer = rafter_precision_is_integer(precision);
    g_autoptr(GArray) mix = g_array_new(FALSE, FALSE, sizeof(RafterMixEntry));
    RafterLoop part = {.counts = row->counts, .mix = mix};
    RafterFigure *operations = integer ? &part.counts.intops : &part.counts.flops;

    operations->value = 0;
    for (guint i = 0; row->mix != NULL && i < row->mix->len; i++) {
        const RafterMixEntry *entry = &g_array_index(row->mix, RafterMixEntry, i);

        if (entry->precision == precision && rafter_ceiling_counts_entry(entry, integer)) {
            g_array_append_vals(mix, entry, 1);
            operations->value += entry->operations;
        }
    }

    Arithmetic arithmetic = weigh_kind(&part, roofs, integer), all = weigh_kind(row, roofs, integer);
    add_other_work(&arithmetic, &all);
    if (arithmetic.no_roof == NULL && all.no_roof != NULL)
        arithmetic.no_roof = N_("There is no roof for its work in other precisions.");
    return arithmetic;
}

/* The two kinds are taken to run side by side, so the slower gives the roof. */
static Arithmetic weigh_both(const RafterLoop *row, const GPtrArray *roofs)
{
    Arithmetic floats = weigh_kind(row, roofs, FALSE), integers = weigh_kind(row, roofs, TRUE);

    if (row->counts.flops.value <= 0 && row->counts.intops.value <= 0)
        return (Arithmetic){.no_roof = N_("Its floating-point and integer operations were not counted apart.")};
    if (row->counts.intops.value <= 0 || (row->counts.flops.value > 0 && floats.no_roof != NULL))
        return floats;
    if (integers.no_roof != NULL || outweighs(integers.top_seconds, floats.top_seconds)) {
        add_other_work(&integers, &floats);
        return integers;
    }
    add_other_work(&floats, &integers);
    return floats;
}

static Arithmetic weigh_arithmetic(const RafterLoop *row, const RafterLens *lens, const GPtrArray *roofs)
{
    if (lens->counting == RAFTER_COUNT_BOTH)
        return weigh_both(row, roofs);

    gboolean integer = lens->counting == RAFTER_COUNT_INTEGER;
    Arithmetic arithmetic = lens->precision != RAFTER_PRECISION_UNKNOWN ? weigh_precision(row, roofs, lens->precision)
                                                                        : weigh_kind(row, roofs, integer);
    if (integer) {
        Arithmetic floats = weigh_kind(row, roofs, FALSE);

        add_other_work(&arithmetic, &floats);
    }
    return arithmetic;
}

static const char *find_why_unknown(const GPtrArray *roofs, const Arithmetic *arithmetic, const Memory *memory)
{
    if (!memory->has_bytes)
        return N_("Its bytes were not counted.");
    if (roofs->len == 0)
        return N_("There are no roofs.");
    if (arithmetic->no_roof != NULL)
        return arithmetic->no_roof;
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

static const char *find_why_above(const RafterVerdict *verdict, const RafterLoop *row, const GPtrArray *roofs)
{
    const RafterRoof *roof = verdict->binding_roof;

    if (roof->set_by_user)
        return N_("The value that was given to the roof may be too low.");
    if (roof->omits_write_allocate && verdict->roof_fraction.value <= MOST_WRITE_ALLOCATE_FACTOR)
        return N_("That may be right: the roof leaves out write-allocate traffic, so the memory can do more.");
    if (roof->kind == RAFTER_ROOF_COMPUTE && rafter_ceiling_sum_mix(row) <= 0 && has_higher_matrix_roof(roofs, roof))
        return N_("Its instructions are unknown, and it may run on matrix (tensor) units.");
    if (roof->kind == RAFTER_ROOF_MEMORY && verdict->loop->kind == RAFTER_LOOP_KIND_KERNEL &&
        (int)roof->level < RAFTER_N_ROW_LEVELS && verdict->counts->bytes[roof->level].origin == RAFTER_ORIGIN_ESTIMATED)
        return N_("Its bytes there are an estimate and may be too high, so the bound is in doubt.");
    if (roof->value.origin == RAFTER_ORIGIN_MEASURED && verdict->loop->kind != RAFTER_LOOP_KIND_KERNEL)
        return N_("The roofs may be of another machine, or were measured while this one was busy; “rafter probe” "
                  "measures them again.");
    return N_("The roofs may be too low, or of another machine or number of threads.");
}

/* Rates stand for any counts in their proportions, so the missing ones are made up to suit them. */
static RafterCounts complete_counts(const RafterLoop *row)
{
    RafterCounts counts = row->counts;

    if (row->rates == NULL)
        return counts;
    if (!rafter_figure_is_known(counts.flops))
        counts = (RafterCounts){.flops = rafter_figure_measured(fmax(1, rafter_ceiling_sum_mix(row)))};
    if (counts.seconds.value <= 0)
        counts.seconds = rafter_figure_divide(counts.flops, row->rates->flops_per_second);
    for (int level = 0; level < RAFTER_N_ROW_LEVELS; level++) {
        if (!rafter_figure_is_known(counts.bytes[level]))
            counts.bytes[level] = rafter_figure_divide(counts.flops, row->rates->intensity[level]);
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

/* `least` is the time at the roof above its dot. No gain is had from the time that its other work needs. */
static void judge_time(RafterVerdict *verdict, const RafterCounts *counts, RafterFigure least, RafterFigure all_work)
{
    RafterFigure seconds = verdict->counts->seconds;

    verdict->roof_fraction = rafter_figure_divide(least, counts->seconds);
    if (!rafter_figure_is_known(verdict->roof_fraction))
        return;

    verdict->above_roof = is_above_roof(counts, least);
    if (seconds.value <= 0)
        return;

    least = longer(least, all_work);
    least = rafter_figure_scale(least, seconds.value / counts->seconds.value); /* From made-up counts to real ones. */
    verdict->seconds_saved = (RafterFigure){
        .value = fmax(0, seconds.value - least.value),
        .spread = hypot(seconds.spread, least.spread),
        .origin =
            rafter_origin_combine(rafter_origin_combine(verdict->roof_fraction.origin, least.origin), seconds.origin),
    };
}

void rafter_bound_judge(RafterVerdict *verdict, const RafterWork *work, const GPtrArray *roofs)
{
    verdict->bound_unknown = work->no_work;
    if (verdict->bound_unknown != NULL)
        return;

    RafterLoop row = {.counts = complete_counts(&work->row)};
    g_autoptr(GArray) mix = complete_mix(&work->row, row.counts.flops);
    row.mix = mix;

    Arithmetic arithmetic = weigh_arithmetic(&row, &work->lens, roofs);
    RafterCeiling ceiling = arithmetic.counted;
    Memory memory = weigh_memory(&row.counts, roofs);
    verdict->top_roof = ceiling.top_roof;
    verdict->own_roof = ceiling.own_roof;
    verdict->bound_unknown = find_why_unknown(roofs, &arithmetic, &memory);
    if (verdict->bound_unknown != NULL)
        return;

    gboolean by_memory = memory.roof != NULL && outweighs(memory.seconds, arithmetic.own_seconds);
    verdict->limit = by_memory ? rafter_level_name(memory.roof->level) : rafter_bound_name(RAFTER_BOUND_COMPUTE);
    if (memory.is_open_ended || outweighs(memory.possible_seconds, by_memory ? memory.seconds : arithmetic.own_seconds))
        verdict->bound = RAFTER_BOUND_MIXED;
    else
        verdict->bound = by_memory ? RAFTER_BOUND_MEMORY : RAFTER_BOUND_COMPUTE;

    gboolean under_slope = memory.roof != NULL && outweighs(memory.seconds, ceiling.top_seconds);
    RafterFigure least = under_slope ? memory.seconds : ceiling.top_seconds;
    least.origin = rafter_origin_combine(memory.origin, ceiling.top_seconds.origin);
    verdict->binding_roof = under_slope ? memory.roof : ceiling.top_roof;
    judge_time(verdict, &row.counts, least, arithmetic.top_seconds);
    if (verdict->above_roof)
        verdict->above_roof_cause = find_why_above(verdict, &work->row, roofs);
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
