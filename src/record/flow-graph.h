/* The executed control flow of one function, instruction by instruction, and the loops in it. */
#pragma once

#include "record/module.h"

enum {
    RAFTER_NO_LOOP = -1
};

/* A cycle of machine code. A parent comes before its children. */
typedef struct {
    gint parent;
    guint head;         /* The index of a site. */
    GArray *sites;      /* guint, ascending: its own and its children's. */
    GArray *exits;      /* guint: the conditional branches that can leave it. */
    gint64 entries;     /* From outside. */
    gint64 repeats;     /* Along its own back edges. */
    gint64 idle_passes; /* Through a test at its top that then left without running the body. */
} RafterMachineLoop;

typedef struct {
    GArray *loops;   /* RafterMachineLoop */
    gint *innermost; /* For each site: the index of a loop, or RAFTER_NO_LOOP. */
} RafterFlowGraph;

/* `sites` are sorted by offset. With `split_heads`, back edges to one head make a nest of loops. Some of those are one
 * loop in the source, which only line numbers can tell. */
RafterFlowGraph *rafter_flow_graph_new(const RafterSite *const *sites, guint n_sites, gboolean split_heads);
void rafter_flow_graph_free(RafterFlowGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterFlowGraph, rafter_flow_graph_free)

static inline const RafterMachineLoop *rafter_flow_graph_loop(const RafterFlowGraph *graph, gint index)
{
    return &g_array_index(graph->loops, RafterMachineLoop, index);
}
