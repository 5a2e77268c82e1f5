#include "model/match-order.h"

#include <math.h>

#define LOOP(loops, index) (&g_array_index(loops, RafterSourceLoopWork, index))

/* Lining up takes the product of the two lengths in time. */
#define MOST_CELLS (128 * 128)

/* Beyond that: how many loops in a row must agree, and how many new ones may lie between two such runs. */
#define RUN_LOOPS 3
#define MOST_SKIPPED 128

static const double count_tolerance = 0.02;

/* A pair must score this much, and the best line-up that gives either loop another partner this much less. */
static const double least_score = 2, least_margin = 0.75;
static const double anchor_score = 50, impossible = -1000;

typedef struct {
    GArray *before, *after;
    RafterPositions positions;
    gint64 shift;
    gboolean same_shape; /* As many loops, nested alike, and none known to have changed its place. */
} Lineup;

static gboolean is_within(double first, double second, double tolerance)
{
    return first > 0 && second > 0 && fabs(first - second) <= tolerance * MAX(first, second);
}

gboolean rafter_match_counts_agree(double first, double second)
{
    return is_within(first, second, count_tolerance);
}

static void link_loops(const Lineup *self, guint before, guint after)
{
    LOOP(self->before, before)->partner = after;
    LOOP(self->after, after)->partner = before;
}

/* Anchors: loops that their FLOPs identify, wherever they are */

typedef struct {
    double flops;
    guint index;
    gboolean is_after;
} Candidate;

static int compare_candidates(gconstpointer first, gconstpointer second)
{
    const double first_flops = ((const Candidate *)first)->flops, second_flops = ((const Candidate *)second)->flops;

    return (first_flops > second_flops) - (first_flops < second_flops);
}

static void add_candidates(GArray *candidates, const GArray *loops, gboolean is_after)
{
    for (guint i = 0; i < loops->len; i++) {
        Candidate candidate = {LOOP(loops, i)->flops, i, is_after};

        if (candidate.flops > 0)
            g_array_append_val(candidates, candidate);
    }
}

/* With a larger problem, one loop may do by chance what another did. Then both have grown alike. */
static void anchor_unless_scaled(const Lineup *self, guint i, guint j)
{
    if (i == j || !self->same_shape ||
        !rafter_match_counts_agree(LOOP(self->after, i)->flops * LOOP(self->before, j)->flops,
                                   LOOP(self->after, j)->flops * LOOP(self->before, i)->flops))
        link_loops(self, i, j);
}

static void find_anchors(const Lineup *self)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

    add_candidates(candidates, self->before, FALSE);
    add_candidates(candidates, self->after, TRUE);
    g_array_sort(candidates, compare_candidates);
    const Candidate *all = (const Candidate *)candidates->data;
    for (guint start = 0, end = 0; start < candidates->len; start = end) {
        for (end = start + 1; end < candidates->len && rafter_match_counts_agree(all[end - 1].flops, all[end].flops);)
            end++;
        if (end - start == 2 && all[start].is_after != all[start + 1].is_after)
            anchor_unless_scaled(self, all[start + all[start].is_after].index, all[start + !all[start].is_after].index);
    }
}

/* The evidence for a pair */

