/* The roofs' lines. */
#include "chart/layer.h"

#include <math.h>

#define HIT_DISTANCE 5

/* A memory roof rises from the edge to the highest compute roof, and a compute roof runs from the fastest memory roof
 * to the edge. In decades. */
static RafterSegment extent_of(const RafterFrame *frame, const RafterShownRoof *shown)
{
    double left = frame->view.x.low, right = frame->view.x.high;
    if (shown->roof->kind == RAFTER_ROOF_MEMORY) {
        const RafterShownRoof *top = rafter_scene_highest(frame->scene, RAFTER_ROOF_COMPUTE);
        if (top)
            right = fmin(right, top->decades - shown->decades);
        return (RafterSegment){{left, left + shown->decades}, {right, right + shown->decades}};
    }

    const RafterShownRoof *fastest = rafter_scene_highest(frame->scene, RAFTER_ROOF_MEMORY);
    if (fastest)
        left = fmax(left, shown->decades - fastest->decades);
    return (RafterSegment){{left, shown->decades}, {right, shown->decades}};
}

static void arrange(RafterFrame *frame)
{
    for (guint i = 0; i < frame->scene->roofs->len; i++) {
        const RafterShownRoof *shown = &g_array_index(frame->scene->roofs, RafterShownRoof, i);
        RafterSegment extent = extent_of(frame, shown);
        RafterRoofLine line = {shown,
                               {rafter_frame_project(frame, extent.from), rafter_frame_project(frame, extent.to)}};
        if (extent.from.x < extent.to.x && rafter_segment_clip(&line.segment, frame->plot))
            g_array_append_val(frame->roof_lines, line);
    }
}

static void draw_line(const RafterFrame *frame, RafterCanvas *canvas, const RafterRoofLine *line)
{
    const RafterShownRoof *shown = line->shown;
    RafterColour colour = rafter_frame_roof_colour(frame, shown);
    gboolean minor = shown->roof->kind == RAFTER_ROOF_COMPUTE && shown->roof != frame->scene->main_roof;
    double width = minor ? 1.25 : 2;

    if (shown->emphasised)
        width += 1;
    else if (frame->scene->selected)
        colour = rafter_colour_fade(colour, 0.5);
    else if (minor)
        colour = rafter_colour_fade(colour, 0.75);
    rafter_canvas_line(canvas, line->segment, colour, width);
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    cairo_set_line_cap(canvas->cr, CAIRO_LINE_CAP_ROUND);
    for (guint i = 0; i < frame->roof_lines->len; i++)
        draw_line(frame, canvas, &g_array_index(frame->roof_lines, RafterRoofLine, i));
}

static RafterHit hit(const RafterFrame *frame, RafterPoint point)
{
    RafterHit found = {0};
    double nearest = HIT_DISTANCE;
    for (guint i = 0; i < frame->roof_lines->len; i++) {
        const RafterRoofLine *line = &g_array_index(frame->roof_lines, RafterRoofLine, i);
        double distance = rafter_segment_distance(line->segment, point);
        if (distance < nearest) {
            nearest = distance;
            found = (RafterHit){RAFTER_HIT_ROOF, .roof = line->shown->roof};
        }
    }
    return found;
}

const RafterLayer rafter_layer_roofs = {.arrange = arrange, .draw = draw, .hit = hit, .clipped = TRUE};
