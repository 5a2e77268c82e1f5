/* The machine is the fixture's. For one thread, in GFLOP/s and GB/s: FP64 vector FMA 48 and add 24, with 4 lanes;
 * scalar FMA 12 and add 6, so 6e9 instructions a second of each kind; FP32 vector FMA 96; L1 200, L2 100, DRAM 20. For
 * its four cores: FP64 vector FMA 180, L1 800, DRAM 30. */
#include "samples.h"

#include "model/analysis.h"
#include "model/ceiling.h"

#include <math.h>

#define FP64 RAFTER_PRECISION_FP64
#define ADD RAFTER_OPERATION_ADD
#define FMA RAFTER_OPERATION_FMA

#define assert_near(figure, expected)                                                                                  \
    g_assert_true(rafter_figure_is_known(figure));                                                                     \
    g_assert_cmpfloat_with_epsilon((figure).value, expected, 1e-9 * (expected) + 1e-15)

typedef struct {
    RafterProfile *profile;
    RafterAnalysis *analysis;
    RafterLoop *loop;
} Fixture;

/* One row: a second on one thread, with next to no bytes and no FLOPs yet. */
static void set_up(Fixture *fixture, gconstpointer data)
{
    fixture->profile = sample_load_fixture();
    fixture->loop = rafter_loop_new(RAFTER_LOOP_KIND_LOOP);
    fixture->loop->name = g_strdup("loop");
    fixture->loop->threads = 1;
    fixture->loop->counts.seconds = rafter_figure_measured(1);
    fixture->loop->counts.bytes[RAFTER_LEVEL_L1] = rafter_figure_measured(8);
    g_ptr_array_set_size(fixture->profile->loops, 0);
    g_ptr_array_add(fixture->profile->loops, fixture->loop);
}

static void tear_down(Fixture *fixture, gconstpointer data)
{
    rafter_analysis_free(fixture->analysis);
    rafter_profile_free(fixture->profile);
}

static void add_work(Fixture *fixture, RafterMixEntry entry)
{
    rafter_loop_add_mix(fixture->loop, &entry);
    rafter_figure_accumulate(&fixture->loop->counts.flops, rafter_figure_measured(entry.operations));
}

static void set_bytes(Fixture *fixture, RafterLevel level, double bytes)
{
    fixture->loop->counts.bytes[level] = rafter_figure_measured(bytes);
}

static const RafterVerdict *judge(Fixture *fixture)
{
    rafter_analysis_free(fixture->analysis);
    fixture->analysis = rafter_analysis_new(fixture->profile, RAFTER_BY_LOOP);
    return rafter_analysis_get_row(fixture->analysis, 0);
}

static void assert_bound(Fixture *fixture, RafterBound bound, const char *limit)
{
    const RafterVerdict *verdict = judge(fixture);

    g_assert_cmpstr(rafter_bound_name(verdict->bound), ==, rafter_bound_name(bound));
    g_assert_cmpstr(verdict->limit, ==, limit);
}

static void test_l1_bytes_alone(Fixture *fixture, gconstpointer data)
{
    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 4.8e9}); /* 0.1 s */
    set_bytes(fixture, RAFTER_LEVEL_L1, 1.9e9);                  /* 0.095 s even from DRAM */
    assert_bound(fixture, RAFTER_BOUND_COMPUTE, "compute");
    set_bytes(fixture, RAFTER_LEVEL_L1, 2.1e9);
    assert_bound(fixture, RAFTER_BOUND_MIXED, "compute");
    assert_near(judge(fixture)->seconds_saved, 0.9);

    set_bytes(fixture, RAFTER_LEVEL_L1, 60e9); /* 0.3 s, or 3 s from DRAM: rightly above that roof. */
    assert_bound(fixture, RAFTER_BOUND_MIXED, "L1");
    const RafterVerdict *verdict = judge(fixture);
    assert_near(verdict->seconds_saved, 0.7);
    assert_near(verdict->roof_fraction, 0.3);
    assert_near(verdict->intensity[RAFTER_LEVEL_L1], 0.08);
    g_assert_false(verdict->above_roof);
}

static void test_bytes_at_every_level(Fixture *fixture, gconstpointer data)
{
    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 4.8e9});
    set_bytes(fixture, RAFTER_LEVEL_L1, 60e9);
    set_bytes(fixture, RAFTER_LEVEL_L2, 40e9);
    assert_bound(fixture, RAFTER_BOUND_MIXED, "L2");
    set_bytes(fixture, RAFTER_LEVEL_DRAM, 0);
    assert_bound(fixture, RAFTER_BOUND_MEMORY, "L2");
    set_bytes(fixture, RAFTER_LEVEL_DRAM, 15e9);
    assert_bound(fixture, RAFTER_BOUND_MEMORY, "DRAM");
    assert_near(judge(fixture)->seconds_saved, 0.25);
}

