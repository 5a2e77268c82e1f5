/* What is drawn, and the files it is drawn to. */
#include "chart/export.h"
#include "model/samples.h"
#include "profiles.h"
#include "support/support.h"

#include <math.h>

static GBytes *export_as(RafterProfile *profile, RafterExportFormat format)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterSettings) settings = rafter_settings_new();
    g_autoptr(RafterStudy) study = rafter_study_new(profile, settings, NULL);
    GBytes *bytes = rafter_export_chart(study, &(RafterExport){format, 800, 500}, &error);
    g_assert_no_error(error);
    return bytes;
}

static void collect_text(GMarkupParseContext *context, const char *text, gsize length, gpointer texts, GError **error)
{
    if (g_str_equal(g_markup_parse_context_get_element(context), "text"))
        g_string_append_printf(texts, "%.*s|", (int)length, text);
}

/* The contents of the <text> elements of an SVG that must be well formed, each between bars. */
static char *svg_texts(RafterProfile *profile)
{
    static const GMarkupParser parser = {.text = collect_text};
    g_autoptr(GBytes) svg = export_as(profile, RAFTER_EXPORT_SVG);
    g_autofree char *source = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    g_assert_null(strstr(source, "glyph"));
    g_assert_null(strstr(source, "<image"));
    g_assert_null(strstr(source, "someone"));
    g_assert_null(strstr(source, "&#x"));

    GString *texts = g_string_new("|");
    g_autoptr(GError) error = NULL;
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, texts, NULL);
    if (g_markup_parse_context_parse(context, source, -1, &error))
        g_markup_parse_context_end_parse(context, &error);
    g_assert_no_error(error);
    return g_string_free(texts, FALSE);
}

static void test_svg_has_real_text(void)
{
    g_autoptr(RafterProfile) profile = profile_of_solver();
    g_autofree char *texts = svg_texts(profile);
    const char *const expected[] = {"|solver|", "|triad|",       "|DRAM: 20.0 GB/s|", "|FP64 vector FMA: 40.0 GFLOP/s|",
                                    "|10 G|",   "|0.1|",         "bytes at L1",       "|Roofs for 1 thread · Test CPU|",
                                    "|Ridge|",  "|Out of view|", "|Compute bound|"};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        test_assert_contains(texts, expected[i]);
}

static void test_names_stay_text(void)
{
    g_autoptr(RafterProfile) profile = profile_of_machine();
    g_free(profile->machine->name);
    profile->machine->name = g_strdup("</text><script>&amp;");
    profile_add_loop(profile, "a&b\"c'", 1, 0.1, 1e9);
    profile_add_loop(profile, "Matrix::operator<<", 1, 1, 1e9);
    profile_add_loop(profile, "bell\a\xff\xef\xbf\xbf", 1, 1, 1e10);

    g_autofree char *texts = svg_texts(profile);
    test_assert_contains(texts, "</text><script>&amp;|");
    test_assert_contains(texts, "|a&b\"c'|");
    test_assert_contains(texts, "|Matrix::operator<<|");
    test_assert_contains(texts, "|bell\uFFFD\uFFFD\uFFFD|");
}

static char *export_text(const RafterStudy *study, RafterExportFormat format, const RafterSettings *settings)
{
    g_autoptr(GBytes) bytes = rafter_export_chart(study, &(RafterExport){format, 900, 580, settings}, NULL);
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void test_tables_follow_the_window(void)
{
    static const char *const names[] = {"std::vector<T>&", "</script>", "=1+1", "\"=2\"\t"};
    g_autoptr(RafterProfile) profile = profile_of_solver();
    g_autoptr(RafterProfile) before = profile_of_solver();
    g_autoptr(RafterSettings) settings = rafter_settings_new();
    g_autoptr(GPtrArray) snapshots = rafter_snapshots_copy(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        rafter_settings_ensure_row(settings, profile->loops->pdata[i])->label = g_strdup(names[i]);
    rafter_settings_filter_row(settings, profile->loops->pdata[4], RAFTER_FILTER_OUT);
    ((RafterLoop *)before->loops->pdata[1])->counts.seconds.value = 30;
    g_ptr_array_add(snapshots, rafter_snapshot_new("-O1", before));
    g_autoptr(RafterStudy) study = rafter_study_new(profile, settings, snapshots);

    g_autofree char *csv = export_text(study, RAFTER_EXPORT_CSV, settings);
    test_assert_contains(csv, "\nstd::vector<T>&,loop,triad,");
    test_assert_contains(csv, "\n</script>,loop,product,");
    test_assert_contains(csv, "\n'=1+1,loop,parallel,");
    test_assert_contains(csv, ",before.seconds,speedup,speedup_origin,significant,change\r\n");
    test_assert_contains(csv, ",'-O1,product (kernels.c:10),30,10,measured,true,faster\r\n");
    test_assert_contains(csv, ",6,1,measured,false,noise\r\n");
    g_assert_null(strstr(csv, "parse"));

    g_autofree char *text = rafter_export_table_text(study, settings);
    test_assert_contains(text, "Name\tSource\tTime\tShare\tTime Before\tChange\tGFLOP/s\tFLOP/byte at L1\t");
    test_assert_contains(text, "\nstd::vector<T>&\t");
    test_assert_contains(text, "\n</script>\tkernels.c:10\t3.00 s\t30.0 %\t30.0 s\t10.0× faster\t30.0\t4.00\t");
    test_assert_contains(text, "\n'=1+1\t");
    test_assert_contains(text, "\n'\"=2\"\uFFFD\tkernels.c");
    g_assert_null(strstr(text, "parse"));
}

static char *first_cell_under(const char *csv, const char *heading)
{
    g_auto(GStrv) lines = g_strsplit(csv, "\r\n", -1);
    g_auto(GStrv) headings = g_strsplit(lines[0], ",", -1);
    g_auto(GStrv) cells = g_strsplit(lines[1], ",", -1);
    g_assert_cmpuint(g_strv_length(headings), ==, g_strv_length(cells));
    for (guint i = 0; headings[i]; i++) {
        if (g_str_equal(headings[i], heading))
            return g_strdup(cells[i]);
    }
    return NULL;
}

static void test_integers_are_no_flops(void)
{
    static const struct {
        RafterCounting counting;
        const char *heading, *cell;
    } cases[] = {
        {RAFTER_COUNT_FLOAT, "flops_per_second", "100"},
        {RAFTER_COUNT_INTEGER, "flops_per_second", NULL},
        {RAFTER_COUNT_INTEGER, "flops", "200"},
        {RAFTER_COUNT_INTEGER, "intops_per_second", "300"},
        {RAFTER_COUNT_INTEGER, "intops_per_byte.L1", "3"},
        {RAFTER_COUNT_BOTH, "intensity.L1", NULL},
        {RAFTER_COUNT_BOTH, "operations_per_second", "400"},
    };
    g_autoptr(RafterProfile) profile = rafter_profile_new();
    profile_add_loop(profile, "hash", 2, 1, 100)->counts.intops = rafter_figure_measured(600);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RafterSettings) settings = rafter_settings_new();
        settings->lens.counting = cases[i].counting;
        g_autoptr(RafterStudy) study = rafter_study_new(profile, settings, NULL);
        g_autofree char *csv = export_text(study, RAFTER_EXPORT_CSV, settings);
        g_autofree char *cell = first_cell_under(csv, cases[i].heading);
        g_autofree char *text = rafter_export_table_text(study, settings);
        g_assert_cmpstr(cell, ==, cases[i].cell);
        g_assert_true((strstr(text, "FLOP/") != NULL) == (cases[i].counting == RAFTER_COUNT_FLOAT));
    }
}

