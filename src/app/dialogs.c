#include "config.h"

#include "app/dialogs.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define CHOOSER_KEY "rafter-file-chooser"

static void add_filter(GtkFileChooser *chooser, const char *name, const char *pattern)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, name);
    gtk_file_filter_add_pattern(filter, pattern);
    gtk_file_chooser_add_filter(chooser, filter);
}

static void on_chooser_response(GtkNativeDialog *dialog, int response, RafterFilesChosenFunc chosen)
{
    GtkWindow *parent = gtk_native_dialog_get_transient_for(dialog);
    g_autoptr(GListModel) selection =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog)) : NULL;
    if (!parent)
        return;
    g_object_set_data(G_OBJECT(parent), CHOOSER_KEY, NULL);

    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; selection && i < g_list_model_get_n_items(selection); i++)
        g_ptr_array_add(files, g_list_model_get_item(selection, i));
    if (files->len > 0)
        chosen(parent, (GFile *const *)files->pdata, files->len);
}

void rafter_dialogs_choose_profile(GtkWindow *parent, GFile *near, RafterFilesChosenFunc chosen)
{
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(_("Open a Profile"), parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog), TRUE);

    /* Other tools' files have any name. */
    add_filter(GTK_FILE_CHOOSER(dialog), _("All files"), "*");
    add_filter(GTK_FILE_CHOOSER(dialog), _("Rafter profiles"), "*.rafter");

    g_autoptr(GFile) folder = near ? g_file_get_parent(near) : g_file_new_for_path(".");
    if (folder)
        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder, NULL);

    /* A native dialog is no widget, so nothing else keeps it alive. */
    g_object_set_data_full(G_OBJECT(parent), CHOOSER_KEY, dialog, g_object_unref);
    g_signal_connect(dialog, "response", G_CALLBACK(on_chooser_response), chosen);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void rafter_dialogs_show_error(GtkWindow *parent, const char *heading, const char *message)
{
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}

void rafter_dialogs_show_about(GtkWindow *parent)
{
    adw_show_about_window(parent, "application-name", _("Rafter"), "application-icon", RAFTER_APP_ID, "version",
                          RAFTER_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
                          _("Shows which loops of a program are worth optimising, and what limits each one."), NULL);
}
