#include "chart/describe.h"

#include "model/text.h"

#include <glib/gi18n-lib.h>

#define MOST_NAME_COLUMNS 40

/* Time without a dot is worth a note from this share on. */
#define LEAST_NOTED_SHARE 0.10

static char *shortened(const char *text)
{
    g_autofree char *printable = rafter_text_printable(text ? text : "");
    return rafter_text_ellipsize(printable, MOST_NAME_COLUMNS);
}

char *rafter_describe_roof_label(const RafterRoof *roof, gboolean with_value)
{
    g_autofree char *name = shortened(roof->name);

    /* The slope and the unit say so, and among the dots room is scarce. */
    if (roof->kind == RAFTER_ROOF_MEMORY && g_str_has_suffix(name, " Bandwidth"))
        *strrchr(name, ' ') = '\0';
    if (!with_value)
        return g_steal_pointer(&name);
    g_autofree char *value = rafter_text_figure(roof->value, roof->kind == RAFTER_ROOF_MEMORY ? _("B/s") : _("FLOP/s"));
    /* Translators: a roof's name and value, such as "DRAM: 25.1 GB/s". */
    return g_strdup_printf(roof->value.origin == RAFTER_ORIGIN_DECLARED ? _("%s: %s (nominal)") : _("%s: %s"), name,
                           value);
}

char *rafter_describe_threads(guint threads)
{
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u thread", "%u threads", threads), threads);
}

char *rafter_describe_dot_label(const RafterScene *scene, const RafterDot *dot)
{
    g_autofree char *name = rafter_dot_name(dot);
    if (!rafter_scene_is_foreign(scene, dot))
        return g_steal_pointer(&name);
    g_autofree char *threads = rafter_describe_threads(dot->verdict->loop->threads);
    return strstr(name, threads) ? g_steal_pointer(&name) : g_strdup_printf("%s · %s", name, threads);
}

char *rafter_describe_program(const RafterScene *scene)
{
    const RafterProfile *profile = rafter_analysis_get_profile(scene->analysis);
    const char *path = profile->program;
    if (profile->run && profile->run->command && profile->run->command[0])
        path = profile->run->command[0];
    if (!path && profile->sources && profile->sources->len > 0)
        path = g_array_index(profile->sources, RafterSource, 0).file;
    if (!path || *path == '\0')
        return g_strdup(_("Roofline"));
    g_autofree char *name = g_path_get_basename(path);
    return shortened(name);
}

static gboolean any_roof_is_estimated(const RafterScene *scene)
{
    for (guint i = 0; i < scene->roofs->len; i++) {
        if (g_array_index(scene->roofs, RafterShownRoof, i).roof->value.origin == RAFTER_ORIGIN_ESTIMATED)
            return TRUE;
    }
    return FALSE;
}

char *rafter_describe_roofs(const RafterScene *scene)
{
    const char *machine = rafter_analysis_get_profile(scene->analysis)->machine->name;
    if (scene->roofs->len == 0)
        return g_strdup("");
    g_autofree char *name = rafter_text_printable(machine ? machine : "");
    if (scene->threads == 0)
        return g_steal_pointer(&name);

    g_autofree char *threads = rafter_describe_threads(scene->threads);
    /* Translators: %s is a number of threads, such as "2 threads". */
    g_autofree char *roofs =
        g_strdup_printf(any_roof_is_estimated(scene) ? _("Roofs estimated for %s") : _("Roofs for %s"), threads);
    return *name != '\0' ? g_strdup_printf("%s · %s", roofs, name) : g_steal_pointer(&roofs);
}

static const char *missing_roofs(const RafterScene *scene)
{
    const RafterProfile *profile = rafter_analysis_get_profile(scene->analysis);
    gboolean has_other_advice =
        rafter_profile_has_kernels(profile) || rafter_warnings_find(profile->warnings, RAFTER_WARNING_MISSING_ROOFS);
    if (profile->machine->roofs->len == 0 && has_other_advice)
        return _("No roofs: open it together with a file that has those of its machine.");
    if (profile->machine->roofs->len == 0)
        return _("No roofs: measure them with “rafter probe” and add them with --machine.");
    if (scene->roofs->len == 0)
        return _("There is no floating-point roof, and no memory roof for these bytes.");
    if (!rafter_scene_highest(scene, RAFTER_ROOF_COMPUTE))
        return _("There is no floating-point roof.");
    if (!rafter_scene_highest(scene, RAFTER_ROOF_MEMORY))
        return scene->dots->len > 0 ? _("There is no memory roof for these bytes.") : _("There is no memory roof.");
    return NULL;
}

/* The reason of the row that takes the most time without a dot. */
static const char *main_reason_for_no_dot(const RafterAnalysis *analysis)
{
    const RafterVerdict *heaviest = NULL;
    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++) {
        const RafterVerdict *verdict = rafter_analysis_get_row(analysis, rank);
        if (verdict->not_plotted && (!heaviest || verdict->time_share.value > heaviest->time_share.value))
            heaviest = verdict;
    }
    return heaviest ? _(heaviest->not_plotted) : _("It has no bytes at this level.");
}

static char *missing_dots(const RafterScene *scene)
{
    if (rafter_analysis_get_n_rows(scene->analysis) == 0) {
        gboolean recorded = rafter_analysis_get_profile(scene->analysis)->run != NULL;
        return g_strdup(recorded ? _("The recording has no loops.")
                                 : _("The machine alone, without a program’s loops."));
    }
    if (scene->dots->len == 0)
        /* Translators: %s is a reason, such as "Its operations were not counted." */
        return g_strdup_printf(_("The program has no dots. %s"), main_reason_for_no_dot(scene->analysis));

    guint others = rafter_analysis_get_n_rows(scene->analysis) - scene->dots->len;
    if (others == 0)
        return NULL;
    if (!scene->any_timed)
        return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u row has no dot.", "%u rows have no dot.", others),
                               others);

    double plotted = 0;
    for (guint i = 0; i < scene->dots->len; i++)
        plotted += g_array_index(scene->dots, RafterDot, i).verdict->time_share.value;
    if (1 - plotted < LEAST_NOTED_SHARE)
        return NULL;
    g_autofree char *share = rafter_text_percent(rafter_figure_measured(1 - plotted));
    return g_strdup_printf(_("Code without a dot takes %s of the time."), share);
}

static char *absurd_dots(const RafterScene *scene)
{
    guint count = 0;
    for (guint i = 0; i < scene->dots->len; i++)
        count += g_array_index(scene->dots, RafterDot, i).absurd;
    if (count == 0)
        return NULL;
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u dot has figures that no machine gives.",
                                       "%u dots have figures that no machine gives.", count),
                           count);
}

char *rafter_describe_gaps(const RafterScene *scene)
{
    char *sentences[] = {g_strdup(missing_roofs(scene)), missing_dots(scene), absurd_dots(scene)};
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(sentences); i++) {
        if (sentences[i])
            g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", sentences[i]);
        g_free(sentences[i]);
    }
    return g_string_free(text, text->len == 0);
}

char *rafter_describe_bound(const RafterVerdict *verdict)
{
    switch (verdict->bound) {
    case RAFTER_BOUND_MEMORY:
        /* Translators: %s is a memory level, such as L1 or DRAM. */
        return g_strdup_printf(_("Memory (%s)"), verdict->limit);
    case RAFTER_BOUND_MIXED:
        return g_strdup(_("Mixed"));
    case RAFTER_BOUND_COMPUTE:
        return g_strdup(_("Compute"));
    default:
        return NULL;
    }
}
