/* Seeded properties of label placement. Overlaps are found by walking each box, not with the chart's own test. */
#include "profiles.h"

#include <math.h>

#define ROUNDS 60

static void assert_apart(const RafterBox *box, const RafterBox *other)
{
    if (rafter_point_distance(box->centre, other->centre) > (box->width + other->width) / 2 + box->height)
        return;
    for (int along = 1; along < box->width; along += 3) {
        RafterPoint middle = rafter_point_move(box->centre, box->angle, along - box->width / 2);
        for (int side = -1; side <= 1; side++) {
            RafterPoint point = rafter_point_move(middle, box->angle + G_PI_2, side * (box->height / 2 - 0.1));
            g_assert_cmpfloat(rafter_box_distance(other, point), >, 0);
        }
    }
}

static void assert_on_its_roof(const RafterFrame *frame, const RafterLabel *label)
{
    for (guint i = 0; i < frame->roof_lines->len; i++) {
        const RafterRoofLine *line = &g_array_index(frame->roof_lines, RafterRoofLine, i);
        if (line->shown->roof != label->subject.roof)
            continue;
        g_assert_cmpfloat_with_epsilon(label->box.angle, rafter_segment_angle(line->segment), 1e-9);
        g_assert_cmpfloat(rafter_segment_distance(line->segment, label->box.centre), <, label->box.height);
        return;
    }
    g_assert_not_reached();
}

static void assert_no_overlaps(const RafterFrame *frame)
{
    for (guint i = 0; i < frame->labels->len; i++) {
        const RafterLabel *label = &g_array_index(frame->labels, RafterLabel, i);
        g_assert_true(rafter_rect_contains_box(frame->plot, &label->box));
        g_assert_cmpfloat(label->box.width, >, rafter_fonts_width(frame->fonts, label->font, label->text));
        if (label->subject.kind == RAFTER_HIT_ROOF)
            assert_on_its_roof(frame, label);

        for (guint j = 0; j < i; j++)
            assert_apart(&label->box, &g_array_index(frame->labels, RafterLabel, j).box);
        for (guint j = 0; j < frame->marks->len; j++) {
            const RafterMark *mark = &g_array_index(frame->marks, RafterMark, j);
            if (mark->dot->hot || mark->dot == frame->scene->selected)
                g_assert_cmpfloat(rafter_box_distance(&label->box, mark->centre), >, mark->radius);
        }
    }
}

static guint count_labels(const RafterFrame *frame, RafterHitKind kind)
{
    guint count = 0;
    for (guint i = 0; i < frame->labels->len; i++)
        count += g_array_index(frame->labels, RafterLabel, i).subject.kind == kind;
    return count;
}

/* Eight hot loops as close together as LULESH's, among light ones, under an L3 that may be as fast as L2. */
static RafterProfile *clustered_profile(GRand *random)
{
    RafterProfile *profile = profile_of_machine();
    RafterRoof *l3 = g_ptr_array_index(profile->machine->roofs, RAFTER_LEVEL_L3);
    l3->value.value = g_rand_double_range(random, 160e9, 200e9);

    for (guint i = 0; i < 8; i++) {
        g_autofree char *name =
            g_strdup_printf("%.*s%u", g_rand_int_range(random, 4, 24), "CalcHourglassControlForElems", i);
        double seconds = g_rand_double_range(random, 0.5, 3), intensity = g_rand_double_range(random, 0.10, 0.16);
        profile_add_loop(profile, name, seconds, intensity, g_rand_double_range(random, 2e9, 6e9));
    }
    for (guint i = 0; i < 30; i++) {
        double intensity = pow(10, g_rand_double_range(random, -2, 0));
        profile_add_loop(profile, "light", 0.001, intensity, pow(10, g_rand_double_range(random, 8, 10)));
    }
    return profile;
}

static void test_cluster_is_named(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(RafterProfile) profile = clustered_profile(random);
        g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_LOOP);
        g_autoptr(RafterChart) chart = chart_of(analysis);
        const RafterFrame *frame = rafter_chart_get_frame(chart);
        assert_no_overlaps(frame);
        g_assert_cmpuint(count_labels(frame, RAFTER_HIT_DOT), ==, 8);
        g_assert_cmpuint(count_labels(frame, RAFTER_HIT_ROOF), ==, 5);
        for (guint i = 0; i < 5; i++)
            g_assert_true(g_str_has_suffix(g_array_index(frame->labels, RafterLabel, i).text, "/s"));
    }
}

static void test_any_size_and_view(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(RafterProfile) profile = clustered_profile(random);
        g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_LOOP);
        g_autoptr(RafterChart) chart = chart_of(analysis);
        double width = g_rand_int_range(random, 300, 1600);
        rafter_chart_set_size(chart, width, g_rand_int_range(random, 200, 1000));

        const RafterVerdict *selected = rafter_analysis_get_row(analysis, g_rand_int_range(random, 0, 38));
        chart_select(chart, selected, g_rand_boolean(random));
        RafterView view = rafter_view_zoom(&rafter_chart_get_frame(chart)->view, (RafterPoint){-0.9, 9.5},
                                           pow(2, g_rand_double_range(random, -3, 4)));
        rafter_chart_set_view(chart, &view);
        assert_no_overlaps(rafter_chart_get_frame(chart));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chart/labels/cluster-is-named", test_cluster_is_named);
    g_test_add_func("/chart/labels/any-size-and-view", test_any_size_and_view);
    return g_test_run();
}
