#include "app/details-pane.h"

#include "app/details.h"
#include "app/row-names.h"
#include "app/source-view.h"
#include "app/split.h"
#include "model/text.h"

#define FIGURES_SHARE 0.68
#define MOST_REMARK_COLUMNS 220

struct _RafterDetailsPane {
    GtkBox parent_instance;
    RafterSplit *split;
    GtkScrolledWindow *scroller;
    GtkBox *sheet;
    GtkWidget *source;
    GtkTextView *lines;
    GtkLabel *source_remark;

    RafterViewState *state;
    gboolean is_stale;
    guint refreshing;      /* An idle source, or 0. */
    GCancellable *reading; /* NULL unless a worker is at it. */
    char *shown_place;     /* Of the source lines, or NULL. */
};

G_DEFINE_FINAL_TYPE(RafterDetailsPane, rafter_details_pane, GTK_TYPE_BOX)

static void stop_reading(RafterDetailsPane *self)
{
    g_cancellable_cancel(self->reading);
    g_clear_object(&self->reading);
}

static void read_in_thread(GTask *task, gpointer source, gpointer place, GCancellable *cancellable)
{
    if (!g_task_return_error_if_cancelled(task))
        g_task_return_pointer(task, rafter_excerpt_read(place), (GDestroyNotify)rafter_excerpt_free);
}

/* The task holds no reference: a pane that goes away cancels it, and is then not touched. */
static void on_read(GObject *source, GAsyncResult *result, gpointer pane)
{
    g_autoptr(RafterExcerpt) excerpt = g_task_propagate_pointer(G_TASK(result), NULL);
    if (!excerpt)
        return;

    RafterDetailsPane *self = pane;
    const RafterSourcePlace *place = g_task_get_task_data(G_TASK(result));
    g_autofree char *remark = rafter_text_ellipsize(excerpt->remark ? excerpt->remark : "", MOST_REMARK_COLUMNS);
    g_clear_object(&self->reading);
    gtk_label_set_text(self->source_remark, remark);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->source_remark), self->shown_place);
    gtk_widget_set_visible(GTK_WIDGET(self->source_remark), excerpt->remark != NULL);
    gtk_widget_set_visible(self->source, excerpt->lines->len > 0);
    rafter_source_view_show(self->lines, excerpt, place->line);
}

static RafterSourcePlace *place_of(RafterDetailsPane *self, const RafterLoop *loop)
{
    const RafterRun *run = rafter_view_state_get_study(self->state)->profile->run;
    const GPtrArray *files = rafter_document_get_files(rafter_view_state_get_document(self->state));
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    if (run && run->directory)
        g_strv_builder_add(folders, run->directory);
    if (files->len > 0 && g_file_peek_path(files->pdata[0])) {
        g_autofree char *folder = g_path_get_dirname(g_file_peek_path(files->pdata[0]));
        g_strv_builder_add(folders, folder);
    }

    RafterSourcePlace *place = g_new(RafterSourcePlace, 1);
    *place = (RafterSourcePlace){g_strdup(loop->file), loop->line, g_strv_builder_end(folders),
                                 g_strdup(run ? run->date : NULL)};
    return place;
}

/* `loop` is NULL for none. Lines that are shown already stay where the user has scrolled them. */
static void show_source(RafterDetailsPane *self, const RafterLoop *loop)
{
    g_autofree char *place = loop ? rafter_row_names_path(loop) : NULL;
    if (place && g_strcmp0(place, self->shown_place) == 0)
        return;
    g_free(self->shown_place);
    self->shown_place = g_steal_pointer(&place);
    stop_reading(self);
    rafter_source_view_show(self->lines, NULL, 0);
    gtk_widget_set_visible(GTK_WIDGET(self->source_remark), FALSE);
    if (!loop || !loop->file) {
        gtk_widget_set_visible(self->source, FALSE);
        return;
    }

    self->reading = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->reading, on_read, self);
    g_task_set_task_data(task, place_of(self, loop), (GDestroyNotify)rafter_source_place_free);
    g_task_run_in_thread(task, read_in_thread);
}

static gboolean refresh(gpointer pane)
{
    RafterDetailsPane *self = pane;
    self->refreshing = 0;
    self->is_stale = FALSE;
    if (gtk_widget_get_focus_child(GTK_WIDGET(self->sheet)))
        gtk_root_set_focus(gtk_widget_get_root(pane), GTK_WIDGET(self->scroller));
    for (GtkWidget *line; (line = gtk_widget_get_first_child(GTK_WIDGET(self->sheet)));)
        gtk_box_remove(self->sheet, line);

    RafterSheet sheet = {self->sheet};
    guint selected = rafter_view_state_get_selection(self->state)->len;
    if (selected == 0)
        rafter_details_of_program(&sheet, self->state);
    else if (selected == 1)
        rafter_details_of_row(&sheet, self->state);
    else
        rafter_details_of_rows(&sheet, self->state);
    show_source(self, selected == 1 ? rafter_view_state_get_selected(self->state)->loop : NULL);
    return G_SOURCE_REMOVE;
}

/* Once for all the changes before the next frame, and not at all while it is hidden. */
static void queue_refresh(RafterDetailsPane *self)
{
    if (self->is_stale && !self->refreshing && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->refreshing = g_idle_add_full(G_PRIORITY_HIGH_IDLE, refresh, self, NULL);
}

static void on_changed(RafterDetailsPane *self)
{
    self->is_stale = rafter_view_state_get_study(self->state) != NULL;
    queue_refresh(self);
}

static void on_selected(RafterDetailsPane *self)
{
    if (!rafter_view_state_is_restoring(self->state))
        gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    on_changed(self);
}

static void on_document(RafterDetailsPane *self)
{
    g_clear_pointer(&self->shown_place, g_free);
}

void rafter_details_pane_watch(RafterDetailsPane *self, RafterViewState *state)
{
    self->state = g_object_ref(state);
    g_signal_connect_swapped(state, "notify::document", G_CALLBACK(on_document), self);
    g_signal_connect_swapped(state, "notify::analysis", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(state, "notify::settings", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(state, "notify::selected", G_CALLBACK(on_selected), self);
    g_signal_connect(self, "map", G_CALLBACK(queue_refresh), NULL);
}

static void rafter_details_pane_dispose(GObject *object)
{
    RafterDetailsPane *self = RAFTER_DETAILS_PANE(object);
    stop_reading(self);
    if (self->state)
        g_signal_handlers_disconnect_by_data(self->state, self);
    g_clear_handle_id(&self->refreshing, g_source_remove);
    g_clear_pointer(&self->shown_place, g_free);
    g_clear_object(&self->state);
    G_OBJECT_CLASS(rafter_details_pane_parent_class)->dispose(object);
}

static void rafter_details_pane_class_init(RafterDetailsPaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_details_pane_dispose;
    g_type_ensure(RAFTER_TYPE_SPLIT);
    gtk_widget_class_set_css_name(widget_class, "details");
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/details-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterDetailsPane, split);
    gtk_widget_class_bind_template_child(widget_class, RafterDetailsPane, scroller);
    gtk_widget_class_bind_template_child(widget_class, RafterDetailsPane, sheet);
    gtk_widget_class_bind_template_child(widget_class, RafterDetailsPane, source);
    gtk_widget_class_bind_template_child(widget_class, RafterDetailsPane, lines);
    gtk_widget_class_bind_template_child(widget_class, RafterDetailsPane, source_remark);
}

static void rafter_details_pane_init(RafterDetailsPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rafter_split_set_share(self->split, FIGURES_SHARE);
}
