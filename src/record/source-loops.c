#include "record/source-loops.h"

typedef struct {
    RafterSourceLoops *result;
    const RafterSite *const *sites;
    const guint64 *addresses;
    guint n_sites;
    RafterSource *source;
    RafterPlace *places;
    GHashTable *owners; /* Owner: a set. */
} Matcher;

/* A line of a scope that is known to be in the body of a loop. */
typedef struct {
    const RafterScope *scope;
    RafterLine line;
    gint loop;
} Owner;

static guint hash_owner(gconstpointer data)
{
    const Owner *owner = data;
    return g_direct_hash(owner->scope) * 31 + owner->line.line;
}

static gboolean lines_equal(RafterLine a, RafterLine b)
{
    return a.file == b.file && a.line == b.line;
}

static gboolean owners_equal(gconstpointer first, gconstpointer second)
{
    const Owner *a = first, *b = second;
    return a->scope == b->scope && lines_equal(a->line, b->line);
}

static RafterSourceLoop *get_loop(const Matcher *self, gint index)
{
    return &g_array_index(self->result->loops, RafterSourceLoop, index);
}

static gboolean is_within(const RafterScope *inner, const RafterScope *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer || !outer;
}

static gboolean holds_most(const Matcher *self, const RafterScope *scope, const GArray *sites)
{
    guint count = 0;

    for (guint i = 0; i < sites->len; i++)
        count += is_within(self->places[g_array_index(sites, guint, i)].scope, scope);
    return 2 * count > sites->len;
}

/* The innermost scope with all of the loop's exits and most of its code. A few instructions prove nothing, since
 * optimisers move them into loops from outside. */
static const RafterScope *find_scope(const Matcher *self, const RafterMachineLoop *loop, const GArray *tests)
{
    const RafterScope *scope = self->places[g_array_index(tests, guint, 0)].scope;

    for (guint i = 1; i < tests->len; i++)
        while (scope && scope->parent && !is_within(self->places[g_array_index(tests, guint, i)].scope, scope))
            scope = scope->parent;
    while (scope && scope->parent && !holds_most(self, scope, loop->sites))
        scope = scope->parent;
    return scope;
}

static gboolean is_in_body_of(RafterLine line, const RafterScope *scope)
{
    if (!scope || !scope->declaration.file)
        return line.line > 0;
    return line.file == scope->declaration.file && line.line >= scope->declaration.line;
}

/* The start of the straight run of the loop's instructions that ends with this one. */
static guint64 find_run_start(const Matcher *self, guint site, guint head)
{
    while (site != head && site > 0 && self->sites[site - 1]->flow == RAFTER_FLOW_NEXT &&
           self->sites[site - 1]->executions == self->sites[site]->executions &&
           self->addresses[site - 1] + self->sites[site - 1]->length == self->addresses[site])
        site--;
    return self->addresses[site];
}

/* The test of a `for` is on its line, and every other way out, such as a `break`, is further down. The back edge says
 * nothing: it often has the line of the body's last statement. */
static RafterLine find_line(const Matcher *self, const RafterMachineLoop *loop, const GArray *tests,
                            const RafterScope *scope)
{
    RafterLine best = {0}, fallback = {0};

    for (guint i = 0; i < tests->len; i++) {
        const guint site = g_array_index(tests, guint, i);
        const RafterLine candidates[] = {
            rafter_place_in(self->places[site], scope),
            rafter_source_find_statement(self->source, find_run_start(self, site, loop->head), self->addresses[site]),
        };

        if (!fallback.line)
            fallback = candidates[0];
        for (gsize j = 0; j < G_N_ELEMENTS(candidates); j++)
            if (is_in_body_of(candidates[j], scope) && (!best.line || candidates[j].line < best.line))
                best = candidates[j];
    }
    return best.line ? best : fallback;
}

static gint obtain_loop(Matcher *self, RafterSourceLoop loop)
{
    GArray *loops = self->result->loops;

    for (gint i = 0; loop.line.line && i < (gint)loops->len; i++) {
        RafterSourceLoop *known = get_loop(self, i);
        if (known->scope != loop.scope || !lines_equal(known->line, loop.line))
            continue;
        /* The first copy may have been in a peeled iteration of the parent. */
        if (known->parent == RAFTER_NO_LOOP && loop.parent < i)
            known->parent = loop.parent;
        return i;
    }
    g_array_append_val(loops, loop);
    return (gint)loops->len - 1;
}

