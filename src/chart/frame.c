#include "chart/frame.h"

#define MARGIN 12
#define LABEL_PADDING 3
#define SYMBOL_REACH 6 /* Of a ridge or an edge marker. */

/* Beyond these, dots are too light and too many to steer labels by. */
#define MOST_COUNTED_MARKS 128

static void label_clear(gpointer data)
{
    g_free(((RafterLabel *)data)->text);
}

void rafter_frame_init(RafterFrame *frame)
{
    frame->marks = g_array_new(FALSE, FALSE, sizeof(RafterMark));
    frame->roof_lines = g_array_new(FALSE, FALSE, sizeof(RafterRoofLine));
    frame->ridges = g_array_new(FALSE, FALSE, sizeof(RafterRidge));
    frame->edge_markers = g_array_new(FALSE, FALSE, sizeof(RafterEdgeMarker));
    frame->labels = g_array_new(FALSE, FALSE, sizeof(RafterLabel));
    g_array_set_clear_func(frame->labels, label_clear);
}

void rafter_frame_clear(RafterFrame *frame)
{
    g_array_unref(frame->marks);
    g_array_unref(frame->roof_lines);
    g_array_unref(frame->ridges);
    g_array_unref(frame->edge_markers);
    g_array_unref(frame->labels);
}

void rafter_frame_reset(RafterFrame *frame)
{
    g_array_set_size(frame->marks, 0);
    g_array_set_size(frame->roof_lines, 0);
    g_array_set_size(frame->ridges, 0);
    g_array_set_size(frame->edge_markers, 0);
    g_array_set_size(frame->labels, 0);
    frame->plot = (RafterRect){frame->bounds.left + MARGIN, frame->bounds.top + MARGIN,
                               frame->bounds.right - 1.5 * MARGIN, frame->bounds.bottom - MARGIN};
}

RafterPoint rafter_frame_project(const RafterFrame *frame, RafterPoint decades)
{
    return rafter_view_project(&frame->view, frame->plot, decades);
}

GPtrArray *rafter_frame_rows_in(const RafterFrame *frame, RafterRect rect)
{
    RafterRect upright = {MIN(rect.left, rect.right), MIN(rect.top, rect.bottom), MAX(rect.left, rect.right),
                          MAX(rect.top, rect.bottom)};
    GPtrArray *rows = g_ptr_array_new();
    const RafterDot *last = NULL;
    for (guint i = 0; i < frame->marks->len; i++) {
        const RafterMark *mark = &g_array_index(frame->marks, RafterMark, i);
        if (mark->dot == last || !rafter_rect_contains(upright, mark->centre))
            continue;
        last = mark->dot;
        g_ptr_array_add(rows, (gpointer)last->verdict);
    }
    return rows;
}

RafterBox rafter_frame_measure_label(const RafterFrame *frame, RafterFont font, const char *text)
{
    return (RafterBox){.width = rafter_fonts_width(frame->fonts, font, text) + 2 * LABEL_PADDING,
                       .height = rafter_fonts_line_height(frame->fonts, font)};
}

double rafter_mark_reach(const RafterMark *mark)
{
    return mark->radius + (mark->dot->verdict->above_roof ? 15 : 4);
}

static gboolean covers_label(const RafterFrame *frame, const RafterBox *box)
{
    for (guint i = 0; i < frame->labels->len; i++) {
        const RafterLabel *label = &g_array_index(frame->labels, RafterLabel, i);
        if (rafter_boxes_overlap(box, &label->box))
            return TRUE;
        if (label->subject.kind == RAFTER_HIT_DOT && rafter_box_meets_segment(box, label->leader))
            return TRUE;
    }
    return FALSE;
}

static gboolean covers_mark(const RafterBox *box, const RafterMark *mark)
{
    return rafter_box_distance(box, mark->centre) < rafter_mark_reach(mark);
}

static gboolean covers_hot_dot(const RafterFrame *frame, const RafterBox *box)
{
    for (guint i = 0; i < frame->marks->len; i++) {
        const RafterMark *mark = &g_array_index(frame->marks, RafterMark, i);
        if (!mark->dot->hot)
            break;
        if (covers_mark(box, mark))
            return TRUE;
    }

    const RafterDot *selected = frame->scene->selected;
    return selected && covers_mark(box, &(RafterMark){selected, rafter_frame_project(frame, selected->decades),
                                                      rafter_radius_of_row(selected->verdict)});
}

static gboolean covers_symbol(const RafterFrame *frame, const RafterBox *box)
{
    for (guint i = 0; i < frame->ridges->len; i++) {
        if (rafter_box_distance(box, g_array_index(frame->ridges, RafterRidge, i).centre) < SYMBOL_REACH)
            return TRUE;
    }
    for (guint i = 0; i < frame->edge_markers->len; i++) {
        if (rafter_box_distance(box, g_array_index(frame->edge_markers, RafterEdgeMarker, i).centre) < SYMBOL_REACH)
            return TRUE;
    }
    return FALSE;
}

gboolean rafter_frame_is_free(const RafterFrame *frame, const RafterBox *box)
{
    return rafter_rect_contains_box(frame->plot, box) && !covers_hot_dot(frame, box) && !covers_label(frame, box) &&
           !covers_symbol(frame, box);
}

guint rafter_frame_count_roofs(const RafterFrame *frame, const RafterBox *box)
{
    guint count = 0;
    for (guint i = 0; i < frame->roof_lines->len; i++)
        count += rafter_box_meets_segment(box, g_array_index(frame->roof_lines, RafterRoofLine, i).segment);
    return count;
}

gboolean rafter_frame_is_crowded(const RafterFrame *frame)
{
    return frame->marks->len > MOST_COUNTED_MARKS;
}

guint rafter_frame_count_marks(const RafterFrame *frame, const RafterBox *box)
{
    guint count = 0;
    for (guint i = 0; i < MIN(frame->marks->len, MOST_COUNTED_MARKS); i++) {
        const RafterMark *mark = &g_array_index(frame->marks, RafterMark, i);
        count += rafter_box_distance(box, mark->centre) < mark->radius + 1;
    }
    return count;
}

RafterColour rafter_frame_roof_colour(const RafterFrame *frame, const RafterShownRoof *shown)
{
    const RafterRoof *roof = shown->roof;
    return roof->kind == RAFTER_ROOF_MEMORY ? frame->theme->levels[roof->level] : frame->theme->compute_roof;
}
