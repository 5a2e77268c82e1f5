#include "chart/explanation.h"

#include "chart/describe.h"
#include "model/row-text.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>

#define MOST_TITLE_CHARACTERS 90
#define LEAST_SHOWN_SPREAD 0.005

/* Takes the value. */
static void add_fact(RafterExplanation *explanation, const char *name, char *value)
{
    g_ptr_array_add(explanation->names, g_strdup(name));
    g_ptr_array_add(explanation->values, value);
}

static void add_remark(RafterExplanation *explanation, const char *remark)
{
    g_ptr_array_add(explanation->remarks, g_strdup(remark));
}

static char *with_spread(RafterFigure figure, const char *unit)
{
    g_autofree char *value = rafter_text_figure(figure, unit);
    if (figure.value <= 0 || figure.spread < LEAST_SHOWN_SPREAD * figure.value)
        return g_steal_pointer(&value);
    g_autofree char *spread = rafter_text_percent(rafter_figure_measured(figure.spread / figure.value));
    return g_strdup_printf("%s ± %s", value, spread);
}

static char *intensity_text(double intensity)
{
    g_autofree char *number = rafter_text_number(intensity);
    return g_strdup_printf(_("%s FLOP/byte"), number);
}

static void add_row_facts(RafterExplanation *explanation, const RafterVerdict *verdict, RafterLevel level)
{
    g_autofree char *seconds = rafter_text_figure(verdict->loop->counts.seconds, _("s"));
    g_autofree char *share = rafter_text_percent(verdict->time_share);
    g_autofree char *intensity = g_strdup_printf(_("Intensity at %s"), rafter_level_name(level));
    if (rafter_figure_is_known(verdict->loop->counts.seconds))
        add_fact(explanation, _("Time"), g_strdup_printf("%s (%s)", seconds, share));
    add_fact(explanation, _("Performance"), with_spread(verdict->flops_per_second, _("FLOP/s")));
    add_fact(explanation, intensity, intensity_text(verdict->intensity[level].value));
    char *precision = rafter_row_text_main_precision(verdict->loop);
    if (precision)
        add_fact(explanation, _("Main precision"), precision);
    if (rafter_figure_is_known(verdict->loop->calls))
        add_fact(explanation, verdict->loop->kind == RAFTER_LOOP_KIND_KERNEL ? _("Launches") : _("Calls"),
                 rafter_row_text_calls(verdict->loop->calls));
    if (verdict->loop->threads > 0)
        add_fact(explanation, _("Threads"), g_strdup_printf("%u", verdict->loop->threads));
    if (rafter_figure_is_known(verdict->trip_count))
        add_fact(explanation, _("Trips for each entry"), rafter_text_bare_figure(verdict->trip_count));
    if (verdict->bound != RAFTER_BOUND_UNKNOWN)
        add_fact(explanation, _("Bound"), rafter_describe_bound(verdict));
    if (rafter_figure_is_known(verdict->roof_fraction))
        add_fact(explanation, _("Of its roof"), rafter_text_percent(verdict->roof_fraction));
    if (rafter_figure_is_known(verdict->seconds_saved))
        add_fact(explanation, _("Most to gain"), rafter_text_figure(verdict->seconds_saved, _("s")));
}

static void add_row_remarks(RafterExplanation *explanation, const RafterScene *scene, const RafterDot *dot)
{
    const RafterVerdict *verdict = dot->verdict;
    if (verdict->bound == RAFTER_BOUND_MIXED)
        add_remark(explanation,
                   _("A slower memory level could be its limit; its bytes or its roof there are unknown."));
    if (verdict->bound_unknown)
        add_remark(explanation, _(verdict->bound_unknown));
    if (verdict->few_samples)
        add_remark(explanation, _("Its time rests on few samples, and is uncertain."));
    if (rafter_scene_is_foreign(scene, dot))
        add_remark(explanation, _("The roofs shown are for another number of threads. Click to see its own."));
    if (verdict->above_roof)
        g_ptr_array_add(explanation->warnings, rafter_row_text_above_roof(verdict));

    const GPtrArray *warnings = verdict->loop->warnings;
    for (guint i = 0; warnings && i < warnings->len; i++) {
        g_autofree char *warning = rafter_warning_describe(g_ptr_array_index(warnings, i));
        g_ptr_array_add(explanation->warnings, rafter_text_printable(warning));
    }
}

