/* The dots in view, with their error bars, flags and rings. */
#include "chart/layer.h"
#include "chart/symbols.h"

#include <math.h>

#define HIT_MARGIN 4

/* In a crowd, more bars than these hide the dots. A lighter dot shows its own under the pointer. */
#define MOST_DOTS_WITH_BARS 100

static void arrange(RafterFrame *frame)
{
    for (guint i = 0; i < frame->scene->dots->len; i++) {
        const RafterDot *dot = &g_array_index(frame->scene->dots, RafterDot, i);
        if (!rafter_view_contains(&frame->view, dot->decades))
            continue;
        RafterMark mark = {dot, rafter_frame_project(frame, dot->decades), rafter_radius_of_row(dot->verdict)};
        g_array_append_val(frame->marks, mark);
    }
}

static gboolean stands_out(const RafterFrame *frame, const RafterDot *dot)
{
    return dot == frame->scene->selected || dot->verdict == frame->hovered;
}

static void draw_error_bar(const RafterFrame *frame, RafterCanvas *canvas, const RafterMark *mark, RafterPoint error)
{
    RafterPoint at = mark->dot->decades;
    RafterSegment bar = {rafter_frame_project(frame, (RafterPoint){at.x - error.x, at.y - error.y}),
                         rafter_frame_project(frame, (RafterPoint){at.x + error.x, at.y + error.y})};

    /* Cut a little outside the plot, so that a cap is never seen where the bar does not end. */
    RafterRect around = {frame->plot.left - 2, frame->plot.top - 2, frame->plot.right + 2, frame->plot.bottom + 2};
    if (rafter_segment_length(bar) <= 2 * mark->radius || !rafter_segment_clip(&bar, around))
        return;
    gboolean strong = mark->dot->hot || stands_out(frame, mark->dot);
    rafter_symbol_error_bar(canvas, bar, rafter_colour_fade(frame->theme->ink, strong ? 0.7 : 0.22));
}

static void draw_mark(const RafterFrame *frame, RafterCanvas *canvas, const RafterMark *mark)
{
    const RafterDot *dot = mark->dot;
    const RafterTheme *theme = frame->theme;
    if (stands_out(frame, dot)) {
        RafterColour ring = rafter_colour_fade(theme->accent, dot == frame->scene->selected ? 1 : 0.55);
        cairo_new_path(canvas->cr);
        cairo_arc(canvas->cr, mark->centre.x, mark->centre.y, mark->radius + 3, 0, 2 * G_PI);
        rafter_canvas_paint(canvas, theme->ground, ring, 2);
    }
    rafter_symbol_dot(canvas, theme, mark->centre, mark->radius, rafter_colour_of_row(theme, dot->verdict),
                      rafter_scene_is_foreign(frame->scene, dot));
    if (dot->verdict->above_roof)
        rafter_symbol_flag(canvas, theme, rafter_point_move(mark->centre, RAFTER_FLAG_ANGLE, mark->radius + 8));
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    const RafterMark *marks = (const RafterMark *)frame->marks->data;
    guint count = frame->marks->len, hot = 0;
    for (guint i = 0; i < count; i++) {
        if (i >= MOST_DOTS_WITH_BARS && !stands_out(frame, marks[i].dot))
            continue;
        draw_error_bar(frame, canvas, &marks[i], (RafterPoint){marks[i].dot->error.x, 0});
        draw_error_bar(frame, canvas, &marks[i], (RafterPoint){0, marks[i].dot->error.y});
        hot += marks[i].dot->hot;
    }

    /* The hot dots lie over the crowd, and among them the small lie over the large, so that none is hidden. */
    for (guint i = count; i > hot; i--)
        draw_mark(frame, canvas, &marks[i - 1]);
    for (guint i = 0; i < hot; i++)
        draw_mark(frame, canvas, &marks[i]);
    for (guint i = 0; i < count; i++) {
        if (stands_out(frame, marks[i].dot))
            draw_mark(frame, canvas, &marks[i]);
    }
}

/* The nearest centre wins, but a light dot that a hot one hides does not. */
static RafterHit hit(const RafterFrame *frame, RafterPoint point)
{
    RafterHit found = {0};
    double nearest = INFINITY;
    gboolean on_hot_dot = FALSE;
    for (guint i = 0; i < frame->marks->len; i++) {
        const RafterMark *mark = &g_array_index(frame->marks, RafterMark, i);
        if (on_hot_dot && !mark->dot->hot)
            break;
        double distance = rafter_point_distance(mark->centre, point);
        on_hot_dot |= mark->dot->hot && distance <= mark->radius;
        if (distance <= mark->radius + HIT_MARGIN && distance < nearest) {
            nearest = distance;
            found = (RafterHit){RAFTER_HIT_DOT, mark->dot->verdict};
        }
    }
    return found;
}

const RafterLayer rafter_layer_dots = {.arrange = arrange, .draw = draw, .hit = hit, .clipped = TRUE};
