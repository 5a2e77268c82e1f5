/* Arrowheads on the edge of the plot that point to the dots out of view. */
#include "chart/layer.h"
#include "chart/symbols.h"

#include <math.h>

#define INSET 8
#define SPACING 16
#define HIT_DISTANCE 8

static RafterEdgeMarker *nearest_marker(const RafterFrame *frame, RafterPoint point, double within)
{
    RafterEdgeMarker *found = NULL;
    for (guint i = 0; i < frame->edge_markers->len; i++) {
        RafterEdgeMarker *marker = &g_array_index(frame->edge_markers, RafterEdgeMarker, i);
        double distance = fmax(fabs(marker->centre.x - point.x), fabs(marker->centre.y - point.y));
        if (distance < within) {
            within = distance;
            found = marker;
        }
    }
    return found;
}

static void point_to(RafterFrame *frame, const RafterDot *dot)
{
    RafterRect plot = frame->plot;
    RafterPoint target = rafter_frame_project(frame, dot->decades);
    RafterPoint centre = {CLAMP(target.x, plot.left + INSET, plot.right - INSET),
                          CLAMP(target.y, plot.top + INSET, plot.bottom - INSET)};

    RafterEdgeMarker *neighbour = nearest_marker(frame, centre, SPACING);
    if (neighbour) {
        neighbour->count++;
        return;
    }
    RafterEdgeMarker marker = {dot, 1, centre, rafter_segment_angle((RafterSegment){centre, target})};
    g_array_append_val(frame->edge_markers, marker);
}

static void arrange(RafterFrame *frame)
{
    for (guint i = 0; i < frame->scene->dots->len; i++) {
        const RafterDot *dot = &g_array_index(frame->scene->dots, RafterDot, i);
        if (!rafter_view_contains(&frame->view, dot->decades))
            point_to(frame, dot);
    }
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    for (guint i = 0; i < frame->edge_markers->len; i++) {
        const RafterEdgeMarker *marker = &g_array_index(frame->edge_markers, RafterEdgeMarker, i);
        RafterColour colour = rafter_colour_of_row(frame->theme, marker->heaviest->verdict);
        if (marker->heaviest == frame->scene->selected || marker->heaviest->verdict == frame->hovered)
            colour = frame->theme->accent;
        double size = fmin(rafter_radius_of_row(marker->heaviest->verdict) + 1, INSET - 1);
        rafter_symbol_arrowhead(canvas, frame->theme, marker->centre, marker->angle, size, colour);
    }
}

static RafterHit hit(const RafterFrame *frame, RafterPoint point)
{
    const RafterEdgeMarker *marker = nearest_marker(frame, point, HIT_DISTANCE);
    return marker ? (RafterHit){RAFTER_HIT_EDGE_MARKER, marker->heaviest->verdict, marker->count} : (RafterHit){0};
}

const RafterLayer rafter_layer_edge_markers = {.arrange = arrange, .draw = draw, .hit = hit};