static void test_no_dram_roof(Fixture *fixture, gconstpointer data)
{
    const guint roofs_up_to_l1 = 6;

    g_ptr_array_set_size(fixture->profile->machine->roofs, (int)roofs_up_to_l1);
    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 4.8e9});
    set_bytes(fixture, RAFTER_LEVEL_L1, 60e9);
    assert_bound(fixture, RAFTER_BOUND_MIXED, "L1");
    set_bytes(fixture, RAFTER_LEVEL_L1, 0);
    assert_bound(fixture, RAFTER_BOUND_COMPUTE, "compute");
}

static void test_own_mix_names_the_limit(Fixture *fixture, gconstpointer data)
{
    add_work(fixture, (RafterMixEntry){FP64, ADD, 1, 4.8e9, 4.8e9}); /* 0.8 s, or 0.1 s at the top roof */
    set_bytes(fixture, RAFTER_LEVEL_DRAM, 10e9);                     /* 0.5 s */
    assert_bound(fixture, RAFTER_BOUND_COMPUTE, "compute");

    const RafterVerdict *verdict = judge(fixture);
    assert_near(verdict->seconds_saved, 0.5);
    g_assert_cmpstr(verdict->own_roof->name, ==, "FP64 scalar add");
    g_assert_cmpstr(verdict->top_roof->name, ==, "FP64 vector FMA");
}

static void test_ceilings(Fixture *fixture, gconstpointer data)
{
    static const struct {
        RafterMixEntry mix[2];
        double own_seconds, top_seconds;
    } cases[] = {
        /* Adds issue beside FMAs, which beats the FMA roof; multiplies take their place. */
        {{{FP64, FMA, 4, 0, 48e9}, {FP64, ADD, 4, 0, 24e9}}, 1, 1.5},
        {{{FP64, FMA, 4, 0, 48e9}, {FP64, RAFTER_OPERATION_MULTIPLY, 4, 0, 24e9}}, 2, 1.5},
        /* Masked lanes cost their instruction all the same. */
        {{{FP64, FMA, 4, 6e9, 12e9}}, 1, 0.25},
        /* Widths without a roof issue as fast as the next narrower one. */
        {{{FP64, FMA, 2, 0, 24e9}}, 1, 0.5},
        {{{FP64, FMA, 8, 0, 96e9}}, 1, 2},
        {{{RAFTER_PRECISION_FP32, FMA, 1, 0, 48e9}}, 0.5, 0.5},
        /* Operations without a roof. */
        {{{FP64, RAFTER_OPERATION_DIVIDE, 1, 0, 6e9}, {FP64, FMA, 1, 0, 6e9}}, 1, 0.25},
        {{{FP64, RAFTER_OPERATION_DOT, 2, 0, 24e9}}, 0.5, 0.5},
        {{{RAFTER_PRECISION_FP32, ADD, 8, 0, 48e9}}, 0.5, 0.5},
        /* Each precision at its own roof. */
        {{{FP64, FMA, 4, 0, 48e9}, {RAFTER_PRECISION_FP32, FMA, 8, 0, 48e9}}, 1.5, 1.5},
        {{{RAFTER_PRECISION_FP80, ADD, 1, 0, 6e9}}, 1, 0.125},
        {{{RAFTER_PRECISION_UNKNOWN, RAFTER_OPERATION_UNKNOWN, 0, 0, 48e9}}, 0.5, 0.5},
    };
    g_autoptr(GPtrArray) roofs = rafter_machine_roofs_for_threads(fixture->profile->machine, 1);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_clear_pointer(&fixture->loop->mix, g_array_unref);
        fixture->loop->counts.flops = (RafterFigure){0};
        add_work(fixture, cases[i].mix[0]);
        add_work(fixture, cases[i].mix[1]);
        rafter_loop_add_mix(fixture->loop, &(RafterMixEntry){FP64, RAFTER_OPERATION_OTHER, 1, 1e12, 1e12});
        rafter_loop_add_mix(fixture->loop, &(RafterMixEntry){RAFTER_PRECISION_INT64, ADD, 1, 1e12, 1e12});

        RafterCeiling ceiling = rafter_ceiling_find(fixture->loop, roofs);
        g_test_message("case %zu", i);
        assert_near(ceiling.own_seconds, cases[i].own_seconds);
        assert_near(ceiling.top_seconds, cases[i].top_seconds);
    }
}

