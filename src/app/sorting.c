#include "app/sorting.h"

#include <string.h>

#define SORTING_KEY "rafter-sorting"

/* The view's sorter reverses whatever a column says, and before GTK 4.10 does not tell when. So a column notes here
 * an order that must hold either way. */
typedef struct {
    GtkSorter *by_headers;
    int fixed_order;
} Sorting;

typedef struct {
    Sorting *sorting;
    const RafterColumn *column;
} ColumnSorting;

static int order_of_unknown(Sorting *sorting, gboolean first_known, gboolean second_known)
{
    sorting->fixed_order = second_known - first_known;
    return sorting->fixed_order;
}

/* The sort keys of a row are kept with it: a large profile's texts are too dear to make for each comparison. */
static const char *sort_key(const RafterColumn *column, RafterRow *row)
{
    GQuark quark = g_quark_from_static_string(column->title);
    char *key = g_object_get_qdata(G_OBJECT(row), quark);
    if (key)
        return key;

    g_autofree char *text = rafter_column_text(column, row);
    g_autofree char *folded = g_utf8_casefold(text ? text : "", -1);
    key = text ? g_utf8_collate_key_for_filename(folded, -1) : g_strdup("");
    g_object_set_qdata_full(G_OBJECT(row), quark, key, g_free);
    return key;
}

static int compare_in_column(gconstpointer a, gconstpointer b, gpointer data)
{
    const ColumnSorting *self = data;
    if (self->column->figure) {
        RafterFigure first = self->column->figure((RafterRow *)a), second = self->column->figure((RafterRow *)b);
        if (!rafter_figure_is_known(first) || !rafter_figure_is_known(second))
            return order_of_unknown(self->sorting, rafter_figure_is_known(first), rafter_figure_is_known(second));
        return (first.value < second.value) - (first.value > second.value);
    }

    const char *first = sort_key(self->column, (RafterRow *)a), *second = sort_key(self->column, (RafterRow *)b);
    if (*first == '\0' || *second == '\0')
        return order_of_unknown(self->sorting, *first != '\0', *second != '\0');
    return strcmp(first, second);
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    Sorting *sorting = data;
    sorting->fixed_order = 0;
    GtkOrdering order = gtk_sorter_compare(sorting->by_headers, (gpointer)a, (gpointer)b);
    return sorting->fixed_order != 0 ? sorting->fixed_order : order;
}

static void sorting_clear(gpointer data)
{
    g_object_unref(((Sorting *)data)->by_headers);
    g_free(data);
}

GtkSorter *rafter_sorting_new(GtkColumnView *view)
{
    Sorting *sorting = g_new0(Sorting, 1);
    sorting->by_headers = g_object_ref(gtk_column_view_get_sorter(view));
    GtkSorter *sorter = GTK_SORTER(gtk_custom_sorter_new(compare_rows, sorting, sorting_clear));
    g_object_set_data(G_OBJECT(sorter), SORTING_KEY, sorting);
    g_signal_connect_object(sorting->by_headers, "changed", G_CALLBACK(gtk_sorter_changed), sorter, G_CONNECT_SWAPPED);
    return sorter;
}

GtkSorter *rafter_sorting_for_column(GtkSorter *sorting, const RafterColumn *column)
{
    ColumnSorting *self = g_new(ColumnSorting, 1);
    *self = (ColumnSorting){g_object_get_data(G_OBJECT(sorting), SORTING_KEY), column};
    return GTK_SORTER(gtk_custom_sorter_new(compare_in_column, self, g_free));
}
