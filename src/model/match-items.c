#include "model/match-items.h"

#include "model/match-order.h"

typedef struct {
    RafterMatchItem *items[2];
    guint counts[2];
} Bucket;

RafterMatch *rafter_matching_add(RafterMatching *matching, RafterMatchItem *before, RafterMatchItem *after)
{
    RafterMatch match = {before->row, after != NULL ? after->row : NULL};

    before->is_taken = TRUE;
    if (after != NULL)
        after->is_taken = TRUE;
    g_array_append_val(matching->matches, match);
    return &g_array_index(matching->matches, RafterMatch, matching->matches->len - 1);
}

void rafter_matching_pair_unique(RafterMatching *matching, const GPtrArray *before, const GPtrArray *after,
                                 RafterMatchKeyFunc make_key, RafterMatchCheckFunc check)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) buckets = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) key = g_string_new(NULL);

    for (int side = 0; side < 2; side++) {
        const GPtrArray *items = side == 0 ? before : after;

        for (guint i = 0; i < items->len; i++) {
            RafterMatchItem *item = items->pdata[i];
            if (item->is_taken || !make_key(item, g_string_truncate(key, 0)))
                continue;

            Bucket *bucket = g_hash_table_lookup(by_key, key->str);
            if (bucket == NULL) {
                bucket = g_new0(Bucket, 1);
                g_ptr_array_add(buckets, bucket);
                g_hash_table_insert(by_key, g_strdup(key->str), bucket);
            }
            bucket->items[side] = item;
            bucket->counts[side]++;
        }
    }
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket *bucket = buckets->pdata[i];

        if (bucket->counts[0] == 1 && bucket->counts[1] == 1 &&
            (check == NULL || check(bucket->items[0], bucket->items[1])))
            rafter_matching_add(matching, bucket->items[0], bucket->items[1]);
    }
}

gboolean rafter_match_key_of_work(const RafterMatchItem *item, GString *key)
{
    const RafterCounts *counts = &item->row->counts;

    g_string_append_printf(key, "\n%a %a %a", counts->instructions.value, counts->flops.value,
                           counts->bytes[RAFTER_LEVEL_L1].value);
    return counts->instructions.value > 0 || counts->flops.value > 0 || counts->bytes[RAFTER_LEVEL_L1].value > 0;
}

gboolean rafter_match_work_agrees(const RafterMatchItem *before, const RafterMatchItem *after)
{
    const RafterCounts *first = &before->row->counts, *second = &after->row->counts;

    if (first->flops.value > 0 || second->flops.value > 0)
        return rafter_match_counts_agree(first->flops.value, second->flops.value);
    return rafter_match_counts_agree(first->instructions.value, second->instructions.value) ||
           rafter_match_counts_agree(first->bytes[RAFTER_LEVEL_L1].value, second->bytes[RAFTER_LEVEL_L1].value);
}

/* The copies of one piece of source */

static gboolean key_of_holder(const RafterMatchItem *item, GString *key)
{
    g_string_append(key, item->row->inlined_into != NULL ? item->row->inlined_into : "");
    return TRUE;
}

static gboolean key_of_holder_and_work(const RafterMatchItem *item, GString *key)
{
    return key_of_holder(item, key) && rafter_match_key_of_work(item, key);
}

/* A recorded loop's id is a digest of where it was inlined. An imported row's is a serial number. */
static gboolean key_of_instance(const RafterMatchItem *item, GString *key)
{
    if (item->row->id == NULL || !rafter_figure_is_known(item->row->counts.samples))
        return FALSE;
    g_string_append(key, item->row->id);
    return TRUE;
}

/* A row that is the same in every way, as in two copies of one file. */
static gboolean key_of_everything(const RafterMatchItem *item, GString *key)
{
    g_string_append_printf(key, "%s\n%a", item->row->id != NULL ? item->row->id : "", item->row->counts.seconds.value);
    rafter_match_key_of_work(item, key);
    return key_of_holder(item, key);
}

static gboolean key_of_flops(const RafterMatchItem *item, GString *key)
{
    g_string_append_printf(key, "%.2e", item->row->counts.flops.value);
    return item->row->counts.flops.value > 0;
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
    const double first_seconds = (*(RafterMatchItem *const *)first)->row->counts.seconds.value;
    const double second_seconds = (*(RafterMatchItem *const *)second)->row->counts.seconds.value;

    return (first_seconds < second_seconds) - (first_seconds > second_seconds);
}

/* Those not yet taken, the longest first. */
static GPtrArray *list_rest(const GPtrArray *items)
{
    GPtrArray *rest = g_ptr_array_new();

    for (guint i = 0; i < items->len; i++) {
        if (!((const RafterMatchItem *)items->pdata[i])->is_taken)
            g_ptr_array_add(rest, items->pdata[i]);
    }
    g_ptr_array_sort(rest, compare_sizes);
    return rest;
}

static void pair_rest_as_family(RafterMatching *matching, const GPtrArray *all_before, const GPtrArray *all_after)
{
    g_autoptr(GPtrArray) before = list_rest(all_before);
    g_autoptr(GPtrArray) after = list_rest(all_after);
    if (before->len == 0 || after->len == 0)
        return;

    const guint count = MAX(before->len, after->len), family = count > 1 ? ++matching->families : 0;
    for (guint i = 0; i < count; i++)
        rafter_matching_add(matching, before->pdata[i < before->len ? i : 0], after->pdata[i < after->len ? i : 0])
            ->family = family;
}

void rafter_matching_pair_copies(RafterMatching *matching, const GPtrArray *before, const GPtrArray *after)
{
    /* With as many copies as before, each has kept its callers. Otherwise only its work can show that. */
    const RafterMatchCheckFunc check = before->len == after->len ? NULL : rafter_match_work_agrees;

    if (before->len > 1 && after->len > 1) {
        rafter_matching_pair_unique(matching, before, after, key_of_everything, NULL);
        rafter_matching_pair_unique(matching, before, after, key_of_holder_and_work, NULL);
        rafter_matching_pair_unique(matching, before, after, key_of_instance, check);
        rafter_matching_pair_unique(matching, before, after, key_of_holder, check);
        rafter_matching_pair_unique(matching, before, after, key_of_flops, NULL);
    } else if (before->len != after->len) {
        rafter_matching_pair_unique(matching, before, after, key_of_holder, check);
    }
    pair_rest_as_family(matching, before, after);
}