static void test_threads(Fixture *fixture, gconstpointer data)
{
    static const struct {
        guint threads;
        double rate;
        RafterOrigin origin;
    } cases[] = {{1, 48e9, RAFTER_ORIGIN_MEASURED},
                 {3, 144e9, RAFTER_ORIGIN_ESTIMATED},
                 {4, 180e9, RAFTER_ORIGIN_MEASURED},
                 {64, 180e9, RAFTER_ORIGIN_ESTIMATED},
                 {0, 180e9, RAFTER_ORIGIN_MEASURED}};

    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 36e9});
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        fixture->loop->threads = cases[i].threads;

        const RafterVerdict *verdict = judge(fixture);
        assert_near(verdict->roof_fraction, 36e9 / cases[i].rate);
        g_assert_cmpint(verdict->seconds_saved.origin, ==, cases[i].origin);
        g_assert_cmpuint(rafter_analysis_get_threads(fixture->analysis), ==,
                         cases[i].threads > 0 ? cases[i].threads : 4);
    }
}

static void test_estimates_carry_over(Fixture *fixture, gconstpointer data)
{
    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 24e9});
    fixture->loop->counts.bytes[RAFTER_LEVEL_L1].origin = RAFTER_ORIGIN_ESTIMATED;

    const RafterVerdict *verdict = judge(fixture);
    g_assert_cmpint(verdict->flops_per_second.origin, ==, RAFTER_ORIGIN_MEASURED);
    g_assert_cmpint(verdict->intensity[RAFTER_LEVEL_L1].origin, ==, RAFTER_ORIGIN_ESTIMATED);
    g_assert_cmpint(verdict->seconds_saved.origin, ==, RAFTER_ORIGIN_ESTIMATED);
}

static void test_above_roof(Fixture *fixture, gconstpointer data)
{
    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 60e9}); /* 1.25 s */
    fixture->loop->counts.samples = rafter_figure_measured(1000);
    g_assert_true(judge(fixture)->above_roof);
    assert_near(judge(fixture)->seconds_saved, 0);

    fixture->loop->counts.seconds.spread = 0.1;
    g_assert_false(judge(fixture)->above_roof);

    fixture->loop->counts.seconds.spread = 0;
    fixture->loop->counts.samples = rafter_figure_measured(10);
    g_assert_false(judge(fixture)->above_roof);
    g_assert_true(judge(fixture)->few_samples);
}

static void test_unknowns(Fixture *fixture, gconstpointer data)
{
    RafterCounts *counts = &fixture->loop->counts;

    assert_bound(fixture, RAFTER_BOUND_UNKNOWN, NULL);
    g_assert_cmpstr(judge(fixture)->not_plotted, ==, "Its operations were not counted.");
    counts->flops = rafter_figure_measured(0);
    g_assert_cmpstr(judge(fixture)->bound_unknown, ==, "It does no floating-point arithmetic.");
    g_assert_false(rafter_figure_is_known(judge(fixture)->seconds_saved));

    add_work(fixture, (RafterMixEntry){RAFTER_PRECISION_BF16, RAFTER_OPERATION_MATRIX, 0, 0, 1e9});
    g_assert_cmpstr(judge(fixture)->bound_unknown, ==, "There is no roof for its precision.");
    g_assert_null(judge(fixture)->not_plotted);

    add_work(fixture, (RafterMixEntry){FP64, FMA, 4, 0, 2e9});
    set_bytes(fixture, RAFTER_LEVEL_L1, 0);
    g_assert_cmpstr(judge(fixture)->not_plotted, ==, "It moves no data, so its intensity is infinite.");

    counts->seconds = (RafterFigure){0};
    counts->samples = rafter_figure_measured(0);
    assert_bound(fixture, RAFTER_BOUND_COMPUTE, "compute");
    g_assert_cmpstr(judge(fixture)->not_plotted, ==, "It ran too briefly to be timed.");
    g_assert_false(rafter_figure_is_known(judge(fixture)->seconds_saved));

    rafter_profile_take_machine(fixture->profile, rafter_machine_new());
    g_assert_cmpstr(judge(fixture)->bound_unknown, ==, "There are no roofs.");
}

