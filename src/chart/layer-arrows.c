/* The ghosts of earlier versions, and the arrows that lead from them to the present dots. */
#include "chart/guide-symbols.h"
#include "chart/layer.h"
#include "chart/stamps.h"

#include <math.h>

/* More than these could not be told apart, and would take longer than a frame to draw. A lighter dot shows its trail
 * under the pointer, or when it is selected. */
#define MOST_ARROWS 120
#define MOST_LIGHT_LENGTH 6000
#define MOST_PROMINENT_SELECTED 12

#define GHOST_RADIUS 5.0
#define LIGHT_GHOST_RADIUS 3.25
#define GHOST_REACH 9
#define END_GAP 2.5
#define LEAST_LENGTH 5
#define HIT_DISTANCE 4

static gboolean is_selected(const RafterScene *scene, const RafterVerdict *row)
{
    if (row == scene->leader || row == scene->spread)
        return TRUE;
    guint count = g_hash_table_size(scene->selection);
    return count > 1 && count <= MOST_PROMINENT_SELECTED && g_hash_table_contains(scene->selection, row);
}

static gboolean is_prominent(const RafterScene *scene, const RafterLeg *leg)
{
    return !leg->dot || leg->dot->hot || leg->dot->pinned || leg->was_heavy || is_selected(scene, leg->dot->verdict);
}

static double ghost_radius(const RafterArrow *arrow)
{
    return arrow->prominent ? GHOST_RADIUS : LIGHT_GHOST_RADIUS;
}

static double target_radius(const RafterArrow *arrow)
{
    if (arrow->leg->next)
        return ghost_radius(arrow);
    return arrow->leg->dot ? arrow->leg->dot->look.radius : RAFTER_PROGRAM_RADIUS;
}

static gboolean may_be_in_view(const RafterView *view, RafterSegment decades)
{
    RafterPoint a = decades.from, b = decades.to;
    return (a.x >= view->x.low || b.x >= view->x.low) && (a.x <= view->x.high || b.x <= view->x.high) &&
           (a.y >= view->y.low || b.y >= view->y.low) && (a.y <= view->y.high || b.y <= view->y.high);
}

/* FALSE if nothing of it is in view. */
static gboolean lay_out(const RafterFrame *frame, const RafterLeg *leg, gboolean prominent, RafterArrow *arrow)
{
    RafterSegment whole = {rafter_frame_project(frame, leg->decades.from),
                           rafter_frame_project(frame, leg->decades.to)};
    *arrow = (RafterArrow){leg, whole.from, .prominent = prominent};

    /* Of a ghost right beneath its dot, only the corners would show. */
    gboolean hidden = rafter_segment_length(whole) < target_radius(arrow) / 2;
    arrow->has_ghost = !hidden && rafter_rect_contains(frame->plot, whole.from);

    double start = ghost_radius(arrow) + END_GAP, end = target_radius(arrow) + END_GAP;
    if ((leg->change.significant || prominent) && rafter_segment_length(whole) >= start + end + LEAST_LENGTH) {
        double angle = rafter_segment_angle(whole);
        arrow->line =
            (RafterSegment){rafter_point_move(whole.from, angle, start), rafter_point_move(whole.to, angle, -end)};
        arrow->has_head = rafter_rect_contains(frame->plot, arrow->line.to);
        arrow->has_line = rafter_segment_clip(&arrow->line, frame->plot);
    }
    return arrow->has_ghost || arrow->has_line;
}

static void add_arrow(RafterFrame *frame, const RafterArrow *arrow)
{
    g_array_append_vals(frame->arrows, arrow, 1);
    if (arrow->prominent && arrow->has_line && arrow->leg->change.significant)
        g_array_append_val(frame->guides, arrow->line);
    if (arrow->prominent && arrow->has_ghost)
        g_array_append_val(frame->symbols, arrow->ghost);
}

static gboolean is_full(const RafterFrame *frame, double light_length)
{
    guint count = frame->arrows->len;
    return count >= MOST_ARROWS || (count >= RAFTER_FEW_LEGS && light_length >= MOST_LIGHT_LENGTH);
}

static void arrange(RafterFrame *frame)
{
    const GArray *legs = frame->scene->legs;
    gboolean spread = rafter_scene_find_dot(frame->scene, frame->scene->spread) != NULL;
    double light_length = 0;
    for (guint i = 0; i < legs->len; i++) {
        const RafterLeg *leg = &g_array_index(legs, RafterLeg, i);
        if (!may_be_in_view(&frame->view, leg->decades) || (spread && !(leg->dot && leg->dot->spread)))
            continue;

        gboolean prominent = is_prominent(frame->scene, leg);
        RafterArrow arrow;
        if (!prominent && is_full(frame, light_length)) {
            frame->lacks_arrows = TRUE;
        } else if (lay_out(frame, leg, prominent, &arrow)) {
            light_length += !prominent && arrow.has_line ? rafter_segment_length(arrow.line) : 0;
            add_arrow(frame, &arrow);
        }
    }
}

