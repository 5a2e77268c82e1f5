#include "app/window.h"

#include "app/analysis-page.h"
#include "app/dialogs.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>

#define MOST_SUBTITLE_COLUMNS 100

struct _RafterWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    GtkStack *pages;
    AdwStatusPage *error_page;
    RafterAnalysisPage *analysis_page;

    GCancellable *loading; /* NULL unless a file is being read. */
};

G_DEFINE_FINAL_TYPE(RafterWindow, rafter_window, ADW_TYPE_APPLICATION_WINDOW)

RafterWindow *rafter_window_new(GtkApplication *application)
{
    return g_object_new(RAFTER_TYPE_WINDOW, "application", application, NULL);
}

RafterViewState *rafter_window_get_state(RafterWindow *self)
{
    return rafter_analysis_page_get_state(self->analysis_page);
}

/* The command that was recorded, or else the machine. */
static char *subtitle_of(const RafterProfile *profile)
{
    gboolean has_command = profile->run && profile->run->command;
    g_autofree char *text = has_command ? g_strjoinv(" ", profile->run->command) : g_strdup(profile->machine->name);
    g_autofree char *printable = rafter_text_printable(text ? text : "");
    return rafter_text_ellipsize(printable, MOST_SUBTITLE_COLUMNS);
}

static void show_document(RafterWindow *self, RafterDocument *document)
{
    g_autofree char *name = g_filename_display_basename(g_file_peek_path(rafter_document_get_file(document)));
    g_autofree char *title = rafter_text_printable(name);
    g_autofree char *subtitle = subtitle_of(rafter_document_get_profile(document));
    gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_subtitle(self->title, subtitle);

    rafter_view_state_set_document(rafter_window_get_state(self), document);
    gtk_stack_set_visible_child_name(self->pages, "analysis");
    gtk_widget_grab_focus(GTK_WIDGET(self->analysis_page));
}

static void show_error(RafterWindow *self, const GError *error)
{
    g_autofree char *message = rafter_text_printable(error->message);
    if (rafter_view_state_get_document(rafter_window_get_state(self))) {
        gtk_stack_set_visible_child_name(self->pages, "analysis");
        rafter_dialogs_show_error(GTK_WINDOW(self), adw_status_page_get_title(self->error_page), message);
        return;
    }
    g_autofree char *markup = g_markup_escape_text(message, -1);
    adw_status_page_set_description(self->error_page, markup);
    gtk_stack_set_visible_child_name(self->pages, "error");
}

/* The load holds no reference: a window that is closed cancels it, and is then not touched. */
static void on_loaded(GObject *source, GAsyncResult *result, gpointer window)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterDocument) document = rafter_document_load_finish(result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;

    RafterWindow *self = window;
    g_clear_object(&self->loading);
    if (document)
        show_document(self, document);
    else
        show_error(self, error);
}

static void stop_loading(RafterWindow *self)
{
    g_cancellable_cancel(self->loading);
    g_clear_object(&self->loading);
}

void rafter_window_open(RafterWindow *self, GFile *file)
{
    stop_loading(self);
    self->loading = g_cancellable_new();
    gtk_stack_set_visible_child_name(self->pages, "loading");
    rafter_document_load_async(file, self->loading, on_loaded, self);
}

static void on_file_chosen(GtkWindow *window, GFile *file)
{
    rafter_window_open(RAFTER_WINDOW(window), file);
}

static void on_open(GtkWidget *window, const char *action, GVariant *parameter)
{
    RafterDocument *document = rafter_view_state_get_document(rafter_window_get_state(RAFTER_WINDOW(window)));
    rafter_dialogs_choose_profile(GTK_WINDOW(window), document ? rafter_document_get_file(document) : NULL,
                                  on_file_chosen);
}

static void rafter_window_dispose(GObject *object)
{
    stop_loading(RAFTER_WINDOW(object));
    gtk_widget_insert_action_group(GTK_WIDGET(object), "view", NULL);
    G_OBJECT_CLASS(rafter_window_parent_class)->dispose(object);
}

static void rafter_window_class_init(RafterWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_window_dispose;

    g_type_ensure(RAFTER_TYPE_ANALYSIS_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/window.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, title);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, error_page);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, analysis_page);
    gtk_widget_class_install_action(widget_class, "win.open", NULL, on_open);
}

static void rafter_window_init(RafterWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", rafter_analysis_page_get_actions(self->analysis_page));
}
