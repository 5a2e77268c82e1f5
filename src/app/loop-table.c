#include "app/loop-table.h"

#include "app/cells.h"
#include "app/sorting.h"
#include "chart/dot.h"

#include <glib/gi18n-lib.h>

struct _RafterLoopTable {
    AdwBin parent_instance;
    GtkColumnView *view;

    RafterViewState *state;
    GListStore *rows;
    GtkSorter *sorting;
    GtkSingleSelection *selection;
};

G_DEFINE_FINAL_TYPE(RafterLoopTable, rafter_loop_table, ADW_TYPE_BIN)

/* GTK 4.8 has no call for this, only an action of the list inside the view. */
static void scroll_to(RafterLoopTable *self, guint position)
{
    for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->view)); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (GTK_IS_LIST_VIEW(child) && position < g_list_model_get_n_items(G_LIST_MODEL(self->selection)))
            gtk_widget_activate_action(child, "list.scroll-to-item", "u", position);
    }
}

static const RafterVerdict *selected_in_table(RafterLoopTable *self)
{
    RafterRow *row = gtk_single_selection_get_selected_item(self->selection);
    return row ? rafter_row_get_verdict(row) : NULL;
}

static guint find_position(GListModel *rows, const RafterVerdict *verdict)
{
    for (guint position = 0; verdict && position < g_list_model_get_n_items(rows); position++) {
        g_autoptr(RafterRow) row = g_list_model_get_item(rows, position);
        if (rafter_row_get_verdict(row) == verdict)
            return position;
    }
    return GTK_INVALID_LIST_POSITION;
}

static void on_selection_changed(RafterLoopTable *self)
{
    const RafterVerdict *selected = rafter_view_state_get_selected(self->state);
    if (selected == selected_in_table(self))
        return;
    guint position = find_position(G_LIST_MODEL(self->selection), selected);
    gtk_single_selection_set_selected(self->selection, position);
    scroll_to(self, position);
}

static void on_row_selected(RafterLoopTable *self)
{
    rafter_view_state_select(self->state, selected_in_table(self));
}

static void on_sorted(RafterLoopTable *self)
{
    scroll_to(self, 0);
}

static void show_columns(RafterLoopTable *self, const GPtrArray *rows, gboolean imported)
{
    for (RafterColumnId id = 0; id < RAFTER_N_COLUMNS; id++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(gtk_column_view_get_columns(self->view), id);
        gtk_column_view_column_set_visible(column, rafter_column_is_shown(&rafter_columns[id], rows, imported));
    }
}

static void on_analysis_changed(RafterLoopTable *self)
{
    const RafterAnalysis *analysis = rafter_view_state_get_analysis(self->state);
    RafterStudy *study = rafter_view_state_get_study(self->state);
    RafterLevel level = rafter_dots_choose_level(analysis);

    g_autoptr(GPtrArray) rows = g_ptr_array_new_full(rafter_analysis_get_n_rows(analysis), g_object_unref);
    for (guint rank = 0; rank < rafter_analysis_get_n_rows(analysis); rank++)
        g_ptr_array_add(rows, rafter_row_new(study, rafter_analysis_get_row(analysis, rank), level));
    show_columns(self, rows, rafter_analysis_get_profile(analysis)->sources != NULL);
    g_list_store_splice(self->rows, 0, g_list_model_get_n_items(G_LIST_MODEL(self->rows)), rows->pdata, rows->len);
    scroll_to(self, 0);
}

void rafter_loop_table_watch(RafterLoopTable *self, RafterViewState *state)
{
    self->state = g_object_ref(state);
    g_signal_connect_object(state, "notify::analysis", G_CALLBACK(on_analysis_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(state, "notify::selected", G_CALLBACK(on_selection_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->selection, "notify::selected-item", G_CALLBACK(on_row_selected), self,
                            G_CONNECT_SWAPPED);
}

static void add_columns(RafterLoopTable *self)
{
    for (RafterColumnId id = 0; id < RAFTER_N_COLUMNS; id++) {
        const RafterColumn *description = &rafter_columns[id];
        g_autoptr(GtkColumnViewColumn) column =
            gtk_column_view_column_new(_(description->title), rafter_cells_factory_new(description));
        g_autoptr(GtkSorter) sorter = rafter_sorting_for_column(self->sorting, description);
        gtk_column_view_column_set_sorter(column, sorter);
        gtk_column_view_column_set_expand(column, description->most_characters > 0);
        gtk_column_view_column_set_resizable(column, TRUE);
        gtk_column_view_append_column(self->view, column);
        if (id == RAFTER_COLUMN_GAIN)
            gtk_column_view_sort_by_column(self->view, column, GTK_SORT_ASCENDING);
    }
}

/* GTK has no call for a header's tooltip or alignment. Should its widgets change, the headers only stay plain. */
static void dress_headers(RafterLoopTable *self)
{
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(self->view));
    if (!header || g_strcmp0(gtk_widget_get_css_name(header), "header") != 0)
        return;

    GtkWidget *title = gtk_widget_get_first_child(header);
    for (RafterColumnId id = 0; title && id < RAFTER_N_COLUMNS; id++, title = gtk_widget_get_next_sibling(title)) {
        GtkWidget *contents = gtk_widget_get_first_child(title);
        gtk_widget_set_tooltip_text(title, _(rafter_columns[id].meaning));
        if (!contents || !rafter_columns[id].figure)
            continue;
        gtk_widget_set_direction(contents, GTK_TEXT_DIR_RTL);
        gtk_widget_add_css_class(title, "figure");
    }
}

static void rafter_loop_table_dispose(GObject *object)
{
    RafterLoopTable *self = RAFTER_LOOP_TABLE(object);
    if (self->selection) {
        g_signal_handlers_disconnect_by_data(self->selection, self);
        g_signal_handlers_disconnect_by_data(self->sorting, self);
        /* The view would sort the rows again as each of its columns goes. */
        g_list_store_remove_all(self->rows);
    }
    g_clear_object(&self->sorting);
    g_clear_object(&self->selection);
    g_clear_object(&self->rows);
    g_clear_object(&self->state);
    G_OBJECT_CLASS(rafter_loop_table_parent_class)->dispose(object);
}

static void rafter_loop_table_class_init(RafterLoopTableClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_loop_table_dispose;
    gtk_widget_class_set_css_name(widget_class, "looptable");
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/loop-table.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterLoopTable, view);
}

static void rafter_loop_table_init(RafterLoopTable *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));

    self->sorting = rafter_sorting_new(self->view);
    add_columns(self);
    dress_headers(self);

    self->rows = g_list_store_new(RAFTER_TYPE_ROW);
    GtkSortListModel *sorted =
        gtk_sort_list_model_new(G_LIST_MODEL(g_object_ref(self->rows)), g_object_ref(self->sorting));
    self->selection = gtk_single_selection_new(G_LIST_MODEL(sorted));
    gtk_single_selection_set_autoselect(self->selection, FALSE);
    gtk_single_selection_set_can_unselect(self->selection, TRUE);
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->selection));
    g_signal_connect_object(self->sorting, "changed", G_CALLBACK(on_sorted), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
