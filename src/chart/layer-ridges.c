/* Marks where each memory roof meets the main compute roof. */
#include "chart/layer.h"
#include "chart/symbols.h"

#define HIT_DISTANCE 8

static void arrange(RafterFrame *frame)
{
    const RafterScene *scene = frame->scene;
    for (guint i = 0; scene->main_roof && i < scene->roofs->len; i++) {
        const RafterShownRoof *shown = &g_array_index(scene->roofs, RafterShownRoof, i);
        if (shown->roof->kind != RAFTER_ROOF_MEMORY)
            continue;
        RafterRidge ridge = {shown, rafter_frame_project(frame, rafter_scene_ridge(scene, shown))};
        if (rafter_rect_contains(frame->plot, ridge.centre))
            g_array_append_val(frame->ridges, ridge);
    }
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    for (guint i = 0; i < frame->ridges->len; i++) {
        const RafterRidge *ridge = &g_array_index(frame->ridges, RafterRidge, i);
        rafter_symbol_ridge(canvas, frame->theme, ridge->centre, rafter_frame_roof_colour(frame, ridge->memory));
    }
}

static RafterHit hit(const RafterFrame *frame, RafterPoint point)
{
    RafterHit found = {0};
    double nearest = HIT_DISTANCE;
    for (guint i = 0; i < frame->ridges->len; i++) {
        const RafterRidge *ridge = &g_array_index(frame->ridges, RafterRidge, i);
        double distance = rafter_point_distance(ridge->centre, point);
        if (distance < nearest) {
            nearest = distance;
            found = (RafterHit){RAFTER_HIT_RIDGE, .roof = ridge->memory->roof};
        }
    }
    return found;
}

const RafterLayer rafter_layer_ridges = {.arrange = arrange, .draw = draw, .hit = hit, .clipped = TRUE};