static void draw_line(const RafterFrame *frame, RafterCanvas *canvas, const RafterArrow *arrow)
{
    const RafterTheme *theme = frame->theme;
    const RafterChange *change = &arrow->leg->change;
    if (!change->significant) {
        rafter_symbol_tie(canvas, theme, arrow->line);
        return;
    }
    RafterColour colour = change->speedup.value > 1 ? theme->gain : theme->loss;
    rafter_symbol_arrow(canvas, arrow->line, arrow->prominent ? colour : rafter_colour_fade(colour, theme->faintness),
                        (arrow->prominent ? 1.9 : 1) * theme->line_scale, arrow->has_head);
}

/* The key of a stamp, which must have no padding. */
typedef struct {
    const RafterTheme *theme;
    double radius;
    guint64 age;
} Ghost;

static void draw_ghost(RafterCanvas *canvas, RafterPoint at, gconstpointer key)
{
    const Ghost *ghost = key;
    rafter_symbol_ghost(canvas, ghost->theme, at, ghost->radius, (guint)ghost->age);
}

static void draw_arrow(const RafterFrame *frame, RafterCanvas *canvas, const RafterArrow *arrow)
{
    guint age = rafter_scene_age(frame->scene, arrow->leg->version);
    if (arrow->has_line)
        draw_line(frame, canvas, arrow);
    if (arrow->has_ghost && arrow->leg->dot)
        rafter_canvas_stamp(canvas, draw_ghost, &(Ghost){frame->theme, ghost_radius(arrow), age}, sizeof(Ghost),
                            (RafterRect){-GHOST_REACH, -GHOST_REACH, GHOST_REACH, GHOST_REACH}, arrow->ghost);
    else if (arrow->has_ghost)
        rafter_symbol_program(canvas, frame->theme, arrow->ghost, GHOST_RADIUS + 1,
                              rafter_colour_of_version(frame->theme, age));
}

static void draw_hovered(const RafterFrame *frame, RafterCanvas *canvas)
{
    const GArray *legs = frame->scene->legs;
    for (guint i = 0; frame->hovered && i < legs->len; i++) {
        const RafterLeg *leg = &g_array_index(legs, RafterLeg, i);
        RafterArrow arrow;
        if (leg->dot && leg->dot->verdict == frame->hovered && !is_prominent(frame->scene, leg) &&
            lay_out(frame, leg, TRUE, &arrow))
            draw_arrow(frame, canvas, &arrow);
    }
}

static void draw_some(const RafterFrame *frame, RafterCanvas *canvas, gboolean prominent)
{
    for (guint i = frame->arrows->len; i > 0; i--) {
        const RafterArrow *arrow = &g_array_index(frame->arrows, RafterArrow, i - 1);
        if (arrow->prominent == prominent)
            draw_arrow(frame, canvas, arrow);
    }
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    draw_some(frame, canvas, FALSE);
    if (!rafter_frame_is_crowded(frame))
        draw_some(frame, canvas, TRUE);
}

static RafterHit hit(const RafterFrame *frame, RafterPoint point)
{
    RafterHit ghost = {0}, line = {0};
    double nearest_ghost = INFINITY, nearest_line = HIT_DISTANCE;
    for (guint i = 0; i < frame->arrows->len; i++) {
        const RafterArrow *arrow = &g_array_index(frame->arrows, RafterArrow, i);
        double distance = arrow->has_ghost ? rafter_point_distance(arrow->ghost, point) : INFINITY;
        if (distance < fmin(nearest_ghost, ghost_radius(arrow) + END_GAP)) {
            nearest_ghost = distance;
            ghost = rafter_leg_hit(arrow->leg, RAFTER_HIT_GHOST);
        }
        distance = arrow->has_line ? rafter_segment_distance(arrow->line, point) : INFINITY;
        if (distance < nearest_line) {
            nearest_line = distance;
            line = rafter_leg_hit(arrow->leg, RAFTER_HIT_ARROW);
        }
    }
    return ghost.leg ? ghost : line;
}

const RafterLayer rafter_layer_arrows = {.arrange = arrange, .draw = draw, .hit = hit, .clipped = TRUE};

/* A crowd of dots would bury the arrows that matter. */
static void draw_over_dots(const RafterFrame *frame, RafterCanvas *canvas)
{
    if (rafter_frame_is_crowded(frame))
        draw_some(frame, canvas, TRUE);
    draw_hovered(frame, canvas);
}

const RafterLayer rafter_layer_upper_arrows = {.draw = draw_over_dots, .clipped = TRUE};