static void test_ranking(void)
{
    static const char *const identifiers[] = {"4", "2", "3", "5", "6", "1"}; /* 0.48, 0.4 and 0.25 s to gain. */
    g_autoptr(RafterProfile) profile = sample_load_fixture();
    g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_LOOP);

    g_assert_cmpuint(rafter_analysis_get_n_rows(analysis), ==, G_N_ELEMENTS(identifiers));
    for (guint rank = 0; rank < G_N_ELEMENTS(identifiers); rank++)
        g_assert_cmpstr(rafter_analysis_get_row(analysis, rank)->loop->id, ==, identifiers[rank]);
    assert_near(rafter_analysis_get_row(analysis, 0)->trip_count, 2.5);
    assert_near(rafter_analysis_get_row(analysis, 1)->time_share, 0.5);
    g_assert_cmpuint(rafter_analysis_get_threads(analysis), ==, 1);
}

static void test_unsampled_row_has_usual_threads(void)
{
    g_autoptr(RafterProfile) profile = sample_load_fixture();
    RafterLoop *unsampled = g_ptr_array_index(profile->loops, 0);

    unsampled->counts.flops = rafter_figure_measured(100);

    g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_LOOP);
    g_assert_true(rafter_analysis_get_row(analysis, 5)->loop == unsampled);
    g_assert_cmpuint(rafter_analysis_get_row(analysis, 5)->top_roof->threads, ==, 1);
}

static void test_by_function(void)
{
    g_autoptr(RafterProfile) profile = sample_load_fixture();
    RafterLoop *namesake = g_ptr_array_index(profile->loops, 4);

    g_free(namesake->function);
    namesake->function = g_strdup("triad");

    g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_FUNCTION);
    const RafterLoop *triad = rafter_analysis_get_row(analysis, 1)->loop;
    g_assert_cmpuint(rafter_analysis_get_n_rows(analysis), ==, 5);
    g_assert_cmpstr(triad->name, ==, "triad");
    g_assert_cmpint(triad->kind, ==, RAFTER_LOOP_KIND_FUNCTION);
    g_assert_cmpuint(triad->line, ==, 10);
    g_assert_cmpfloat(triad->counts.instructions.value, ==, 1500001000);
    g_assert_cmpint(triad->counts.seconds.origin, ==, RAFTER_ORIGIN_MEASURED);
    g_assert_cmpint(triad->counts.bytes[RAFTER_LEVEL_DRAM].origin, ==, RAFTER_ORIGIN_ESTIMATED);
}

static void assert_consistent(const RafterVerdict *row)
{
    g_assert_true((row->bound == RAFTER_BOUND_UNKNOWN) == (row->limit == NULL));
    g_assert_true((row->bound == RAFTER_BOUND_UNKNOWN) == (row->bound_unknown != NULL));
    g_assert_cmpfloat(row->seconds_saved.value, >=, 0);
    g_assert_cmpfloat(row->seconds_saved.value, <=, row->loop->counts.seconds.value);
    if (!rafter_figure_is_known(row->loop->counts.bytes[RAFTER_LEVEL_DRAM]))
        g_assert_cmpstr(row->limit, !=, "DRAM");
}

static void test_random_profiles(void)
{
    for (guint seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(RafterProfile) profile = sample_random_profile(random, 60);
        g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, seed % 2);
        RafterCounts total = rafter_profile_total(profile);
        RafterCounts sum = {0};

        for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++) {
            assert_consistent(rafter_analysis_get_row(analysis, rank));
            rafter_counts_accumulate(&sum, &rafter_analysis_get_row(analysis, rank)->loop->counts);
        }
        assert_near(sum.flops, total.flops.value);
        assert_near(sum.seconds, total.seconds.value);
    }
}

#define ADD_TEST(path, function) g_test_add("/analysis/" path, Fixture, NULL, set_up, function, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST("l1-bytes-alone", test_l1_bytes_alone);
    ADD_TEST("bytes-at-every-level", test_bytes_at_every_level);
    ADD_TEST("no-dram-roof", test_no_dram_roof);
    ADD_TEST("own-mix-names-the-limit", test_own_mix_names_the_limit);
    ADD_TEST("ceilings", test_ceilings);
    ADD_TEST("threads", test_threads);
    ADD_TEST("estimates-carry-over", test_estimates_carry_over);
    ADD_TEST("above-roof", test_above_roof);
    ADD_TEST("unknowns", test_unknowns);
    g_test_add_func("/analysis/ranking", test_ranking);
    g_test_add_func("/analysis/unsampled-row-has-usual-threads", test_unsampled_row_has_usual_threads);
    g_test_add_func("/analysis/by-function", test_by_function);
    g_test_add_func("/analysis/random-profiles", test_random_profiles);
    return g_test_run();
}
