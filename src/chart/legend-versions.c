/* The key to the ghosts, arrows and roofs of earlier versions. */
#include "chart/describe.h"
#include "chart/guide-symbols.h"
#include "chart/legend.h"

#include <glib/gi18n-lib.h>

#define REACH 7.5

static RafterSegment line_through(RafterPoint at)
{
    return (RafterSegment){{at.x - REACH, at.y}, {at.x + REACH, at.y}};
}

/* The size of a version's key is its age. */
static void draw_ghost(const RafterFrame *frame, RafterCanvas *canvas, RafterPoint at, const RafterLegendKey *key)
{
    rafter_symbol_ghost(canvas, frame->theme, at, 4.5, (guint)key->size);
}

static void draw_roof(const RafterFrame *frame, RafterCanvas *canvas, RafterPoint at, const RafterLegendKey *key)
{
    rafter_symbol_dash_version(canvas, (guint)key->size);
    rafter_canvas_line(canvas, line_through(at), frame->theme->compute_roof, 1.25 * frame->theme->line_scale);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

static void draw_arrow(const RafterFrame *frame, RafterCanvas *canvas, RafterPoint at, const RafterLegendKey *key)
{
    rafter_symbol_arrow(canvas, line_through(at), key->colour, 1.4, TRUE);
}

static void draw_tie(const RafterFrame *frame, RafterCanvas *canvas, RafterPoint at, const RafterLegendKey *key)
{
    rafter_symbol_tie(canvas, frame->theme, line_through(at));
}

static gboolean lacks_arrows(const RafterFrame *frame)
{
    return frame->lacks_arrows;
}

static void add_version(RafterFrame *frame, const RafterVersion *version)
{
    guint age = rafter_scene_age(frame->scene, version);
    g_autofree char *name = rafter_describe_version(version);
    if (rafter_analysis_get_n_rows(version->analysis) > 0)
        rafter_legend_add(frame, (RafterLegendKey){draw_ghost, .size = age}, name);
    if (version->snapshot->shows_roofs) {
        g_autofree char *roofs = rafter_describe_overlay(frame->scene, version);
        rafter_legend_add(frame, (RafterLegendKey){draw_roof, .size = age}, roofs);
    }
}

void rafter_legend_add_versions(RafterFrame *frame)
{
    const RafterScene *scene = frame->scene;
    for (guint i = 0; scene->versions && i < scene->versions->len; i++)
        add_version(frame, &g_array_index(scene->versions, RafterVersion, i));

    if (scene->any_faster)
        rafter_legend_add(frame, (RafterLegendKey){draw_arrow, frame->theme->gain}, _("Faster"));
    if (scene->any_slower)
        rafter_legend_add(frame, (RafterLegendKey){draw_arrow, frame->theme->loss}, _("Slower"));
    if (scene->any_noise)
        rafter_legend_add(frame, (RafterLegendKey){draw_tie}, _("Within the noise"));
    if (scene->legs->len > RAFTER_FEW_LEGS)
        rafter_legend_add(frame, (RafterLegendKey){.is_shown = lacks_arrows}, _("Ghosts of light dots are left out"));
}