static guint find_position(const GArray *loops, gint64 position)
{
    guint low = 0, high = loops->len;

    while (low < high) {
        const guint middle = low + (high - low) / 2;

        if (LOOP(loops, middle)->position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < loops->len && LOOP(loops, low)->position == position ? low : RAFTER_NO_PARTNER;
}

/* An edit moves all the loops below it alike. */
static double score_offset(const Lineup *self, guint index, gint64 offset)
{
    guint neighbours = 0, moved_alike = 0;

    for (guint i = MAX(index, 2) - 2; i <= index + 2 && i < self->before->len; i++) {
        if (i != index) {
            neighbours++;
            moved_alike += find_position(self->after, LOOP(self->before, i)->position + offset) != RAFTER_NO_PARTNER;
        }
    }

    /* That a loop stands where another stood says nothing once loops were added or removed. */
    const gboolean is_in_place = offset == self->shift && self->before->len == self->after->len;
    return (is_in_place ? 0.5 : 0) + (neighbours > 0 ? 2.0 * moved_alike / neighbours : 0);
}

/* Flags do not turn a loop of floating-point arithmetic into one without. */
static gboolean lacks_arithmetic_of(const RafterSourceLoopWork *loop, const RafterSourceLoopWork *other)
{
    return !loop->has_inner_loops && !other->has_inner_loops && other->instructions > 0 &&
           other->flops > 0.02 * other->instructions && loop->flops < 0.001 * loop->instructions;
}

static double score_flops(const RafterSourceLoopWork *before, const RafterSourceLoopWork *after)
{
    if (lacks_arithmetic_of(before, after) || lacks_arithmetic_of(after, before))
        return impossible;
    if (rafter_match_counts_agree(before->flops, after->flops) ||
        rafter_match_counts_agree(before->nest_flops, after->nest_flops))
        return 4;
    if (is_within(before->nest_flops, after->nest_flops, 0.25))
        return 1;
    if (before->nest_flops <= 0 && after->nest_flops <= 0)
        return 0;
    return before->nest_flops > 0 && after->nest_flops > 0 ? -1.5 : -3;
}

static double score_pair(const Lineup *self, guint i, guint j)
{
    const RafterSourceLoopWork *before = LOOP(self->before, i), *after = LOOP(self->after, j);

    if (before->partner != RAFTER_NO_PARTNER || after->partner != RAFTER_NO_PARTNER)
        return before->partner == j ? anchor_score : impossible;

    double score = 0.5 + score_flops(before, after);
    score += before->depth == after->depth ? 1 : -1;
    score += before->has_inner_loops == after->has_inner_loops ? 1 : -1;
    score += rafter_match_counts_agree(before->bytes, after->bytes) ? 1.5 : 0;
    score += rafter_match_counts_agree(before->bytes_written, after->bytes_written) ? 1 : 0;
    score += rafter_match_counts_agree(before->instructions, after->instructions) ? 1.5 : 0;
    score += self->same_shape && i == j ? 3 : 0;
    if (self->positions == RAFTER_POSITIONS_COMPARABLE)
        score += score_offset(self, i, after->position - before->position);
    return score;
}

/* Lining up */

/* Turns each pair's score into that of the best line-up that has the pair, and returns the best of all. */
static double find_best_lineups(double *cells, gsize rows, gsize columns)
{
    const gsize width = columns + 1;
    g_autofree double *above = g_new0(double, (rows + 1) * width); /* Of the loops before i and j. */
    g_autofree double *below = g_new0(double, (rows + 1) * width); /* Of those from i and j on. */

    for (gsize i = 0; i < rows; i++) {
        for (gsize j = 0; j < columns; j++)
            above[(i + 1) * width + j + 1] = fmax(above[i * width + j] + cells[i * columns + j],
                                                  fmax(above[i * width + j + 1], above[(i + 1) * width + j]));
    }
    for (gsize i = rows; i-- > 0;) {
        for (gsize j = columns; j-- > 0;) {
            const double rest = below[(i + 1) * width + j + 1] + cells[i * columns + j];

            below[i * width + j] = fmax(rest, fmax(below[i * width + j + 1], below[(i + 1) * width + j]));
            cells[i * columns + j] = above[i * width + j] + rest;
        }
    }
    return below[0];
}

static gboolean has_rival(const double *lineups, guint rows, guint columns, guint i, guint j)
{
    const double close = lineups[i * columns + j] - least_margin;

    for (guint other = 0; other < columns; other++) {
        if (other != j && lineups[i * columns + other] > close)
            return TRUE;
    }
    for (guint other = 0; other < rows; other++) {
        if (other != i && lineups[other * columns + j] > close)
            return TRUE;
    }
    return FALSE;
}

static void line_up(const Lineup *self)
{
    const guint rows = self->before->len, columns = self->after->len;
    g_autofree double *lineups = g_new0(double, (gsize)rows *columns);

    for (guint i = 0; i < rows; i++) {
        for (guint j = 0; j < columns; j++) {
            const double score = score_pair(self, i, j);

            lineups[i * columns + j] = score >= least_score ? score : impossible;
        }
    }

    const double best = find_best_lineups(lineups, rows, columns);
    for (guint i = 0; i < rows; i++) {
        for (guint j = 0; j < columns; j++) {
            if (lineups[i * columns + j] > best - 1e-6 && !has_rival(lineups, rows, columns, i, j))
                link_loops(self, i, j);
        }
    }
}

static gboolean does_the_same(const RafterSourceLoopWork *before, const RafterSourceLoopWork *after)
{
    return before->depth == after->depth &&
           (before->flops == after->flops || rafter_match_counts_agree(before->flops, after->flops));
}

/* Whether several loops from these on, upwards or downwards, moved together and do what they did. */
static gboolean starts_run(const Lineup *self, guint i, guint j, int step)
{
    const gint64 offset = LOOP(self->after, j)->position - LOOP(self->before, i)->position;

    for (guint count = 0; count < RUN_LOOPS; count++, i += step, j += step) {
        if (i >= self->before->len || j >= self->after->len ||
            LOOP(self->after, j)->position - LOOP(self->before, i)->position != offset ||
            !does_the_same(LOOP(self->before, i), LOOP(self->after, j)))
            return FALSE;
    }
    return TRUE;
}

/* For functions with too many loops to line up. */
static void follow_runs(const Lineup *self)
{
    for (guint i = 0, next = 0; i < self->before->len; i++) {
        const RafterSourceLoopWork *before = LOOP(self->before, i);

        for (guint j = next; before->partner == RAFTER_NO_PARTNER && j < MIN(next + MOST_SKIPPED, self->after->len);
             j++) {
            if (LOOP(self->after, j)->partner == RAFTER_NO_PARTNER &&
                (starts_run(self, i, j, 1) || starts_run(self, i, j, -1)))
                link_loops(self, i, j);
        }
        if (before->partner != RAFTER_NO_PARTNER)
            next = before->partner + 1;
    }
}

static gboolean has_same_shape(const Lineup *self)
{
    if (self->before->len != self->after->len)
        return FALSE;
    for (guint i = 0; i < self->before->len; i++) {
        const RafterSourceLoopWork *before = LOOP(self->before, i);

        if (before->depth != LOOP(self->after, i)->depth ||
            (before->partner != RAFTER_NO_PARTNER && before->partner != i))
            return FALSE;
    }
    return TRUE;
}

/* The usual case, and the only one that is certain: the loops moved together and do what they did. */
static gboolean is_unedited(const Lineup *self)
{
    const gint64 offset = LOOP(self->after, 0)->position - LOOP(self->before, 0)->position;

    for (guint i = 0; self->same_shape && i < self->before->len; i++) {
        const RafterSourceLoopWork *before = LOOP(self->before, i), *after = LOOP(self->after, i);

        if (after->position - before->position != offset || !does_the_same(before, after))
            return FALSE;
    }
    return self->same_shape;
}

void rafter_match_in_order(GArray *before, GArray *after, RafterPositions positions, gint64 shift)
{
    Lineup self = {before, after, positions, shift};
    const gboolean has_order = positions != RAFTER_POSITIONS_UNKNOWN || (before->len == 1 && after->len == 1);

    self.same_shape = has_order && has_same_shape(&self);
    if (is_unedited(&self)) {
        for (guint i = 0; i < before->len; i++)
            link_loops(&self, i, i);
        return;
    }

    find_anchors(&self);
    self.same_shape = self.same_shape && has_same_shape(&self);
    if (has_order && (gsize)before->len * after->len <= MOST_CELLS) {
        line_up(&self);
    } else if (positions == RAFTER_POSITIONS_COMPARABLE) {
        follow_runs(&self);
    }
}
