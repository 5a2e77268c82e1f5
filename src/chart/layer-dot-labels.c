/* Names the hot dots, one after another, each at the cheapest free place on rings around it. */
#include "chart/describe.h"
#include "chart/layer.h"

#include <math.h>

#define DIRECTIONS 24
#define LEADER_CLEARANCE 1.5

/* When a zoom leaves no more dots than this in view, the light ones are named too. */
#define MOST_DOTS_ALL_NAMED 8
#define CLOSE_VIEW_DECADES 1.2

/* Costs, in units of leader length. */
#define COST_CROSSED_ROOF 45
#define COST_COVERED_DOT 25
#define COST_CROSSED_LEADER 90
#define COST_PIERCED_DOT 60
#define COST_LEADER_OVER_ROOF 6
#define COST_CROWDING 30
#define COST_UNNAMED 2000
#define GOOD_COST_PER_LABEL 25

#define CROWDING_DISTANCE 14

typedef struct {
    RafterBox box;
    RafterSegment leader;
    RafterAlign align;
    double cost;
} Placement;

/* The leader meets the middle of the label's near end, or, if it is steep, a point on its top or bottom. */
static Placement placement_at(const RafterMark *mark, RafterBox box, double angle, double length)
{
    RafterPoint end = rafter_point_move(mark->centre, angle, rafter_mark_reach(mark) + length);
    double across = CLAMP(2.5 * cos(angle), -1, 1);
    double down = fabs(across) < 1 ? copysign(1, sin(angle)) : 0.6 * sin(angle);
    box.centre = (RafterPoint){end.x + across * box.width / 2, end.y + down * box.height / 2};

    Placement place = {box, {rafter_point_move(mark->centre, angle, mark->radius + 1), end}, RAFTER_ALIGN_MIDDLE};
    if (fabs(across) == 1)
        place.align = across > 0 ? RAFTER_ALIGN_START : RAFTER_ALIGN_END;

    /* Diagonals read best, and the right a little better than the left. */
    place.cost = length + 4 * fabs(cos(2 * angle)) + 1.5 * (1 - cos(angle)) + sin(angle) + 1;
    if (mark->dot->verdict->above_roof && cos(angle - RAFTER_FLAG_ANGLE) > 0.7)
        place.cost += COST_PIERCED_DOT;
    return place;
}

static double cost_of_leader(const RafterFrame *frame, RafterSegment leader)
{
    double cost = 0;
    for (guint i = 0; i < frame->labels->len; i++) {
        const RafterLabel *label = &g_array_index(frame->labels, RafterLabel, i);
        if (rafter_box_meets_segment(&label->box, leader))
            return INFINITY;
        cost += COST_CROSSED_LEADER * rafter_segments_cross(label->leader, leader);
    }
    for (guint i = 0; i < frame->roof_lines->len; i++) {
        RafterSegment roof = g_array_index(frame->roof_lines, RafterRoofLine, i).segment;
        cost += COST_LEADER_OVER_ROOF * rafter_segments_cross(roof, leader);
    }
    return cost;
}

/* A label or leader that touches another hot dot seems to name that one, and takes the room its label needs. */
static double cost_to_neighbours(const RafterFrame *frame, const RafterMark *mark, const Placement *place)
{
    double cost = 0;
    for (guint i = 0; i < frame->marks->len && g_array_index(frame->marks, RafterMark, i).dot->hot; i++) {
        const RafterMark *other = &g_array_index(frame->marks, RafterMark, i);
        if (other == mark)
            continue;
        if (rafter_segment_distance(place->leader, other->centre) < other->radius + LEADER_CLEARANCE)
            cost += COST_PIERCED_DOT;
        if (rafter_box_distance(&place->box, other->centre) < other->radius + CROWDING_DISTANCE)
            cost += COST_CROWDING;
    }
    return cost;
}