static void match_machine_loop(Matcher *self, gint index)
{
    const RafterMachineLoop *machine = rafter_flow_graph_loop(self->result->graph, index);
    const GArray *tests = machine->exits->len > 0 ? machine->exits : machine->sites;
    RafterSourceLoop loop = {
        .parent = machine->parent == RAFTER_NO_LOOP ? RAFTER_NO_LOOP : self->result->of_machine[machine->parent],
        .scope = find_scope(self, machine, tests),
        .head = machine->head,
    };

    loop.line = find_line(self, machine, tests, loop.scope);
    self->result->of_machine[index] = obtain_loop(self, loop);
}

/* A line that has instructions in several loops belongs to the innermost, which starts last. */
static void note_owner(Matcher *self, guint site, gint index)
{
    const RafterSourceLoop *loop = get_loop(self, index);

    if (!loop->line.line || !is_within(self->places[site].scope, loop->scope))
        return;

    const Owner owner = {loop->scope, rafter_place_in(self->places[site], loop->scope), index};
    if (owner.line.file != loop->line.file || owner.line.line < loop->line.line)
        return;

    Owner *known = g_hash_table_lookup(self->owners, &owner);
    if (!known)
        g_hash_table_add(self->owners, g_memdup2(&owner, sizeof owner));
    else if (loop->line.line > get_loop(self, known->loop)->line.line)
        known->loop = index;
}

static gboolean is_nested_in(const Matcher *self, gint inner, gint outer)
{
    while (inner != RAFTER_NO_LOOP && inner != outer)
        inner = get_loop(self, inner)->parent;
    return inner == outer;
}

/* Peeled iterations and unrolled remainders lie outside their machine loop, and are known by their lines. */
static gint find_owner(const Matcher *self, guint site, gint enclosing)
{
    Owner key = {self->places[site].scope, self->places[site].line};

    for (;;) {
        const Owner *owner = g_hash_table_lookup(self->owners, &key);
        if (owner && is_nested_in(self, owner->loop, enclosing))
            return owner->loop;
        if (!key.scope || !key.scope->parent)
            return enclosing;
        key = (Owner){key.scope->parent, key.scope->call};
    }
}

static void match_sites(Matcher *self)
{
    RafterSourceLoops *result = self->result;

    for (guint site = 0; site < self->n_sites; site++) {
        const gint machine = result->graph->innermost[site];
        result->of_site[site] = machine == RAFTER_NO_LOOP ? RAFTER_NO_LOOP : result->of_machine[machine];
        if (machine != RAFTER_NO_LOOP)
            note_owner(self, site, result->of_site[site]);
    }
    for (guint site = 0; site < self->n_sites; site++)
        result->of_site[site] = find_owner(self, site, result->of_site[site]);
}

RafterSourceLoops *rafter_source_loops_new(const RafterSite *const *sites, const guint64 *addresses, guint n_sites,
                                           RafterSource *source)
{
    RafterSourceLoops *result = g_new0(RafterSourceLoops, 1);
    g_autofree RafterPlace *places = g_new0(RafterPlace, n_sites);
    g_autoptr(GHashTable) owners = g_hash_table_new_full(hash_owner, owners_equal, g_free, NULL);
    Matcher self = {result, sites, addresses, n_sites, source, places, owners};
    gboolean has_lines = FALSE;

    for (guint site = 0; site < n_sites; site++) {
        places[site] = rafter_source_find(source, addresses[site]);
        has_lines |= places[site].line.line > 0;
    }
    result->graph = rafter_flow_graph_new(sites, n_sites, has_lines);
    result->loops = g_array_new(FALSE, FALSE, sizeof(RafterSourceLoop));
    result->of_machine = g_new(gint, result->graph->loops->len);
    result->of_site = g_new(gint, n_sites);

    for (gint i = 0; i < (gint)result->graph->loops->len; i++)
        match_machine_loop(&self, i);
    match_sites(&self);
    return result;
}

void rafter_source_loops_free(RafterSourceLoops *loops)
{
    rafter_flow_graph_free(loops->graph);
    g_array_unref(loops->loops);
    g_free(loops->of_machine);
    g_free(loops->of_site);
    g_free(loops);
}
