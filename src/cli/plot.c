/* rafter plot: writes the chart as SVG, PDF or PNG. */
#include "chart/export.h"
#include "cli/common.h"
#include "cli/import-options.h"
#include "model/output.h"

#include <glib/gi18n-lib.h>

static gboolean parse_side(const char *text, guint least, guint *side)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(text, 10, least, RAFTER_EXPORT_MOST_SIDE, &value, NULL))
        return FALSE;
    *side = value;
    return TRUE;
}

static gboolean parse_size(const char *size, RafterExport *export)
{
    g_auto(GStrv) sides = g_strsplit_set(size, "xX", 2);
    return g_strv_length(sides) == 2 && parse_side(sides[0], RAFTER_EXPORT_LEAST_WIDTH, &export->width) &&
           parse_side(sides[1], RAFTER_EXPORT_LEAST_HEIGHT, &export->height);
}

static gboolean parse_level(const char *name, RafterExport *export)
{
    for (RafterLevel level = 0; level < RAFTER_N_ROW_LEVELS; level++) {
        if (g_ascii_strcasecmp(name, rafter_level_name(level)) == 0) {
            export->has_level = TRUE;
            export->level = level;
        }
    }
    return export->has_level;
}

static gboolean plot(const RafterProfile *profile, RafterGrouping grouping, const RafterExport *export,
                     const char *output, GError **error)
{
    g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, grouping);
    g_autoptr(GBytes) chart = rafter_export_chart(analysis, export, error);
    return chart && rafter_output_write(output, chart, error);
}

int rafter_command_plot(int argc, char **argv)
{
    g_autofree char *output = NULL;
    g_autofree char *machine = NULL;
    g_autofree char *by = NULL;
    g_autofree char *size = NULL;
    g_autofree char *level = NULL;
    RafterExport export = {.width = RAFTER_EXPORT_DEFAULT_WIDTH, .height = RAFTER_EXPORT_DEFAULT_HEIGHT};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the chart to this .svg, .pdf or .png file"),
         N_("CHART")},
        {"machine", 0, 0, G_OPTION_ARG_FILENAME, &machine, N_("Use the roofs of this machine"), N_("M")},
        {"by", 0, 0, G_OPTION_ARG_STRING, &by, N_("One dot for each loop (the default) or function"), "loop|function"},
        {"level", 0, 0, G_OPTION_ARG_STRING, &level, N_("Draw the dots with the bytes at this level"),
         "L1|L2|L3|L4|DRAM|shared"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &size,
         N_("In units of 1/96 inch (default 900x580); a PNG has two pixels to the unit"), N_("WIDTHxHEIGHT")},
        {"all-roofs", 0, 0, G_OPTION_ARG_NONE, &export.all_roofs, N_("Draw every roof, not only those that matter")},
        {NULL},
    };
    g_autoptr(GOptionContext) context =
        rafter_cli_options_new(N_("[FILE…] -o CHART"), N_("Draw a profile or a machine as a roofline chart."), entries);
    g_autoptr(RafterCliImport) import = rafter_cli_import_new(context);
    g_auto(GStrv) paths = rafter_cli_parse(context, argc, argv);
    RafterGrouping grouping = RAFTER_BY_LOOP;
    if (!paths || !rafter_cli_parse_grouping(by, &grouping))
        return RAFTER_EXIT_USAGE;
    if (!output)
        return rafter_cli_usage_error(_("Name the chart’s file with -o, such as “-o roofline.svg”."));
    if (!rafter_export_format_of(output, &export.format))
        return rafter_cli_usage_error(_("The name “%s” must end in .svg, .pdf or .png."), output);
    if (level && !parse_level(level, &export))
        return rafter_cli_usage_error(_("--level takes L1, L2, L3, L4, DRAM or shared, not “%s”."), level);
    if (size && !parse_size(size, &export))
        return rafter_cli_usage_error(_("--size takes WIDTHxHEIGHT from %dx%d to %dx%d, not “%s”."),
                                      RAFTER_EXPORT_LEAST_WIDTH, RAFTER_EXPORT_LEAST_HEIGHT, RAFTER_EXPORT_MOST_SIDE,
                                      RAFTER_EXPORT_MOST_SIDE, size);

    g_autoptr(GError) error = NULL;
    g_autoptr(RafterProfile) profile = rafter_cli_load(paths, machine, rafter_cli_import_get(import), &error);
    if (!profile || !plot(profile, grouping, &export, output, &error))
        return rafter_cli_fail(error);

    /* A chart has no room for them, and must not pass for sound when its figures are in doubt. */
    rafter_cli_print_warnings(profile);
    return RAFTER_EXIT_DONE;
}