static void explain_dot(RafterExplanation *explanation, const RafterScene *scene, const RafterHit *hit)
{
    const RafterLoop *loop = hit->verdict->loop;
    g_autofree char *name = rafter_text_printable(loop->name);
    explanation->title = rafter_text_short_name(name, MOST_TITLE_CHARACTERS);
    explanation->subtitle = loop->module ? rafter_text_printable(loop->module) : NULL;
    add_row_facts(explanation, hit->verdict, scene->level);

    if (hit->kind == RAFTER_HIT_EDGE_MARKER && hit->count > 1)
        g_ptr_array_add(
            explanation->remarks,
            g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Out of view, with %u lighter dot. Click to see it.",
                                        "Out of view, with %u lighter dots. Click to see it.", hit->count - 1),
                            hit->count - 1));
    else if (hit->kind == RAFTER_HIT_EDGE_MARKER)
        add_remark(explanation, _("Out of view. Click to see it."));
    add_row_remarks(explanation, scene, rafter_scene_find_dot(scene, hit->verdict));
}

static const char *meaning_of_roof(const RafterScene *scene, const RafterRoof *roof)
{
    if (roof->kind == RAFTER_ROOF_COMPUTE)
        return _("The fastest that this machine does such arithmetic, when no data has to move.");
    if (roof->level == scene->level || scene->dots->len == 0)
        return _("The fastest that this level delivers data. No dot drawn with its bytes can lie above it.");
    return _("Limits a loop whose data all comes from this level. One that reuses data in a faster cache may lie "
             "above it.");
}

static void explain_roof(RafterExplanation *explanation, const RafterScene *scene, const RafterRoof *roof)
{
    gboolean memory = roof->kind == RAFTER_ROOF_MEMORY;
    explanation->title = rafter_text_printable(roof->name);
    explanation->subtitle = g_strdup(memory ? _("Memory roof") : _("Compute roof"));
    add_fact(explanation, memory ? _("Bandwidth") : _("Peak"),
             with_spread(roof->value, memory ? _("B/s") : _("FLOP/s")));
    if (roof->threads > 0)
        add_fact(explanation, _("Threads"), g_strdup_printf("%u", roof->threads));
    if (roof->packages > 0)
        add_fact(explanation, _("Packages"), g_strdup_printf("%u", roof->packages));
    if (!memory && roof->lanes > 0)
        add_fact(explanation, _("Vector lanes"), g_strdup_printf("%u", roof->lanes));

    add_remark(explanation, meaning_of_roof(scene, roof));
    if (roof->value.origin == RAFTER_ORIGIN_ESTIMATED)
        add_remark(explanation, _("An estimate: it was not measured, or not with this many threads."));
    if (roof->value.origin == RAFTER_ORIGIN_DECLARED)
        add_remark(explanation, _("A nominal value, not a measurement."));
    if (roof->omits_write_allocate)
        add_remark(explanation, _("Leaves out write-allocate traffic."));
}

static void explain_ridge(RafterExplanation *explanation, const RafterRoof *memory, const RafterRoof *compute)
{
    g_autofree char *memory_name = rafter_text_printable(memory->name);
    g_autofree char *compute_name = rafter_text_printable(compute->name);
    /* Translators: %s is a memory level, such as L1 or DRAM. */
    explanation->title = g_strdup_printf(_("%s ridge"), memory_name);
    add_fact(explanation, _("Intensity"), intensity_text(compute->value.value / memory->value.value));
    add_fact(explanation, memory_name, rafter_text_figure(memory->value, _("B/s")));
    add_fact(explanation, compute_name, rafter_text_figure(compute->value, _("FLOP/s")));
    add_remark(explanation, _("A loop whose data comes from this level needs at least this many operations a byte to "
                              "reach the compute roof."));
}

RafterExplanation *rafter_explanation_new(const RafterScene *scene, const RafterHit *hit)
{
    if (hit->kind == RAFTER_HIT_NOTHING)
        return NULL;

    RafterExplanation *explanation = g_new0(RafterExplanation, 1);
    explanation->names = g_ptr_array_new_with_free_func(g_free);
    explanation->values = g_ptr_array_new_with_free_func(g_free);
    explanation->remarks = g_ptr_array_new_with_free_func(g_free);
    explanation->warnings = g_ptr_array_new_with_free_func(g_free);
    if (hit->kind == RAFTER_HIT_ROOF)
        explain_roof(explanation, scene, hit->roof);
    else if (hit->kind == RAFTER_HIT_RIDGE)
        explain_ridge(explanation, hit->roof, scene->main_roof);
    else
        explain_dot(explanation, scene, hit);
    return explanation;
}

void rafter_explanation_free(RafterExplanation *explanation)
{
    g_free(explanation->title);
    g_free(explanation->subtitle);
    g_ptr_array_unref(explanation->names);
    g_ptr_array_unref(explanation->values);
    g_ptr_array_unref(explanation->remarks);
    g_ptr_array_unref(explanation->warnings);
    g_free(explanation);
}
