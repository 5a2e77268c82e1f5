/* Ticks and views. */
#include "chart/ticks.h"

#include <math.h>

static const RafterRect plot = {50, 20, 850, 520};

static void assert_labels(double low, double high, double length, const char *expected)
{
    g_autoptr(GArray) ticks = rafter_ticks_new((RafterRange){log10(low), log10(high)}, length, 50);
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint i = 0; i < ticks->len; i++) {
        const RafterTick *tick = &g_array_index(ticks, RafterTick, i);
        g_autofree char *label = rafter_tick_label(tick);
        if (tick->labelled)
            g_string_append_printf(labels, "%s%s", labels->len > 0 ? "|" : "", label);
    }
    g_assert_cmpstr(labels->str, ==, expected);
}

static void test_known_ticks(void)
{
    assert_labels(0.001, 100, 500, "0.001|0.01|0.1|1|10|100");
    assert_labels(4e8, 3e10, 500, "500 M|1 G|2 G|5 G|10 G|20 G");
    assert_labels(0.1, 0.16, 500, "0.1|0.11|0.12|0.13|0.14|0.15|0.16");
    assert_labels(0.97e12, 1.03e12, 400, "970 G|980 G|990 G|1 T|1.01 T|1.02 T|1.03 T");
    assert_labels(1e-9, 1e9, 400, "1 n|1 µ|0.001|1|1000|1 M|1 G");
    assert_labels(1e44, 1e46, 200, "1e44|1e45|1e46");
}

static void test_ticks_at_every_zoom(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 3000; round++) {
        double span = 0.02 * pow(10, g_rand_double_range(random, 0, 4));
        double low = g_rand_double_range(random, -100, 100), length = g_rand_double_range(random, 500, 2000);
        g_autoptr(GArray) ticks = rafter_ticks_new((RafterRange){low, low + span}, length, 50);

        guint labelled = 0;
        double before = -INFINITY;
        g_autofree char *label_before = NULL;
        for (guint i = 0; i < ticks->len; i++) {
            const RafterTick *tick = &g_array_index(ticks, RafterTick, i);
            if (!tick->labelled)
                continue;
            char *label = rafter_tick_label(tick);
            g_assert_cmpstr(label, !=, label_before);
            g_assert_cmpfloat((tick->decades - before) / span * length, >=, 49.99);
            g_assert_cmpfloat(fabs(tick->decades - (low + span / 2)), <=, span / 2 + 1e-6);
            g_free(label_before);
            label_before = label;
            before = tick->decades;
            labelled++;
        }
        g_assert_cmpuint(labelled, >=, 2);
    }
}

static void assert_near(RafterPoint point, RafterPoint expected)
{
    g_assert_cmpfloat(rafter_point_distance(point, expected), <, 1e-6);
}

static void test_projection(void)
{
    const RafterView view = {{-2, 2}, {8, 13}};
    assert_near(rafter_view_project(&view, plot, (RafterPoint){-2, 8}), (RafterPoint){50, 520});
    assert_near(rafter_view_project(&view, plot, (RafterPoint){1, 12}), (RafterPoint){650, 120});
    assert_near(rafter_view_unproject(&view, plot, (RafterPoint){650, 120}), (RafterPoint){1, 12});
}

static void test_zoom(void)
{
    const RafterPoint fixed = {1, 12};
    const double factors[] = {2, 0.5};
    for (guint i = 0; i < G_N_ELEMENTS(factors); i++) {
        RafterView view = {{-2, 2}, {8, 13}};
        for (guint step = 0; step < 100; step++) {
            view = rafter_view_zoom(&view, fixed, factors[i]);
            assert_near(rafter_view_project(&view, plot, fixed), (RafterPoint){650, 120});
        }
        g_assert_cmpfloat_with_epsilon(view.y.high - view.y.low, factors[i] > 1 ? 0.025 : 24, 1e-6);
    }
}

static void test_pan(void)
{
    RafterView view = rafter_view_pan(&(RafterView){{-2, 2}, {8, 13}}, plot, 30, -40);
    assert_near(rafter_view_project(&view, plot, (RafterPoint){1, 12}), (RafterPoint){680, 80});

    view = rafter_view_pan(&view, plot, -1e9, 0);
    g_assert_cmpfloat_with_epsilon(view.x.high, RAFTER_VIEW_LIMIT, 1e-6);
    g_assert_cmpfloat_with_epsilon(view.x.high - view.x.low, 4, 1e-6);
}

static void test_turned_boxes(void)
{
    const RafterBox slanted = {{0, 0}, 100, 10, G_PI_4};
    g_assert_true(rafter_boxes_overlap(&slanted, &(RafterBox){{30, 30}, 10, 10}));
    g_assert_false(rafter_boxes_overlap(&slanted, &(RafterBox){{30, -30}, 10, 10}));
    g_assert_true(rafter_boxes_overlap(&slanted, &(RafterBox){{0, 0}, 100, 10, -G_PI_4}));
    g_assert_false(rafter_boxes_overlap(&slanted, &(RafterBox){{0, 15}, 100, 10, G_PI_4}));
    g_assert_cmpfloat_with_epsilon(rafter_box_distance(&slanted, (RafterPoint){10, -10}), sqrt(200) - 5, 1e-9);
    g_assert_true(rafter_box_meets_segment(&slanted, (RafterSegment){{-50, 20}, {50, 20}}));
    g_assert_false(rafter_box_meets_segment(&slanted, (RafterSegment){{-50, 20}, {0, 20}}));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chart/ticks/known", test_known_ticks);
    g_test_add_func("/chart/ticks/every-zoom", test_ticks_at_every_zoom);
    g_test_add_func("/chart/view/projection", test_projection);
    g_test_add_func("/chart/view/zoom", test_zoom);
    g_test_add_func("/chart/view/pan", test_pan);
    g_test_add_func("/chart/geometry/turned-boxes", test_turned_boxes);
    return g_test_run();
}
