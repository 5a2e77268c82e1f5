#include "app/listing.h"

#include <math.h>

typedef struct {
    const RafterVerdict *row;
    gboolean known;
    double value;
    const char *text; /* A collation key; NULL in a column of figures. */
} SortKey;

static char *fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_casefold(valid, -1);
}

static gboolean matches(const RafterSettings *settings, const RafterLoop *loop, char *const *words, GString *text)
{
    const RafterRowSetting *setting = rafter_settings_find_row(settings, loop);
    const char *const fields[] = {
        setting ? setting->label : NULL, loop->name, loop->function, loop->inlined_into, loop->module, loop->file};
    g_string_truncate(text, 0);
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (fields[i])
            g_string_append(g_string_append_c(text, ' '), fields[i]);
    }
    if (loop->file && loop->line > 0)
        g_string_append_printf(text, ":%u", loop->line);

    g_autofree char *folded = fold(text->str);
    for (char *const *word = words; *word; word++) {
        if (!strstr(folded, *word))
            return FALSE;
    }
    return TRUE;
}

static void find_rows(RafterListing *listing, const char *search, GCancellable *cancellable)
{
    const RafterAnalysis *analysis = listing->context->study->analysis;
    const RafterSettings *settings = listing->context->settings;
    g_autofree char *folded = fold(search);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis) && !g_cancellable_is_cancelled(cancellable);
         rank++) {
        const RafterVerdict *row = rafter_analysis_get_row(analysis, rank);
        if (!rafter_settings_shows_row(settings, row->loop))
            continue;
        listing->n_unfiltered++;
        if (!words[0] || matches(settings, row->loop, words, text))
            g_ptr_array_add(listing->rows, (gpointer)row);
    }
}

static SortKey key_of(const RafterColumn *column, RafterCell cell, GStringChunk *texts)
{
    if (column->figure) {
        RafterFigure figure = column->figure(cell);
        return (SortKey){cell.row, rafter_figure_is_known(figure) && !isnan(figure.value), figure.value};
    }

    g_autofree char *text = column->text(cell);
    g_autofree char *folded = fold(text ? text : "");
    g_autofree char *key = g_utf8_collate_key_for_filename(folded, -1);
    return (SortKey){cell.row, text != NULL, .text = g_string_chunk_insert(texts, key)};
}

static int compare_keys(gconstpointer a, gconstpointer b, gpointer data)
{
    const SortKey *first = a, *second = b;
    const RafterOrder *order = data;
    if (!first->known || !second->known)
        return second->known - first->known;
    if (order->reversed) {
        first = b;
        second = a;
    }
    return first->text ? strcmp(first->text, second->text)
                       : (first->value < second->value) - (first->value > second->value);
}

static void sort_rows(RafterListing *listing, RafterOrder order, GCancellable *cancellable)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(SortKey), listing->rows->len);
    for (guint i = 0; i < listing->rows->len; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return;
        SortKey key =
            key_of(&rafter_columns[order.column], (RafterCell){listing->context, listing->rows->pdata[i]}, texts);
        g_array_append_val(keys, key);
    }

    g_array_sort_with_data(keys, compare_keys, &order);
    for (guint i = 0; i < keys->len; i++)
        listing->rows->pdata[i] = (gpointer)g_array_index(keys, SortKey, i).row;
}

RafterListing *rafter_listing_new(RafterRowContext *context, const char *search, RafterOrder order,
                                  GCancellable *cancellable)
{
    RafterListing *listing = g_new0(RafterListing, 1);
    listing->context = rafter_row_context_ref(context);
    listing->offer = rafter_columns_offer(context);
    listing->rows = g_ptr_array_new();
    find_rows(listing, search, cancellable);
    sort_rows(listing, order, cancellable);
    return listing;
}

void rafter_listing_free(RafterListing *listing)
{
    g_ptr_array_unref(listing->rows);
    rafter_row_context_unref(listing->context);
    g_free(listing);
}
