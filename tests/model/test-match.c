/* Which rows of two builds are taken for the same code. Rows that should match have the same id but for its first
 * letter, which the matching cannot know. */
#include "model/match.h"

#include <string.h>

typedef struct {
    const char *id, *function;
    guint line;
    double flops;
    const char *parent, *holder, *name;
} Row;

#define ROWS(...) ((const Row[]){__VA_ARGS__, {NULL}})

static GPtrArray *make_rows(const Row *rows, const char *side)
{
    GPtrArray *loops = g_ptr_array_new_with_free_func((GDestroyNotify)rafter_loop_free);

    for (const Row *row = rows; row->id != NULL; row++) {
        RafterLoop *loop = rafter_loop_new(row->function != NULL ? RAFTER_LOOP_KIND_LOOP : RAFTER_LOOP_KIND_KERNEL);

        loop->id = g_strconcat(side, row->id, NULL);
        loop->parent_id = row->parent != NULL ? g_strconcat(side, row->parent, NULL) : NULL;
        loop->name = row->name != NULL ? g_strdup(row->name) : g_strdup_printf("%s (k.c:%u)", row->function, row->line);
        loop->function = g_strdup(row->function);
        loop->inlined_into = g_strdup(row->holder);
        loop->file = row->line > 0 ? g_strdup_printf("/%s/k.c", side) : NULL;
        loop->module = g_strconcat("program-", side, NULL);
        loop->line = row->line;
        loop->counts.flops = rafter_figure_measured(row->flops);
        g_ptr_array_add(loops, loop);
    }
    return loops;
}

static int compare_strings(gconstpointer first, gconstpointer second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* "a b=c d*": a matched a, b matched c, and d matched d in a family. */
static char *describe_matches(const Row *before_rows, const Row *after_rows, const GArray *pairs)
{
    g_autoptr(GPtrArray) before = make_rows(before_rows, "B");
    g_autoptr(GPtrArray) after = make_rows(after_rows, "A");
    g_autoptr(GArray) matches = rafter_match_rows(before, after, pairs);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < matches->len; i++) {
        const RafterMatch *match = &g_array_index(matches, RafterMatch, i);
        const char *first = match->before->id + 1, *second = match->after != NULL ? match->after->id + 1 : "none";
        const gboolean same = g_str_equal(first, second);

        g_ptr_array_add(words, g_strconcat(first, same ? "" : "=", same ? "" : second, match->family ? "*" : "", NULL));
    }
    g_ptr_array_sort(words, compare_strings);
    g_ptr_array_add(words, NULL);
    return g_strjoinv(" ", (char **)words->pdata);
}

static void check(const Row *before, const Row *after, const char *expected)
{
    g_autofree char *found = describe_matches(before, after, NULL);

    g_assert_cmpstr(found, ==, expected);
}

static void test_edits(void)
{
    const Row *before = ROWS({"a", "f", 10, 1e6}, {"b", "f", 12, 2e6});

    check(before, ROWS({"a", "f", 30, 1e6}, {"b", "f", 32, 2e6}), "a b");
    check(before, ROWS({"new", "f", 10, 7e6}, {"a", "f", 12, 1e6}, {"b", "f", 14, 2e6}), "a b");
    check(before, ROWS({"b", "f", 10, 2e6}, {"a", "f", 12, 1e6}), "a b");
    check(before, ROWS({"b", "f", 10, 2e6}), "b");
    check(before, ROWS({"new", "f", 10, 7e6}, {"a", "f", 12, 1e6}), "a");
    /* With twice the problem, a does what b did. */
    check(before, ROWS({"a", "f", 10, 2e6}, {"b", "f", 12, 4e6}), "a b");
}

static void test_equal_work(void)
{
    check(ROWS({"a", "f", 10, 1e6}, {"b", "f", 15, 1e6}),
          ROWS({"new", "f", 10, 1e6}, {"a", "f", 13, 1e6}, {"b", "f", 18, 1e6}), "a b");
    /* Nothing says whether the new loop came first or last. */
    check(ROWS({"a", "f", 10, 1e6}, {"b", "f", 12, 1e6}),
          ROWS({"new", "f", 10, 1e6}, {"a", "f", 12, 1e6}, {"b", "f", 14, 1e6}), "");
}

static void test_nests(void)
{
    check(ROWS({"i", "f", 10, 0}, {"j", "f", 11, 1e6, "i"}),
          ROWS({"new", "f", 10, 0}, {"i", "f", 14, 5e4}, {"j", "f", 16, 9.5e5, "i"}), "i j");
    /* An inner loop that was unrolled away is followed to where its work went. */
    check(ROWS({"i", "f", 10, 0}, {"j", "f", 11, 1e6, "i"}), ROWS({"i", "f", 10, 1e6}), "j=i");
}

