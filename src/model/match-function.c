#include "model/match-function.h"

#include "model/match-order.h"

/* Deeper nests are cycles in a damaged file. */
#define MOST_ANCESTORS 64

typedef enum {
    BY_NOTHING,
    BY_ADDRESS,
    BY_LINE,
} Placing;

/* The loops of the source, each with its rows. */
typedef struct {
    GArray *loops;     /* RafterSourceLoopWork */
    GPtrArray *copies; /* For each, an array of RafterMatchItem. */
} Outline;

static void outline_clear(Outline *outline)
{
    g_array_unref(outline->loops);
    g_ptr_array_unref(outline->copies);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

static gint64 get_address(const RafterMatchItem *item)
{
    const GArray *parts = item->row->parts;

    return parts != NULL && parts->len > 0 ? (gint64)(g_array_index(parts, RafterLoopPart, 0).address % G_MAXUINT32)
                                           : 0;
}

/* If any of a function's loops have lines, the few that have none come first. */
static Placing find_placing(const GPtrArray *items)
{
    Placing placing = BY_ADDRESS;

    for (guint i = 0; i < items->len; i++) {
        const RafterMatchItem *item = items->pdata[i];

        if (item->place.line > 0)
            return BY_LINE;
        if (get_address(item) == 0)
            placing = BY_NOTHING;
    }
    return placing;
}

static gint64 get_position(const RafterMatchItem *item, Placing placing)
{
    if (placing == BY_LINE)
        return item->place.line;
    return placing == BY_ADDRESS ? get_address(item) : 0;
}

static int compare_positions(gconstpointer first, gconstpointer second, gpointer placing)
{
    const gint64 first_position = get_position(*(RafterMatchItem *const *)first, *(const Placing *)placing);
    const gint64 second_position = get_position(*(RafterMatchItem *const *)second, *(const Placing *)placing);

    return (first_position > second_position) - (first_position < second_position);
}

static void add_copy(Outline *outline, RafterMatchItem *item, gint64 position)
{
    GArray *loops = outline->loops;

    if (loops->len == 0 || position == 0 ||
        position != g_array_index(loops, RafterSourceLoopWork, loops->len - 1).position) {
        g_array_append_vals(loops, &(RafterSourceLoopWork){.position = position, .partner = RAFTER_NO_PARTNER}, 1);
        g_ptr_array_add(outline->copies, g_ptr_array_new());
    }

    RafterSourceLoopWork *loop = &g_array_index(loops, RafterSourceLoopWork, loops->len - 1);
    const RafterCounts *counts = &item->row->counts;
    loop->flops += counts->flops.value;
    loop->nest_flops += counts->flops.value;
    loop->instructions += counts->instructions.value;
    loop->bytes += counts->bytes[RAFTER_LEVEL_L1].value;
    loop->bytes_written += counts->bytes_written[RAFTER_LEVEL_L1].value;
    item->source_loop = loops->len - 1;
    g_ptr_array_add(outline->copies->pdata[item->source_loop], item);
}

/* The loops of a caller that it was inlined into do not count. */
static void add_nesting(Outline *outline, const RafterMatchItem *item)
{
    RafterSourceLoopWork *loops = (RafterSourceLoopWork *)outline->loops->data;
    const RafterMatchItem *inner = item;
    guint depth = 0;

    for (guint steps = 0; steps < MOST_ANCESTORS; steps++, inner = inner->parent) {
        const RafterMatchItem *outer = inner->parent;
        if (outer == NULL || outer->function != item->function || !outer->place.is_loop)
            break;
        if (outer->source_loop == inner->source_loop)
            continue;

        loops[outer->source_loop].has_inner_loops = TRUE;
        loops[outer->source_loop].nest_flops += item->row->counts.flops.value;
        depth++;
    }
    loops[item->source_loop].depth = MAX(loops[item->source_loop].depth, depth);
}

static Outline make_outline(GPtrArray *items, Placing placing)
{
    Outline outline = {g_array_new(FALSE, FALSE, sizeof(RafterSourceLoopWork)),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};

    g_ptr_array_sort_with_data(items, compare_positions, &placing);
    for (guint i = 0; i < items->len; i++)
        add_copy(&outline, items->pdata[i], get_position(items->pdata[i], placing));
    for (guint i = 0; i < items->len; i++)
        add_nesting(&outline, items->pdata[i]);
    return outline;
}

static guint get_first_line(const RafterMatchFunction *function)
{
    return function->others->len > 0 ? ((const RafterMatchItem *)function->others->pdata[0])->place.line : 0;
}

static void pair_loops(RafterMatching *matching, RafterMatchFunction *before, RafterMatchFunction *after)
{
    const Placing earlier = find_placing(before->loops), later = find_placing(after->loops);
    g_auto(Outline) first = make_outline(before->loops, earlier);
    g_auto(Outline) second = make_outline(after->loops, later);
    const gboolean knows_shift = earlier == BY_LINE && get_first_line(before) > 0 && get_first_line(after) > 0;
    RafterPositions positions = earlier == later ? RAFTER_POSITIONS_COMPARABLE : RAFTER_POSITIONS_ORDERED;

    if (earlier == BY_NOTHING || later == BY_NOTHING)
        positions = RAFTER_POSITIONS_UNKNOWN;
    rafter_match_in_order(first.loops, second.loops, positions,
                          knows_shift ? (gint64)get_first_line(after) - get_first_line(before) : 0);
    for (guint i = 0; i < first.loops->len; i++) {
        const guint partner = g_array_index(first.loops, RafterSourceLoopWork, i).partner;

        if (partner != RAFTER_NO_PARTNER)
            rafter_matching_pair_copies(matching, first.copies->pdata[i], second.copies->pdata[partner]);
    }
}

void rafter_matching_pair_function(RafterMatching *matching, RafterMatchFunction *before, RafterMatchFunction *after)
{
    before->is_taken = after->is_taken = TRUE;
    if (before->others->len > 0 && after->others->len > 0)
        rafter_matching_pair_copies(matching, before->others, after->others);
    if (before->loops->len > 0 && after->loops->len > 0)
        pair_loops(matching, before, after);
}
