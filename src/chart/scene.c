#include "chart/scene.h"

#include <math.h>

static gboolean is_above_other_level(const RafterVerdict *verdict, RafterLevel level)
{
    return verdict->above_roof && verdict->binding_roof->kind == RAFTER_ROOF_MEMORY &&
           verdict->binding_roof->level != level;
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

static void choose_roofs(RafterScene *scene, const RafterVerdict *selected)
{
    const RafterMachine *machine = rafter_analysis_get_profile(scene->analysis)->machine;
    scene->selected = rafter_scene_find_dot(scene, selected);

    RafterRoofRequest request = {
        .dots = scene->dots,
        .level = scene->level,
        .threads = scene->selected ? selected->loop->threads : rafter_analysis_get_threads(scene->analysis),
        .all = scene->settings->all_roofs,
        .selected = scene->selected ? selected : NULL,
    };
    if (request.threads == 0)
        request.threads = rafter_machine_most_threads(machine);

    g_clear_pointer(&scene->roofs, g_array_unref);
    scene->roofs = rafter_shown_roofs_new(machine, &request, &scene->main_roof);
    scene->threads = any_roof_knows_threads(scene->roofs) ? request.threads : 0;
}

static void survey_dots(RafterScene *scene)
{
    scene->threads_differ = scene->any_timed = scene->any_timeless = FALSE;
    scene->any_above_roof = scene->any_above_other_level = scene->any_error_bar = FALSE;
    for (guint i = 0; i < scene->dots->len; i++) {
        const RafterDot *dot = &g_array_index(scene->dots, RafterDot, i);
        scene->threads_differ |= rafter_scene_is_foreign(scene, dot);
        scene->any_timed |= rafter_figure_is_known(dot->verdict->time_share);
        scene->any_timeless |= !rafter_figure_is_known(dot->verdict->time_share);
        scene->any_above_roof |= dot->verdict->above_roof;
        scene->any_above_other_level |= is_above_other_level(dot->verdict, scene->level);
        scene->any_error_bar |= dot->error.x > 0 || dot->error.y > 0;
    }
}

static void make_dots(RafterScene *scene)
{
    g_clear_pointer(&scene->dots, g_array_unref);
    rafter_looks_free(scene->looks);
    scene->looks = rafter_looks_new(scene->analysis, scene->settings);
    scene->dots = rafter_dots_new(scene->analysis, &(RafterDotRequest){scene->settings, scene->looks, scene->levels,
                                                                       scene->level, scene->spread});

    /* The legend follows the survey, and must not change with the selection. */
    choose_roofs(scene, NULL);
    survey_dots(scene);
    if (scene->leader)
        choose_roofs(scene, scene->leader);
}

RafterScene *rafter_scene_new(const RafterAnalysis *analysis, const RafterSettings *settings)
{
    RafterScene *scene = g_new0(RafterScene, 1);
    scene->analysis = analysis;
    scene->selection = g_hash_table_new(NULL, NULL);
    scene->usual_level = rafter_dots_choose_level(analysis);
    rafter_scene_set_settings(scene, settings);
    return scene;
}

void rafter_scene_free(RafterScene *scene)
{
    g_array_unref(scene->roofs);
    g_array_unref(scene->dots);
    rafter_looks_free(scene->looks);
    g_hash_table_unref(scene->selection);
    rafter_settings_free(scene->settings);
    g_free(scene);
}

void rafter_scene_set_settings(RafterScene *scene, const RafterSettings *settings)
{
    RafterSettings *copy = settings ? rafter_settings_copy(settings) : rafter_settings_new();
    g_clear_pointer(&scene->settings, rafter_settings_free);
    scene->settings = copy;

    guint usual = 1U << scene->usual_level, chosen = copy->levels & ((1U << RAFTER_N_ROW_LEVELS) - 1);
    scene->levels = chosen ? chosen : usual;
    scene->level = scene->levels & usual ? scene->usual_level : (RafterLevel)g_bit_nth_lsf(scene->levels, -1);
    make_dots(scene);
}

void rafter_scene_set_versions(RafterScene *scene, const GArray *versions)
{
    scene->versions = versions && versions->len > 0 ? versions : NULL;
}

void rafter_scene_set_selection(RafterScene *scene, const GPtrArray *rows)
{
    g_hash_table_remove_all(scene->selection);
    for (guint i = 0; rows && i < rows->len; i++)
        g_hash_table_add(scene->selection, g_ptr_array_index(rows, i));
    scene->leader = rows && rows->len > 0 ? g_ptr_array_index(rows, 0) : NULL;
    choose_roofs(scene, scene->leader);
}

void rafter_scene_set_spread(RafterScene *scene, const RafterVerdict *row)
{
    if (scene->spread == row)
        return;
    scene->spread = row;
    make_dots(scene);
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
    return dot->threads > 0 && scene->threads > 0 && dot->threads != scene->threads;
}
