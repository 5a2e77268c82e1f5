/* What LIKWID's filter makes of likwid-perfctr's CSV: {"Info": {…}, GROUP: {GROUP: {"Raw": {…}, "Metric": {…}}}} */
#include "import/formats/formats.h"
#include "import/formats/likwid.h"
#include "import/json-tree.h"

#include <glib/gi18n-lib.h>

static gboolean recognise(RafterSlice text)
{
    return rafter_slice_starts(rafter_slice_trim(text), "{") && rafter_slice_find(text, "\"Values\"") != NULL &&
           (rafter_slice_find(text, "\"Raw\"") != NULL || rafter_slice_find(text, "\"Metric\"") != NULL);
}

/* Metrics are listed by name, and events by their counter. */
static void read_table(const RafterJsonNode *table, GPtrArray *series)
{
    RAFTER_JSON_FOR_EACH (entry, table) {
        RafterSlice event = rafter_json_string(rafter_json_member(entry, "Event"));
        GArray *values = rafter_likwid_add_series(series, event.length > 0 ? event : rafter_json_name(entry));
        RAFTER_JSON_FOR_EACH (element, rafter_json_member(entry, "Values")) {
            RafterFigure value = rafter_json_number(element);
            g_array_append_val(values, value);
        }
    }
}

/* The filter splits a value at its commas. */
static RafterSlice find_fact(const RafterJsonNode *root, const char *name)
{
    const RafterJsonNode *fact = rafter_json_member(rafter_json_member(root, "Info"), name);
    return rafter_json_string(rafter_json_type(fact) == RAFTER_JSON_ARRAY ? rafter_json_first(fact) : fact);
}

static void read_groups(RafterReader *reader)
{
    g_autoptr(RafterJsonTree) tree = rafter_json_tree_new(reader, rafter_slice_trim(reader->text).data);
    if (tree == NULL)
        return;
    const RafterJsonNode *root = rafter_json_tree_root(tree);
    g_autoptr(GPtrArray) blocks = rafter_likwid_blocks_new();

    RAFTER_JSON_FOR_EACH (group, root) {
        RAFTER_JSON_FOR_EACH (tables, group) {
            const RafterJsonNode *raw = rafter_json_member(tables, "Raw"),
                                 *metric = rafter_json_member(tables, "Metric");
            if (raw == NULL && metric == NULL)
                continue;
            RafterSlice name = rafter_json_name(group), inner = rafter_json_name(tables);
            RafterLikwidBlock *block = rafter_likwid_add_block(
                blocks, rafter_slice_equal(name, inner) ? (RafterSlice){0} : inner, blocks->len + 1, name);
            read_table(raw, block->events);
            read_table(metric, block->metrics);
        }
    }
    if (blocks->len == 0)
        rafter_reader_fail(reader, NULL,
                           _("It has no event group. Collect one with: "
                             "likwid-perfctr -C CPUS -g MEM_DP -o counts.csv PROGRAM"));
    rafter_likwid_add_rows(reader, blocks, find_fact(root, "CPU name:"), find_fact(root, "CPU type:"));
}

const RafterFormat rafter_format_likwid_json = {
    .name = "likwid-json",
    .title = "likwid-perfctr",
    .recognise = recognise,
    .read = read_groups,
};
