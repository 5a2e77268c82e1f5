/* Below the plot: what the symbols mean. The roofs are labelled where they run. */
#include "chart/layer.h"
#include "chart/symbols.h"

#include <glib/gi18n-lib.h>

#define SYMBOL_WIDTH 19
#define ENTRY_GAP 16
#define ROW_GAP 4
#define TOP_GAP 6

typedef enum {
    ENTRY_HEAVY = RAFTER_WEIGHT_HEAVY,
    ENTRY_MEDIUM = RAFTER_WEIGHT_MEDIUM,
    ENTRY_LIGHT = RAFTER_WEIGHT_LIGHT,
    ENTRY_TIMELESS,
    ENTRY_OTHER_THREADS,
    ENTRY_UNCERTAIN,
    ENTRY_ABOVE_ROOF,
    ENTRY_OUT_OF_VIEW,
    ENTRY_RIDGE,
    N_ENTRIES,
} Entry;

static const char *text_of(const RafterScene *scene, Entry entry)
{
    static const char *const texts[N_ENTRIES] = {
        /* xgettext:no-c-format */
        N_("10 % of the time or more"),
        N_("1 to 10 %"),
        N_("Under 1 %"),
        N_("Given as a rate, without a time"),
        N_("Other threads than the roofs"),
        N_("Uncertain"),
        N_("Above its roof"),
        N_("Out of view"),
        N_("Ridge"),
    };
    g_assert(entry < N_ENTRIES);
    if (entry == ENTRY_ABOVE_ROOF && scene->any_above_other_level)
        return _("Above its roof, with the bytes of this or another level");
    return _(texts[entry]);
}

/* An entry that a zoom or a selection could make true keeps its room, so that the plot does not jump. */
static gboolean has_room(const RafterScene *scene, Entry entry)
{
    switch (entry) {
    case ENTRY_HEAVY:
    case ENTRY_MEDIUM:
    case ENTRY_LIGHT:
        return scene->any_timed;
    case ENTRY_TIMELESS:
        return scene->any_timeless;
    case ENTRY_OTHER_THREADS:
        return scene->threads_differ;
    case ENTRY_UNCERTAIN:
        return scene->any_error_bar;
    case ENTRY_ABOVE_ROOF:
        return scene->any_above_roof;
    case ENTRY_RIDGE:
        return scene->main_roof && rafter_scene_highest(scene, RAFTER_ROOF_MEMORY);
    default:
        return scene->dots->len > 0;
    }
}

static gboolean is_shown(const RafterFrame *frame, Entry entry)
{
    return has_room(frame->scene, entry) && (entry != ENTRY_OUT_OF_VIEW || frame->edge_markers->len > 0);
}

static double width_of(const RafterFrame *frame, Entry entry)
{
    return SYMBOL_WIDTH + rafter_fonts_width(frame->fonts, RAFTER_FONT_SMALL, text_of(frame->scene, entry));
}

static double row_height(const RafterFrame *frame)
{
    return rafter_fonts_line_height(frame->fonts, RAFTER_FONT_SMALL) + ROW_GAP;
}

/* Returns the first entry that does not fit in the row that begins with `first`. */
static Entry end_of_row(const RafterFrame *frame, Entry first)
{
    double used = 0;
    for (Entry entry = first; entry < N_ENTRIES; entry++) {
        if (!has_room(frame->scene, entry))
            continue;
        if (used > 0 && used + width_of(frame, entry) > frame->legend.right - frame->legend.left)
            return entry;
        used += width_of(frame, entry) + ENTRY_GAP;
    }
    return N_ENTRIES;
}

static void reserve(RafterFrame *frame)
{
    frame->legend = frame->plot;
    frame->legend.top = frame->legend.bottom;
    if (frame->scene->dots->len == 0 && !has_room(frame->scene, ENTRY_RIDGE))
        return;
    for (Entry first = 0; first < N_ENTRIES; first = end_of_row(frame, first))
        frame->legend.top -= row_height(frame);
    frame->plot.bottom = frame->legend.top - TOP_GAP;
}

static void draw_symbol(const RafterTheme *theme, RafterCanvas *canvas, Entry entry, RafterPoint at)
{
    static const double radii[RAFTER_N_WEIGHTS] = {6.5, 4.75, 3};
    switch (entry) {
    case ENTRY_TIMELESS:
        rafter_symbol_dot(canvas, theme, at, RAFTER_TIMELESS_RADIUS, theme->accent, FALSE);
        break;
    case ENTRY_OTHER_THREADS:
        rafter_symbol_dot(canvas, theme, at, 4.75, theme->dim_ink, TRUE);
        break;
    case ENTRY_UNCERTAIN:
        rafter_symbol_error_bar(canvas, (RafterSegment){{at.x, at.y - 5}, {at.x, at.y + 5}}, theme->dim_ink);
        break;
    case ENTRY_ABOVE_ROOF:
        rafter_symbol_flag(canvas, theme, at);
        break;
    case ENTRY_OUT_OF_VIEW:
        rafter_symbol_arrowhead(canvas, theme, at, G_PI, 5, theme->frame);
        break;
    case ENTRY_RIDGE:
        rafter_symbol_ridge(canvas, theme, at, theme->dim_ink);
        break;
    case ENTRY_HEAVY:
    case ENTRY_MEDIUM:
    case ENTRY_LIGHT:
        rafter_symbol_dot(canvas, theme, at, radii[entry], theme->weights[entry], FALSE);
        break;
    default:
        g_assert_not_reached();
    }
}

/* Centred under the plot, as far as the row's width allows. */
static void draw_row(const RafterFrame *frame, RafterCanvas *canvas, Entry first, Entry end, double y)
{
    double width = -ENTRY_GAP;
    for (Entry entry = first; entry < end; entry++)
        width += is_shown(frame, entry) ? width_of(frame, entry) + ENTRY_GAP : 0;

    double x = MIN((frame->plot.left + frame->plot.right - width) / 2, frame->legend.right - width);
    for (Entry entry = first; entry < end; entry++) {
        if (!is_shown(frame, entry))
            continue;
        draw_symbol(frame->theme, canvas, entry, (RafterPoint){x + 8, y});
        rafter_canvas_text(
            canvas, &(RafterText){
                        text_of(frame->scene, entry), RAFTER_FONT_SMALL, frame->theme->dim_ink, {x + SYMBOL_WIDTH, y}});
        x += width_of(frame, entry) + ENTRY_GAP;
    }
}

static void draw(const RafterFrame *frame, RafterCanvas *canvas)
{
    double y = frame->legend.top + row_height(frame) / 2 + ROW_GAP / 2.0;
    for (Entry first = 0; first < N_ENTRIES; first = end_of_row(frame, first)) {
        draw_row(frame, canvas, first, end_of_row(frame, first), y);
        y += row_height(frame);
    }
}

const RafterLayer rafter_layer_legend = {.reserve = reserve, .draw = draw};
