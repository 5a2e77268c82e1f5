/* Draws the labels that the layers below have placed. */
#include "chart/layer.h"

static void draw_label(const RafterFrame *frame, RafterCanvas *canvas, const RafterLabel *label)
{
    if (label->on_plate || rafter_frame_is_crowded(frame)) {
        rafter_canvas_rounded_box(canvas, &label->box, 3);
        rafter_canvas_set_colour(canvas, rafter_colour_fade(frame->theme->ground, 0.86));
        cairo_fill(canvas->cr);
    }

    double width = rafter_fonts_width(frame->fonts, label->font, label->text);
    RafterPoint anchor = rafter_point_move(label->box.centre, label->box.angle, width * (label->align - 1.0) / 2);
    rafter_canvas_text(canvas,
                       &(RafterText){label->text, label->font, label->colour, anchor, label->align, label->box.angle});
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    for (guint i = 0; i < frame->labels->len; i++) {
        const RafterLabel *label = &g_array_index(frame->labels, RafterLabel, i);
        if (rafter_segment_length(label->leader) > 0)
            rafter_canvas_line(canvas, label->leader, rafter_colour_fade(label->colour, 0.65), 0.9);
    }
    for (guint i = 0; i < frame->labels->len; i++)
        draw_label(frame, canvas, &g_array_index(frame->labels, RafterLabel, i));
}

static RafterHit hit(const RafterFrame *frame, RafterPoint point)
{
    for (guint i = 0; i < frame->labels->len; i++) {
        const RafterLabel *label = &g_array_index(frame->labels, RafterLabel, i);
        if (rafter_box_distance(&label->box, point) == 0)
            return label->subject;
    }
    return (RafterHit){0};
}

const RafterLayer rafter_layer_labels = {.draw = draw, .hit = hit};