static Placement find_place(const RafterFrame *frame, const RafterMark *mark, RafterBox box)
{
    static const double lengths[] = {7, 14, 22, 32, 44, 58, 74, 92, 114, 140, 170, 210, 260};
    Placement best = {.cost = INFINITY};

    for (guint ring = 0; ring < G_N_ELEMENTS(lengths) && lengths[ring] < best.cost; ring++) {
        for (guint direction = 0; direction < DIRECTIONS; direction++) {
            Placement place = placement_at(mark, box, 2 * G_PI * direction / DIRECTIONS, lengths[ring]);
            if (place.cost >= best.cost || !rafter_frame_is_free(frame, &place.box))
                continue;
            place.cost += cost_of_leader(frame, place.leader) + cost_to_neighbours(frame, mark, &place) +
                          COST_CROSSED_ROOF * rafter_frame_count_roofs(frame, &place.box);
            if (place.cost < best.cost)
                place.cost += COST_COVERED_DOT * rafter_frame_count_marks(frame, &place.box);
            if (place.cost < best.cost)
                best = place;
        }
    }
    return best;
}

/* Returns the cost. */
static double place_label(RafterFrame *frame, const RafterMark *mark)
{
    const RafterDot *dot = mark->dot;
    gboolean selected = dot == frame->scene->selected;
    g_autofree char *text = rafter_describe_dot_label(frame->scene, dot);
    RafterFont font = dot->hot || selected ? RAFTER_FONT_NORMAL : RAFTER_FONT_SMALL;
    Placement place = find_place(frame, mark, rafter_frame_measure_label(frame, font, text));
    if (isinf(place.cost))
        return COST_UNNAMED * (selected ? 10 : 1 + 4 * dot->share);

    RafterLabel label = {
        .text = g_steal_pointer(&text),
        .font = font,
        .colour = dot->hot ? frame->theme->ink : frame->theme->dim_ink,
        .box = place.box,
        .align = place.align,
        .on_plate = rafter_frame_count_roofs(frame, &place.box) + rafter_frame_count_marks(frame, &place.box) > 0,
        .leader = place.leader,
        .subject = {RAFTER_HIT_DOT, dot->verdict},
    };
    if (selected)
        label.colour = frame->theme->accent;
    g_array_append_val(frame->labels, label);
    return place.cost;
}

static gboolean is_named(const RafterFrame *frame, const RafterDot *dot)
{
    if (dot == frame->scene->selected)
        return TRUE;
    if (dot->lesser && frame->view.x.high - frame->view.x.low > CLOSE_VIEW_DECADES)
        return FALSE;
    return dot->hot || frame->marks->len <= MOST_DOTS_ALL_NAMED;
}

static int compare_along(gconstpointer a, gconstpointer b, gpointer direction)
{
    const RafterMark *first = *(const RafterMark *const *)a, *second = *(const RafterMark *const *)b;
    const RafterPoint *along = direction;
    double ahead = (first->centre.x - second->centre.x) * along->x + (first->centre.y - second->centre.y) * along->y;
    if (ahead == 0)
        return (first > second) - (first < second);
    return ahead > 0 ? 1 : -1;
}

/* Replaces the labels from `first_label` on. Gives up once the cost, which it returns, reaches `limit`. */
static double place_in_order(RafterFrame *frame, guint first_label, GPtrArray *marks, RafterPoint direction,
                             double limit)
{
    double cost = 0;
    g_array_set_size(frame->labels, first_label);
    g_ptr_array_sort_with_data(marks, compare_along, &direction);
    for (guint i = 0; i < marks->len && cost < limit; i++)
        cost += place_label(frame, g_ptr_array_index(marks, i));
    return cost;
}

/* In a cluster the first labels may wall in the last dots, so several orders are tried: by weight, then by sweeps. */
static void arrange(RafterFrame *frame)
{
    static const RafterPoint orders[] = {{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}};

    g_autoptr(GPtrArray) marks = g_ptr_array_new();
    for (guint i = 0; i < frame->marks->len; i++) {
        RafterMark *mark = &g_array_index(frame->marks, RafterMark, i);
        if (is_named(frame, mark->dot))
            g_ptr_array_add(marks, mark);
    }

    guint first_label = frame->labels->len, best = 0;
    double least = INFINITY;
    for (guint i = 0; i < G_N_ELEMENTS(orders); i++) {
        double cost = place_in_order(frame, first_label, marks, orders[i], least);
        if (cost <= GOOD_COST_PER_LABEL * marks->len)
            return;
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    place_in_order(frame, first_label, marks, orders[best], INFINITY);
}

const RafterLayer rafter_layer_dot_labels = {.arrange = arrange};