static guint32 pixel_at(cairo_surface_t *image, RafterPoint point)
{
    guint32 pixel = 0;
    cairo_surface_flush(image);
    memcpy(&pixel,
           cairo_image_surface_get_data(image) + (gsize)point.y * cairo_image_surface_get_stride(image) +
               4 * (gsize)point.x,
           sizeof pixel);
    return pixel & 0xffffff;
}

static void assert_colour(guint32 pixel, RafterColour colour)
{
    g_assert_cmpfloat_with_epsilon((pixel >> 16) / 255.0, colour.red, 0.08);
    g_assert_cmpfloat_with_epsilon((pixel >> 8 & 0xff) / 255.0, colour.green, 0.08);
    g_assert_cmpfloat_with_epsilon((pixel & 0xff) / 255.0, colour.blue, 0.08);
}

static void test_pixels_in_both_themes(void)
{
    g_autoptr(RafterProfile) profile = profile_of_solver();
    g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_LOOP);
    g_autoptr(RafterChart) chart = chart_of(analysis);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 900, 600);
    cairo_t *cr = cairo_create(image);

    for (gboolean dark = FALSE; dark <= TRUE; dark++) {
        const RafterTheme *theme = rafter_theme_get(dark);
        rafter_chart_set_style(chart, &(RafterChartStyle){"sans-serif", 12, dark});
        rafter_chart_draw(chart, cr, NULL);
        g_assert_cmphex(pixel_at(image, (RafterPoint){1, 1}), ==, dark ? 0x1e1e1e : 0xffffff);
        assert_colour(pixel_at(image, chart_locate(chart, analysis_find(analysis, "triad"))),
                      theme->weights[RAFTER_WEIGHT_HEAVY]);
        assert_colour(pixel_at(image, chart_locate(chart, analysis_find(analysis, "parallel"))), theme->ground);

        RafterPoint ridge = rafter_frame_project(rafter_chart_get_frame(chart), (RafterPoint){log10(2), log10(40e9)});
        assert_colour(pixel_at(image, ridge), theme->levels[RAFTER_LEVEL_DRAM]);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(image);
}

static void test_random_profiles(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint round = 0; round < 100; round++) {
        g_autoptr(RafterProfile) profile = sample_random_profile(random, round % 20);
        g_autofree char *texts = svg_texts(profile);
        test_assert_contains(texts, "|Performance (FLOP/s)|");
        if (round % 10 == 9) {
            for (RafterExportFormat format = RAFTER_EXPORT_PDF; format < RAFTER_N_EXPORT_FORMATS; format++)
                g_bytes_unref(export_as(profile, format));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chart/export/svg-has-real-text", test_svg_has_real_text);
    g_test_add_func("/chart/export/names-stay-text", test_names_stay_text);
    g_test_add_func("/chart/export/tables-follow-the-window", test_tables_follow_the_window);
    g_test_add_func("/chart/export/integers-are-no-flops", test_integers_are_no_flops);
    g_test_add_func("/chart/export/pixels-in-both-themes", test_pixels_in_both_themes);
    g_test_add_func("/chart/export/random-profiles", test_random_profiles);
    return g_test_run();
}
