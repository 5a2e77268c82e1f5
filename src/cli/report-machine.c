#include "cli/report-machine.h"

#include "cli/report-layout.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>

/* More columns of thread counts than this go on in another table. */
#define THREAD_COLUMNS "rlrlrl"
#define MAX_THREAD_COLUMNS 3

#define ROOF(roofs, index) ((const RafterRoof *)g_ptr_array_index(roofs, index))

G_GNUC_PRINTF(3, 4) static void add_item(GString *list, gboolean known, const char *format, ...)
{
    va_list arguments;

    if (!known)
        return;
    if (list->len > 0)
        g_string_append(list, ", ");
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

char *rafter_report_describe_topology(const RafterTopology *topology)
{
    GString *list = g_string_new(NULL);
    g_autofree char *memory = g_format_size_full(topology->memory_bytes, G_FORMAT_SIZE_IEC_UNITS);

    add_item(list, topology->packages > 0, ngettext("%u package", "%u packages", topology->packages),
             topology->packages);
    add_item(list, topology->numa_nodes > 0, ngettext("%u NUMA node", "%u NUMA nodes", topology->numa_nodes),
             topology->numa_nodes);
    add_item(list, topology->cores > 0, ngettext("%u core", "%u cores", topology->cores), topology->cores);
    add_item(list, topology->hardware_threads > 0,
             ngettext("%u hardware thread", "%u hardware threads", topology->hardware_threads),
             topology->hardware_threads);
    add_item(list, topology->cpu_set != NULL, _("CPUs %s"), topology->cpu_set != NULL ? topology->cpu_set : "");
    add_item(list, topology->memory_bytes > 0, _("%s of memory"), memory);
    return g_string_free(list, FALSE);
}

static void add_count(RafterTable *table, guint count)
{
    rafter_table_take(table, count > 0 ? g_strdup_printf("%u", count) : g_strdup(""));
}

void rafter_report_caches(const RafterMachine *machine, GString *text)
{
    const char *const headings[] = {_("Cache"), _("Size"), _("Instances"), _("Bytes a line"), _("Ways")};
    g_autoptr(RafterTable) table = rafter_grid_new("lrrrr");

    if (machine->caches->len == 0)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        rafter_table_add(table, headings[i]);
    for (guint i = 0; i < machine->caches->len; i++) {
        const RafterCache *cache = &g_array_index(machine->caches, RafterCache, i);
        g_autofree char *size = g_format_size_full(cache->size_bytes, G_FORMAT_SIZE_IEC_UNITS);

        rafter_table_add(table, rafter_level_name(cache->level));
        rafter_table_add(table, cache->size_bytes > 0 ? size : "");
        add_count(table, cache->instances);
        add_count(table, cache->line_bytes);
        add_count(table, cache->ways);
    }
    rafter_table_print(table, g_string_append_c(text, '\n'));
}

static const char *unit_of(const RafterRoof *roof)
{
    if (roof->kind == RAFTER_ROOF_MEMORY)
        return "B/s";
    return rafter_precision_is_integer(roof->precision) ? "OP/s" : "FLOP/s";
}

static const RafterRoof *find_roof(const GPtrArray *roofs, const char *name, guint threads)
{
    for (guint i = 0; i < roofs->len; i++) {
        if (ROOF(roofs, i)->threads == threads && g_str_equal(ROOF(roofs, i)->name, name))
            return ROOF(roofs, i);
    }
    return NULL;
}

static void add_roof_cells(RafterTable *table, const RafterRoof *roof)
{
    RafterFigure value = roof != NULL ? roof->value : (RafterFigure){0};

    rafter_table_take(table, rafter_text_figure(value, roof != NULL ? unit_of(roof) : ""));
    if (roof != NULL && roof->omits_write_allocate) {
        rafter_table_add(table, _("no write-allocate"));
    } else if (value.spread > 0 && value.value > 0) {
        g_autofree char *spread = rafter_text_percent(rafter_figure_measured(value.spread / value.value));

        rafter_table_take(table, g_strconcat("±", spread, NULL));
    } else {
        rafter_table_add(table, "");
    }
}

static void print_roof_table(const GPtrArray *roofs, const guint *threads, guint n_columns, GString *text)
{
    g_autoptr(RafterTable) table = rafter_grid_new("n" THREAD_COLUMNS);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    rafter_table_add(table, _("Roof"));
    for (guint column = 0; column < n_columns; column++) {
        guint count = threads[column];

        rafter_table_take(table, count > 0 ? g_strdup_printf(ngettext("%u thread", "%u threads", count), count)
                                           : g_strdup(_("Value")));
        rafter_table_add(table, "");
    }
    rafter_table_end_row(table);

    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = ROOF(roofs, i);
        if (roof->threads < threads[0] || roof->threads > threads[n_columns - 1] ||
            !g_hash_table_add(names, roof->name))
            continue;

        rafter_table_add(table, roof->name);
        for (guint column = 0; column < n_columns; column++)
            add_roof_cells(table, find_roof(roofs, roof->name, threads[column]));
        rafter_table_end_row(table);
    }
    rafter_table_print(table, g_string_append_c(text, '\n'));
}

/* Keeps `counts` (guint) ascending, and each count in it once. */
static void insert_count(GArray *counts, guint count)
{
    guint index = 0;

    while (index < counts->len && g_array_index(counts, guint, index) < count)
        index++;
    if (index == counts->len || g_array_index(counts, guint, index) != count)
        g_array_insert_val(counts, index, count);
}

static void print_roofs(const GPtrArray *roofs, GString *text)
{
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < roofs->len; i++)
        insert_count(threads, ROOF(roofs, i)->threads);
    for (guint first = 0; first < threads->len; first += MAX_THREAD_COLUMNS)
        print_roof_table(roofs, &g_array_index(threads, guint, first), MIN(MAX_THREAD_COLUMNS, threads->len - first),
                         text);
}

void rafter_report_all_roofs(const RafterMachine *machine, GString *text)
{
    print_roofs(machine->roofs, text);
}

static gboolean tops_its_precision(const GPtrArray *roofs, const RafterRoof *roof)
{
    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *other = ROOF(roofs, i);

        if (other->kind == roof->kind && other->precision == roof->precision && other->value.value > roof->value.value)
            return FALSE;
    }
    return TRUE;
}

void rafter_report_roofs_of_rows(const RafterAnalysis *analysis, const GPtrArray *rows, GString *text)
{
    const RafterMachine *machine = rafter_analysis_get_profile(analysis)->machine;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(guint));

    insert_count(threads, rafter_analysis_get_threads(analysis));
    for (guint i = 0; i < rows->len; i++) {
        const RafterVerdict *row = g_ptr_array_index(rows, i);
        if (row->top_roof == NULL || row->not_plotted != NULL)
            continue;

        insert_count(threads, row->top_roof->threads);
        g_hash_table_add(names, row->top_roof->name);
        if (row->own_roof != NULL)
            g_hash_table_add(names, row->own_roof->name);
    }

    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)rafter_roof_free);
    for (guint column = 0; column < threads->len; column++) {
        g_autoptr(GPtrArray) roofs = rafter_machine_roofs_for_threads(machine, g_array_index(threads, guint, column));

        for (guint i = 0; i < roofs->len; i++) {
            const RafterRoof *roof = ROOF(roofs, i);

            if (roof->kind == RAFTER_ROOF_MEMORY || g_hash_table_contains(names, roof->name) ||
                (g_hash_table_size(names) == 0 && tops_its_precision(roofs, roof)))
                g_ptr_array_add(chosen, rafter_roof_copy(roof));
        }
    }
    print_roofs(chosen, text);
}
