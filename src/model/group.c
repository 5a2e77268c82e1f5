#include "model/group.h"

#define MEMBER(members, index) ((const RafterLoop *)g_ptr_array_index(members, index))

static RafterLoopKind group_kind(const RafterLoop *loop)
{
    return loop->kind == RAFTER_LOOP_KIND_LOOP && loop->function != NULL ? RAFTER_LOOP_KIND_FUNCTION : loop->kind;
}

static guint hash_text(const char *text)
{
    return text != NULL ? g_str_hash(text) : 0;
}

static guint hash_function(gconstpointer key)
{
    const RafterLoop *loop = key;

    if (loop->function == NULL)
        return g_direct_hash(loop);
    return (hash_text(loop->function) * 31 + hash_text(loop->file)) * 31 + hash_text(loop->module);
}

static gboolean is_same_function(gconstpointer first_key, gconstpointer second_key)
{
    const RafterLoop *first = first_key;
    const RafterLoop *second = second_key;

    if (first->function == NULL)
        return first == second;
    return group_kind(first) == group_kind(second) && g_strcmp0(first->function, second->function) == 0 &&
           g_strcmp0(first->file, second->file) == 0 && g_strcmp0(first->module, second->module) == 0;
}

static void mark_if_incomplete(RafterFigure *sum, RafterFigure term)
{
    if (rafter_figure_is_known(*sum) && !rafter_figure_is_known(term))
        sum->origin = RAFTER_ORIGIN_ESTIMATED;
}

/* A sum that lacks a row's part is an estimate. A row without samples is known to have taken next to no time. */
static void mark_incomplete_counts(RafterCounts *sum, const RafterCounts *term)
{
    if (!rafter_figure_is_known(term->samples) || term->samples.value > 0) {
        mark_if_incomplete(&sum->seconds, term->seconds);
        mark_if_incomplete(&sum->cpu_seconds, term->cpu_seconds);
    }
    mark_if_incomplete(&sum->instructions, term->instructions);
    mark_if_incomplete(&sum->flops, term->flops);
    mark_if_incomplete(&sum->intops, term->intops);
    mark_if_incomplete(&sum->other_floating_point, term->other_floating_point);
    for (int level = 0; level < RAFTER_N_LEVELS; level++) {
        mark_if_incomplete(&sum->bytes[level], term->bytes[level]);
        mark_if_incomplete(&sum->bytes_written[level], term->bytes_written[level]);
    }
}

/* One warning of each code. Its share was that of one row, and is left out. */
static void add_warnings(RafterLoop *group, const RafterLoop *member)
{
    for (guint i = 0; member->warnings != NULL && i < member->warnings->len; i++) {
        const RafterWarning *warning = g_ptr_array_index(member->warnings, i);

        if (rafter_warnings_find(group->warnings, warning->code) == NULL)
            rafter_warnings_add(&group->warnings, warning->code, warning->message)->detail = g_strdup(warning->detail);
    }
}

static void add_member(RafterLoop *group, const RafterLoop *member)
{
    rafter_counts_accumulate(&group->counts, &member->counts);
    for (guint i = 0; member->mix != NULL && i < member->mix->len; i++)
        rafter_loop_add_mix(group, &g_array_index(member->mix, RafterMixEntry, i));
    add_warnings(group, member);

    /* The most threads give the highest roofs, which hold for every part of the function. */
    group->threads = MAX(group->threads, member->threads);
    if (member->kind == group->kind && group->line == 0)
        group->line = member->line;
    if (g_strcmp0(group->inlined_into, member->inlined_into) != 0)
        g_clear_pointer(&group->inlined_into, g_free);
}

static RafterLoop *sum_members(const GPtrArray *members)
{
    const RafterLoop *first = MEMBER(members, 0);
    RafterLoop *group = rafter_loop_new(group_kind(first));

    group->id = first->id != NULL ? g_strconcat("function:", first->id, NULL) : NULL;
    group->name = g_strdup(first->function != NULL ? first->function : first->name);
    group->function = g_strdup(first->function);
    group->inlined_into = g_strdup(first->inlined_into);
    group->file = g_strdup(first->file);
    group->module = g_strdup(first->module);
    for (guint i = 0; i < members->len; i++)
        add_member(group, MEMBER(members, i));
    for (guint i = 0; i < members->len; i++)
        mark_incomplete_counts(&group->counts, &MEMBER(members, i)->counts);
    return group;
}

GPtrArray *rafter_group_by_function(const GPtrArray *loops)
{
    g_autoptr(GHashTable) members_of = g_hash_table_new(hash_function, is_same_function);
    g_autoptr(GPtrArray) member_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < loops->len; i++) {
        RafterLoop *loop = g_ptr_array_index(loops, i);
        GPtrArray *members = g_hash_table_lookup(members_of, loop);

        if (members == NULL) {
            members = g_ptr_array_new();
            g_ptr_array_add(member_lists, members);
            g_hash_table_insert(members_of, loop, members);
        }
        g_ptr_array_add(members, loop);
    }

    GPtrArray *groups = g_ptr_array_new_full(member_lists->len, (GDestroyNotify)rafter_loop_free);
    for (guint i = 0; i < member_lists->len; i++)
        g_ptr_array_add(groups, sum_members(g_ptr_array_index(member_lists, i)));
    return groups;
}
