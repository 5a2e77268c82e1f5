/* The edges between the executed instructions of one function. */
#pragma once

#include "record/module.h"

typedef struct {
    guint to;
    gboolean is_cut; /* It is to be ignored. The caller may cut more. */
    gint64 count;    /* 0 for a branch that never went this way, between instructions that both ran. */
} RafterEdge;

/* A node is the index of a site, or the hub: one more node, through which all indirect jumps lead. */
typedef struct {
    guint n_nodes;
    gint64 *executions; /* For each node. */
    guint *first;       /* The edges from node n are those from first[n] to before first[n + 1]. */
    GArray *edges;      /* RafterEdge */
} RafterEdges;

/* `sites` are sorted by offset. */
RafterEdges *rafter_edges_new(const RafterSite *const *sites, guint n_sites);
void rafter_edges_free(RafterEdges *edges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterEdges, rafter_edges_free)

static inline RafterEdge *rafter_edges_get(const RafterEdges *edges, guint index)
{
    return &g_array_index(edges->edges, RafterEdge, index);
}
