#include "model/match.h"

static GHashTable *index_rows(const GPtrArray *rows, gsize offset)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < rows->len; i++) {
        char *key = G_STRUCT_MEMBER(char *, rows->pdata[i], offset);

        if (key != NULL)
            g_hash_table_insert(index, key, g_hash_table_contains(index, key) ? NULL : rows->pdata[i]);
    }
    return index;
}

GArray *rafter_match_rows(const GPtrArray *before, const GPtrArray *after, const GArray *pairs)
{
    g_autoptr(GHashTable) before_ids = index_rows(before, offsetof(RafterLoop, id));
    g_autoptr(GHashTable) after_ids = index_rows(after, offsetof(RafterLoop, id));
    g_autoptr(GHashTable) before_names = index_rows(before, offsetof(RafterLoop, name));
    g_autoptr(GHashTable) after_names = index_rows(after, offsetof(RafterLoop, name));
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(RafterMatch));

    for (guint i = 0; pairs != NULL && i < pairs->len; i++) {
        const RafterPair *pair = &g_array_index(pairs, RafterPair, i);
        RafterMatch match = {g_hash_table_lookup(before_ids, pair->before_id),
                             pair->after_id != NULL ? g_hash_table_lookup(after_ids, pair->after_id) : NULL, TRUE};

        if (match.before == NULL)
            continue;
        g_hash_table_remove(before_names, match.before->name);
        if (match.after != NULL)
            g_hash_table_remove(after_names, match.after->name);
        g_array_append_val(matches, match);
    }
    for (guint i = 0; i < before->len; i++) {
        const RafterLoop *row = before->pdata[i];
        RafterMatch match = {g_hash_table_lookup(before_names, row->name), g_hash_table_lookup(after_names, row->name)};

        if (match.before != NULL && match.after != NULL)
            g_array_append_val(matches, match);
    }
    return matches;
}