static void test_inlining(void)
{
    const Row *twice = ROWS({"a", "f", 10, 2e6, .holder = "g"}, {"b", "f", 10, 1e6, .holder = "h"});

    check(ROWS({"a", "f", 10, 1e6}), ROWS({"a", "f", 20, 1e6, .holder = "main"}), "a");
    check(ROWS({"a", "f", 10, 3e6}), twice, "a* a=b*");
    check(twice, ROWS({"a", "f", 10, 3e6}), "a* b=a*");
    check(twice, ROWS({"b", "f", 20, 4e6, .holder = "h"}, {"a", "f", 20, 1e6, .holder = "g"}), "a b");
    check(ROWS({"a", "f", 10, 2e6, .holder = "g"}), twice, "a");
    /* A tool that does not see inlining names the caller. */
    check(ROWS({"a", "f", 10, 1e6}), ROWS({"a", "main", 10, 1e6}), "a");
    check(ROWS({"a", "f", 10, 1e6}), ROWS({"new", "g", 10, 3e6}), "");
}

static void test_names(void)
{
    check(ROWS({"a", "f.constprop.0", 10, 1}, {"b", "g$omp$parallel@19", 20, 2}, {"c", "h(int)", 30, 3}),
          ROWS({"a", "f._omp_fn.1", 11, 1}, {"b", "g$omp$parallel@20", 21, 2}, {"c", "h(long)", 31, 3}), "a b c");
    check(
        ROWS({"a", .name = "void k<float>(int)"}, {"b", .name = "void k<double>(int)"}, {"c", .name = "step (1)"}),
        ROWS({"a", .name = "void k<float>(int, int)"}, {"new", .name = "void k<int>(int)"}, {"d", .name = "step (2)"}),
        "a");
    check(ROWS({"a", .name = "[loop in f at k.f90:10]"}), ROWS({"a", .name = "[loop in f at k.f90:14]"}), "a");
    check(ROWS({"a", "f", 0, 1e6, .name = "[loop in f]"}, {"b", "f", 0, 2e6, .name = "[loop in f]"}),
          ROWS({"b", "f", 0, 2.01e6, .name = "[loop in f]"}, {"new", "f", 0, 5e6, .name = "[loop in f]"}), "b");
}

static void test_by_hand(void)
{
    const Row *rows = ROWS({"a", "f", 10, 1e6}, {"b", "g", 20, 2e6}, {"c", "h", 30, 3e6}, {"d", "k", 40, 4e6});
    g_autoptr(RafterProfile) profile = rafter_profile_new();
    RafterSnapshot *snapshot = rafter_snapshot_new("before", profile);

    rafter_snapshot_pair(snapshot, "Ba", "Ab");
    rafter_snapshot_pair(snapshot, "Bc", NULL);
    rafter_snapshot_pair(snapshot, "Bd", "no such row");
    g_autofree char *found = describe_matches(rows, rows, snapshot->pairs);
    g_assert_cmpstr(found, ==, "a=b c=none d");
    rafter_snapshot_free(snapshot);
}

/* Functions of up to 2,000 loops, with new loops among them and few distinct counts. */
static void test_random_edits(void)
{
    for (guint seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GStringChunk) ids = g_string_chunk_new(1024);
        g_autoptr(GArray) before = g_array_new(TRUE, TRUE, sizeof(Row));
        g_autoptr(GArray) after = g_array_new(TRUE, TRUE, sizeof(Row));
        const guint count = seed == 0 ? 2000 : 3 + seed / 2, edited = g_rand_int_range(random, 0, (int)count);

        for (guint i = 0, line = 1, shift = 7; i < count; i++) {
            g_autofree char *id = g_strdup_printf("%u", i);
            Row row = {g_string_chunk_insert(ids, id), "f", line += g_rand_int_range(random, 3, 30),
                       1e6 * g_rand_int_range(random, 1, 20)};

            g_array_append_val(before, row);
            if (i == edited) {
                g_array_append_vals(after, &(Row){"new", "f", line + shift, 1e9}, 1);
                shift += 4;
            }
            row.line += shift;
            g_array_append_val(after, row);
        }

        g_autofree char *found = describe_matches((const Row *)before->data, (const Row *)after->data, NULL);
        g_auto(GStrv) words = g_strsplit(found, " ", -1);
        g_assert_null(strchr(found, '='));
        g_assert_cmpuint(g_strv_length(words), ==, count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/match/edits", test_edits);
    g_test_add_func("/match/equal-work", test_equal_work);
    g_test_add_func("/match/nests", test_nests);
    g_test_add_func("/match/inlining", test_inlining);
    g_test_add_func("/match/names", test_names);
    g_test_add_func("/match/by-hand", test_by_hand);
    g_test_add_func("/match/random-edits", test_random_edits);
    return g_test_run();
}
