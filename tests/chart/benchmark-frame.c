/* The processor time of a frame and of a hit test with 10,000 dots, beside that of Cairo drawing the same circles. */
#include "profiles.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define N_DOTS 10000
#define WIDTH 1600
#define HEIGHT 1000
#define N_FRAMES 120
#define N_PASSES 3
#define N_PEER_FRAMES 3
#define N_HITS 1000
#define FRAME_LIMIT_MS 16.0
#define HIT_LIMIT_MS 1.0

typedef struct {
    const char *name;
    double decades; /* The standard deviation of the dots' places. */
    guint n_levels;
    gboolean selected;
    double zoom;
    int scale;
    gboolean compared;
} Case;

static const Case cases[] = {
    {"spread out", 0.7, 1, FALSE, 1, 1},
    {"clustered", 0.06, 1, FALSE, 1, 1},
    {"spread out, all selected", 0.7, 1, TRUE, 1, 1},
    {"clustered, all selected", 0.06, 1, TRUE, 1, 1},
    {"spread out, zoomed in", 0.7, 1, FALSE, 5, 1},
    {"four levels a row", 0.5, 4, FALSE, 1, 1},
    {"compared with a snapshot", 0.7, 1, FALSE, 1, 1, TRUE},
    {"spread out, scale factor 2", 0.7, 1, FALSE, 1, 2},
};

/* Of the dots, in decades. */
static const RafterPoint middle = {-0.7, 9};

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double scatter(GRand *random, double decades)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return pow(10, decades * radius * cos(g_rand_double_range(random, 0, 2 * G_PI)));
}

/* The times follow Zipf's law, as those of real programs do, and each is uncertain. */
static RafterProfile *crowded_profile(const Case *with)
{
    static const RafterLevel slower[] = {RAFTER_LEVEL_L2, RAFTER_LEVEL_L3, RAFTER_LEVEL_DRAM};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    RafterProfile *profile = profile_of_machine();
    for (guint i = 0; i < N_DOTS / with->n_levels; i++) {
        g_autofree char *name = g_strdup_printf("update_elements_%u", i);
        double intensity = 0.2 * scatter(random, with->decades), rate = 1e9 * scatter(random, with->decades);
        RafterCounts *counts = &profile_add_loop(profile, name, 10.0 / (i + 1), intensity, rate)->counts;
        counts->seconds.spread = 0.15 * counts->seconds.value;
        for (guint j = 0; j + 1 < with->n_levels && j < G_N_ELEMENTS(slower); j++)
            counts->bytes[slower[j]] = rafter_figure_scale(counts->bytes[RAFTER_LEVEL_L1], pow(0.4, j + 1));
    }
    return profile;
}

static RafterStudy *study_of(const Case *with)
{
    g_autoptr(RafterProfile) profile = crowded_profile(with);
    g_autoptr(RafterSettings) settings = rafter_settings_new();
    g_autoptr(GPtrArray) snapshots = rafter_snapshots_copy(NULL);
    if (with->compared) {
        g_autoptr(RafterProfile) slower = crowded_profile(with);
        for (guint i = 0; i < slower->loops->len; i++)
            ((RafterLoop *)g_ptr_array_index(slower->loops, i))->counts.seconds.value *= 1 + i % 4;
        g_ptr_array_add(snapshots, rafter_snapshot_new("before", slower));
    }
    return rafter_study_new(profile, settings, snapshots);
}

static void prepare(RafterChart *chart, const RafterAnalysis *analysis, const Case *with)
{
    g_autoptr(RafterSettings) settings = rafter_settings_new();
    settings->levels = with->n_levels > 1 ? (1U << RAFTER_N_ROW_LEVELS) - 1 : 0;
    rafter_chart_set_settings(chart, settings);
    rafter_chart_set_size(chart, WIDTH, HEIGHT);

    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint rank = 0; with->selected && rank < rafter_analysis_get_n_rows(analysis); rank++)
        g_ptr_array_add(rows, (gpointer)rafter_analysis_get_row(analysis, rank));
    rafter_chart_set_selection(chart, rows);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Pans in a circle, and then zooms in and out. No two frames have the same view. Each time is lowered to this pass's.
 */
