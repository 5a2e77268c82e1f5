/* Loops in small functions whose instructions are one byte each, at the offsets 0, 1, 2 and so on. */
#include "record/flow-graph.h"

#define NEXT(count)                                                                                                    \
    {                                                                                                                  \
        .flow = RAFTER_FLOW_NEXT, .executions = (count), .cost.per_execution.bytes_written = 8                         \
    }
#define COMPARE(count)                                                                                                 \
    {                                                                                                                  \
        .flow = RAFTER_FLOW_NEXT, .executions = (count)                                                                \
    }
#define BRANCH(count, taken, to)                                                                                       \
    {                                                                                                                  \
        .flow = RAFTER_FLOW_BRANCH, .executions = (count), .fallthroughs = (count) - (taken), .target = (to)           \
    }
#define JUMP(count, to)                                                                                                \
    {                                                                                                                  \
        .flow = RAFTER_FLOW_JUMP, .executions = (count), .target = (to)                                                \
    }
#define OTHER(kind, count)                                                                                             \
    {                                                                                                                  \
        .flow = RAFTER_FLOW_##kind, .executions = (count)                                                              \
    }

/* Each loop as "parent:head[sites] entries/iterations". */
static void assert_loops(RafterSite *sites, guint n_sites, gboolean split_heads, const char *expected)
{
    g_autofree const RafterSite **pointers = g_new(const RafterSite *, n_sites);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < n_sites; i++) {
        sites[i].target += (gint64)sites[i].offset - i;
        sites[i].offset = i;
        sites[i].length = 1;
        pointers[i] = &sites[i];
    }

    g_autoptr(RafterFlowGraph) graph = rafter_flow_graph_new(pointers, n_sites, split_heads);
    for (gint i = 0; i < (gint)graph->loops->len; i++) {
        const RafterMachineLoop *loop = rafter_flow_graph_loop(graph, i);

        g_string_append_printf(text, "%s%d:%u[", i > 0 ? " " : "", loop->parent, loop->head);
        for (guint j = 0; j < loop->sites->len; j++)
            g_string_append_printf(text, "%u", g_array_index(loop->sites, guint, j));
        g_string_append_printf(text, "] %d/%d", (int)loop->entries,
                               (int)(loop->entries + loop->repeats - loop->idle_passes));
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_nest(void)
{
    RafterSite sites[] = {NEXT(1), NEXT(5), NEXT(50), BRANCH(50, 45, 2), BRANCH(5, 4, 1), OTHER(RETURN, 1)};
    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "-1:1[1234] 1/5 0:2[23] 5/50");
}

static void test_shared_head(void)
{
    RafterSite sites[] = {NEXT(1), NEXT(50), BRANCH(50, 45, 1), NEXT(5), BRANCH(5, 4, 1), OTHER(RETURN, 1)};

    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "-1:1[1234] 1/5 0:1[12] 5/50");
    assert_loops(sites, G_N_ELEMENTS(sites), FALSE, "-1:1[1234] 1/50");
}

static void test_entered_at_its_test(void)
{
    RafterSite sites[] = {JUMP(2, 4), NEXT(20), NEXT(20), NEXT(20), COMPARE(22), BRANCH(22, 20, 1), OTHER(RETURN, 2)};
    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "-1:4[12345] 2/20");
}

static void test_never_repeated(void)
{
    RafterSite sites[] = {NEXT(7), NEXT(7), BRANCH(7, 0, 1), OTHER(RETURN, 7)};
    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "-1:1[12] 7/7");
}

static void test_two_entries(void)
{
    RafterSite sites[] = {BRANCH(4, 1, 2), NEXT(39), NEXT(40), BRANCH(40, 36, 1), OTHER(RETURN, 4)};
    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "-1:1[123] 4/40");
}

static void test_switch(void)
{
    RafterSite sites[] = {
        NEXT(1), NEXT(30), OTHER(INDIRECT_JUMP, 30), JUMP(10, 5), NEXT(20), BRANCH(30, 29, 1), OTHER(RETURN, 1),
    };
    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "-1:1[12345] 1/30");
}

/* The error path calls exit(), and happens to lie just before the code that leads to it. */
static void test_call_that_never_returns(void)
{
    RafterSite sites[] = {JUMP(9, 2), OTHER(CALL, 1), NEXT(9), BRANCH(9, 1, 1), OTHER(RETURN, 8)};
    assert_loops(sites, G_N_ELEMENTS(sites), TRUE, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/flow-graph/nest", test_nest);
    g_test_add_func("/flow-graph/shared-head", test_shared_head);
    g_test_add_func("/flow-graph/entered-at-its-test", test_entered_at_its_test);
    g_test_add_func("/flow-graph/never-repeated", test_never_repeated);
    g_test_add_func("/flow-graph/two-entries", test_two_entries);
    g_test_add_func("/flow-graph/switch", test_switch);
    g_test_add_func("/flow-graph/call-that-never-returns", test_call_that_never_returns);
    return g_test_run();
}
