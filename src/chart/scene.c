#include "chart/scene.h"

#include <math.h>

static gboolean is_above_other_level(const RafterVerdict *verdict, RafterLevel level)
{
    return verdict->above_roof && verdict->binding_roof->kind == RAFTER_ROOF_MEMORY &&
           verdict->binding_roof->level != level;
}

RafterScene *rafter_scene_new(const RafterAnalysis *analysis, RafterLevel level)
{
    RafterScene *scene = g_new0(RafterScene, 1);
    scene->analysis = analysis;
    scene->level = level;
    scene->dots = rafter_dots_new(analysis, scene->level);
    rafter_scene_choose_roofs(scene, NULL, FALSE);

    for (guint i = 0; i < scene->dots->len; i++) {
        const RafterDot *dot = &g_array_index(scene->dots, RafterDot, i);
        scene->threads_differ |= rafter_scene_is_foreign(scene, dot);
        scene->any_timed |= rafter_figure_is_known(dot->verdict->time_share);
        scene->any_timeless |= !rafter_figure_is_known(dot->verdict->time_share);
        scene->any_above_roof |= dot->verdict->above_roof;
        scene->any_above_other_level |= is_above_other_level(dot->verdict, level);
        scene->any_error_bar |= dot->error.x > 0 || dot->error.y > 0;
    }
    return scene;
}

void rafter_scene_free(RafterScene *scene)
{
    g_array_unref(scene->roofs);
    g_array_unref(scene->dots);
    g_free(scene);
}

const RafterDot *rafter_scene_find_dot(const RafterScene *scene, const RafterVerdict *verdict)
{
    for (guint i = 0; verdict && i < scene->dots->len; i++) {
        const RafterDot *dot = &g_array_index(scene->dots, RafterDot, i);
        if (dot->verdict == verdict)
            return dot;
    }
    return NULL;
}

static gboolean any_roof_knows_threads(const GArray *roofs)
{
    for (guint i = 0; i < roofs->len; i++) {
        if (g_array_index(roofs, RafterShownRoof, i).roof->threads > 0)
            return TRUE;
    }
    return FALSE;
}

void rafter_scene_choose_roofs(RafterScene *scene, const RafterVerdict *selected, gboolean all_roofs)
{
    const RafterMachine *machine = rafter_analysis_get_profile(scene->analysis)->machine;
    scene->selected = rafter_scene_find_dot(scene, selected);

    RafterRoofRequest request = {
        .dots = scene->dots,
        .level = scene->level,
        .threads = scene->selected ? selected->loop->threads : rafter_analysis_get_threads(scene->analysis),
        .all = all_roofs,
        .selected = scene->selected ? selected : NULL,
    };
    if (request.threads == 0)
        request.threads = rafter_machine_most_threads(machine);

    g_clear_pointer(&scene->roofs, g_array_unref);
    scene->roofs = rafter_shown_roofs_new(machine, &request, &scene->main_roof);
    scene->threads = any_roof_knows_threads(scene->roofs) ? request.threads : 0;
}

const RafterShownRoof *rafter_scene_highest(const RafterScene *scene, RafterRoofKind kind)
{
    for (guint i = 0; i < scene->roofs->len; i++) {
        const RafterShownRoof *shown = &g_array_index(scene->roofs, RafterShownRoof, i);
        if (shown->roof->kind == kind)
            return shown;
    }
    return NULL;
}

const RafterShownRoof *rafter_scene_lowest(const RafterScene *scene, RafterRoofKind kind)
{
    for (guint i = scene->roofs->len; i > 0; i--) {
        const RafterShownRoof *shown = &g_array_index(scene->roofs, RafterShownRoof, i - 1);
        if (shown->roof->kind == kind)
            return shown;
    }
    return NULL;
}

RafterPoint rafter_scene_ridge(const RafterScene *scene, const RafterShownRoof *memory)
{
    double height = log10(scene->main_roof->value.value);
    return (RafterPoint){height - memory->decades, height};
}

gboolean rafter_scene_is_foreign(const RafterScene *scene, const RafterDot *dot)
{
    guint threads = dot->verdict->loop->threads;
    return threads > 0 && scene->threads > 0 && threads != scene->threads;
}