static void time_pass(RafterChart *chart, cairo_t *cr, const RafterView *start, double times[N_FRAMES])
{
    RafterRect plot = rafter_chart_get_frame(chart)->plot;
    rafter_chart_set_view(chart, start);
    rafter_chart_draw(chart, cr, NULL);
    for (guint i = 0; i < N_FRAMES; i++) {
        double angle = 4 * G_PI * (i + 0.3) / N_FRAMES;
        RafterView view = i < N_FRAMES / 2 ? rafter_view_pan(start, plot, 80 * cos(angle), 60 * sin(angle))
                                           : rafter_view_zoom(start, middle, pow(1.6, sin(angle)));
        double before = cpu_milliseconds();
        rafter_chart_set_view(chart, &view);
        rafter_chart_draw(chart, cr, NULL);
        times[i] = fmin(times[i], cpu_milliseconds() - before);
    }
}

/* Other programs slow a core and its caches, even in processor time, so each frame counts with its best pass. */
static void time_frames(RafterChart *chart, cairo_t *cr, const Case *with, double times[N_FRAMES])
{
    RafterView start = rafter_view_zoom(&rafter_chart_get_frame(chart)->view, middle, with->zoom);
    for (guint i = 0; i < N_FRAMES; i++)
        times[i] = INFINITY;
    for (guint pass = 0; pass < N_PASSES; pass++) {
        /* A new style forgets the text and the stamps of the pass before. */
        rafter_chart_set_style(chart, &(RafterChartStyle){"sans-serif", 13});
        time_pass(chart, cr, &start, times);
    }
    qsort(times, N_FRAMES, sizeof *times, ascending);
}

static double time_hit(RafterChart *chart)
{
    const GArray *marks = rafter_chart_get_frame(chart)->marks;
    guint found = 0;
    double before = cpu_milliseconds();
    for (guint i = 0; i < N_HITS; i++)
        found +=
            rafter_chart_hit(chart, g_array_index(marks, RafterMark, i % marks->len).centre).kind != RAFTER_HIT_NOTHING;
    g_assert_cmpuint(found, ==, N_HITS);
    return (cpu_milliseconds() - before) / N_HITS;
}

static double time_peer(RafterChart *chart, cairo_t *cr)
{
    const GArray *marks = rafter_chart_get_frame(chart)->marks;
    double before = cpu_milliseconds();
    cairo_set_source_rgba(cr, 0.2, 0.6, 0.3, 0.9);
    for (guint i = 0; i < N_PEER_FRAMES * marks->len; i++) {
        const RafterMark *mark = &g_array_index(marks, RafterMark, i % marks->len);
        cairo_arc(cr, mark->centre.x, mark->centre.y, mark->radius, 0, 2 * G_PI);
        cairo_fill(cr);
    }
    return (cpu_milliseconds() - before) / N_PEER_FRAMES;
}

/* Returns whether the limits hold. They are for a scale factor of 1. */
static gboolean run_case(const Case *with)
{
    g_autoptr(RafterStudy) study = study_of(with);
    g_autoptr(RafterChart) chart = chart_of(study->analysis);
    rafter_chart_set_versions(chart, study->versions);
    prepare(chart, study->analysis, with);
    g_assert_cmpuint(rafter_chart_get_scene(chart)->dots->len, ==, N_DOTS);

    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, with->scale * WIDTH, with->scale * HEIGHT);
    cairo_surface_set_device_scale(surface, with->scale, with->scale);
    cairo_t *cr = cairo_create(surface);
    double times[N_FRAMES];
    time_frames(chart, cr, with, times);
    double median = times[N_FRAMES / 2], slow = times[N_FRAMES * 95 / 100];
    double hit = time_hit(chart), peer = time_peer(chart, cr);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);

    gboolean holds = (slow < FRAME_LIMIT_MS || with->scale > 1) && hit < HIT_LIMIT_MS;
    g_print("%-27s %7u %7.1f %7.1f %7.1f %7.1f %7.2f %7.3f%s\n", with->name, rafter_chart_get_frame(chart)->marks->len,
            median, slow, times[N_FRAMES - 1], peer, median / peer, hit, holds ? "" : "  too slow");
    return holds;
}

/* An argument picks the one case of that name. */
int main(int argc, char **argv)
{
    g_print("%d dots at %d by %d, in ms of processor time. The peer only fills a cairo_arc() for each dot in view.\n"
            "Each frame is the best of %d passes. The limits are %g for 95 %% of the frames and %g for a hit test.\n\n",
            N_DOTS, WIDTH, HEIGHT, N_PASSES, FRAME_LIMIT_MS, HIT_LIMIT_MS);
    g_print("%-27s %7s %7s %7s %7s %7s %7s %7s\n", "", "in view", "median", "95 %", "worst", "peer", "ratio", "hit");
    gboolean holds = TRUE;
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (argc < 2 || g_str_equal(argv[1], cases[i].name))
            holds &= run_case(&cases[i]);
    }
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
