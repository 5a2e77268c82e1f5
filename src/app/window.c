#include "app/window.h"

#include "app/analysis-page.h"
#include "app/compare-button.h"
#include "app/dialogs.h"
#include "app/export-button.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>

#define MOST_SUBTITLE_COLUMNS 100

struct _RafterWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    AdwStatusPage *error_page;
    RafterAnalysisPage *analysis_page;
    RafterCompareButton *compare_button;
    RafterExportButton *export_button;

    AdwToast *toast;
    GCancellable *loading; /* NULL unless a file is being read. */
    GPtrArray *files;      /* Those being read. */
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

/* "solver · Nsight Compute · NVIDIA H200" */
static char *describe_import(const RafterProfile *profile)
{
    gboolean has_source = profile->sources && profile->sources->len > 0;
    const char *const parts[] = {profile->program,
                                 has_source ? g_array_index(profile->sources, RafterSource, 0).title : NULL,
                                 profile->machine->name};
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i])
            g_string_append_printf(text, "%s%s", text->len > 0 ? " · " : "", parts[i]);
    }
    return g_string_free(text, FALSE);
}

/* The command that was recorded, or else where the figures come from. */
static char *subtitle_of(const RafterProfile *profile)
{
    gboolean has_command = profile->run && profile->run->command;
    g_autofree char *text = has_command ? g_strjoinv(" ", profile->run->command) : describe_import(profile);
    g_autofree char *printable = rafter_text_printable(text);
    return rafter_text_ellipsize(printable, MOST_SUBTITLE_COLUMNS);
}

static char *title_of(const GPtrArray *files)
{
    g_autofree char *name = g_filename_display_basename(g_file_peek_path(files->pdata[0]));
    g_autofree char *printable = rafter_text_printable(name);
    if (files->len == 1)
        return g_steal_pointer(&printable);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s and %u more file", "%s and %u more files", files->len - 1),
                           printable, files->len - 1);
}

static void show_document(RafterWindow *self, RafterDocument *document)
{
    g_autofree char *title = title_of(rafter_document_get_files(document));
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
        rafter_dialogs_show_error(GTK_WIDGET(self), adw_status_page_get_title(self->error_page), message);
        return;
    }
    g_autofree char *markup = g_markup_escape_text(message, -1);
    adw_status_page_set_description(self->error_page, markup);
    gtk_stack_set_visible_child_name(self->pages, "error");
}

static void open_apart(RafterWindow *self, const GPtrArray *files)
{
    rafter_window_open(self, files->pdata[0]);
    for (guint i = 1; i < files->len; i++) {
        RafterWindow *window = rafter_window_new(gtk_window_get_application(GTK_WINDOW(self)));
        rafter_window_open(window, files->pdata[i]);
        gtk_window_present(GTK_WINDOW(window));
    }
}

/* The load holds no reference: a window that is closed cancels it, and is then not touched. */
static void on_loaded(GObject *source, GAsyncResult *result, gpointer window)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterDocument) document = rafter_document_load_finish(result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;

    RafterWindow *self = window;
    g_autoptr(GPtrArray) files = g_steal_pointer(&self->files);
    g_clear_object(&self->loading);
    if (document)
        show_document(self, document);
    else if (error->domain == RAFTER_DOCUMENT_APART_ERROR)
        open_apart(self, files);
    else
        show_error(self, error);
}

static void stop_loading(RafterWindow *self)
{
    g_cancellable_cancel(self->loading);
    g_clear_object(&self->loading);
    g_clear_pointer(&self->files, g_ptr_array_unref);
}

void rafter_window_open(RafterWindow *self, GFile *file)
{
    rafter_window_open_together(self, &file, 1);
}

void rafter_window_open_together(RafterWindow *self, GFile *const *files, guint count)
{
    stop_loading(self);
    self->files = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(self->files, g_object_ref(files[i]));
    self->loading = g_cancellable_new();
    gtk_stack_set_visible_child_name(self->pages, "loading");
    rafter_document_load_async(self->files, self->loading, on_loaded, self);
}

void rafter_window_open_newer(RafterWindow *self, GFile *const *files, guint count)
{
    RafterViewState *state = rafter_window_get_state(self);
    RafterStudy *study = rafter_view_state_get_study(state);
    g_autoptr(RafterOpening) opening = rafter_opening_new(files, count);
    if (study) {
        opening->settings = rafter_settings_copy(rafter_view_state_get_settings(state));
        opening->snapshots = rafter_snapshots_copy(rafter_view_state_get_snapshots(state));
        opening->earlier = rafter_profile_ref(study->profile);
        opening->earlier_name = g_strdup(gtk_window_get_title(GTK_WINDOW(self)));
    }
    stop_loading(self);
    self->files = g_ptr_array_ref(opening->files);
    self->loading = g_cancellable_new();
    gtk_stack_set_visible_child_name(self->pages, "loading");
    rafter_document_open_async(opening, self->loading, on_loaded, self);
}

static void on_files_chosen(GtkWidget *window, GFile *const *files, guint count, gpointer data)
{
    rafter_window_open_together(RAFTER_WINDOW(window), files, count);
}

static void on_open(GtkWidget *window, const char *action, GVariant *parameter)
{
    RafterDocument *document = rafter_view_state_get_document(rafter_window_get_state(RAFTER_WINDOW(window)));
    RafterChooser chooser = {.title = _("Open a Profile"),
                             .near = document ? rafter_document_get_files(document)->pdata[0] : NULL,
                             .filter_name = _("Rafter profiles"),
                             .pattern = "*.rafter",
                             .several = TRUE};
    rafter_dialogs_choose_files(window, &chooser, on_files_chosen, NULL, NULL);
}

/* The newest message replaces the one before, which would else keep it waiting. */
static void show_toast(RafterWindow *self, const char *message)
{
    if (self->toast)
        adw_toast_dismiss(self->toast);
    g_autofree char *printable = rafter_text_printable(message);
    g_autofree char *markup = g_markup_escape_text(printable, -1);
    g_set_weak_pointer(&self->toast, adw_toast_new(markup));
    adw_toast_overlay_add_toast(self->toasts, self->toast);
}

static void rafter_window_dispose(GObject *object)
{
    stop_loading(RAFTER_WINDOW(object));
    g_clear_weak_pointer(&RAFTER_WINDOW(object)->toast);
    gtk_widget_insert_action_group(GTK_WIDGET(object), "view", NULL);
    G_OBJECT_CLASS(rafter_window_parent_class)->dispose(object);
}

static void rafter_window_class_init(RafterWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_window_dispose;

    g_type_ensure(RAFTER_TYPE_ANALYSIS_PAGE);
    g_type_ensure(RAFTER_TYPE_COMPARE_BUTTON);
    g_type_ensure(RAFTER_TYPE_EXPORT_BUTTON);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/window.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, title);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, error_page);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, analysis_page);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, compare_button);
    gtk_widget_class_bind_template_child(widget_class, RafterWindow, export_button);
    gtk_widget_class_install_action(widget_class, "win.open", NULL, on_open);
}

static void rafter_window_init(RafterWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    RafterViewState *state = rafter_window_get_state(self);
    rafter_compare_button_watch(self->compare_button, state);
    rafter_export_button_watch(self->export_button, state);
    g_signal_connect_object(state, "message", G_CALLBACK(show_toast), self, G_CONNECT_SWAPPED);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", rafter_analysis_page_get_actions(self->analysis_page));
}
