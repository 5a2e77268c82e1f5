#include "app/pairing-dialog.h"

#include "app/compare-versions.h"
#include "app/pairing-list.h"
#include "model/text.h"

#include <glib/gi18n-lib.h>

struct _RafterPairingDialog {
    AdwWindow parent_instance;
    AdwWindowTitle *title;
    GtkEditable *search;
    RafterPairingList *gone, *added, *pairs;

    RafterViewState *state;
    RafterProfile *earlier;
};

G_DEFINE_FINAL_TYPE(RafterPairingDialog, rafter_pairing_dialog, ADW_TYPE_WINDOW)

static void update_actions(RafterPairingDialog *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "pairing.pair",
                                  rafter_pairing_list_get_selected(self->gone) &&
                                      rafter_pairing_list_get_selected(self->added));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "pairing.unpair",
                                  rafter_pairing_list_get_selected(self->pairs) != NULL);
}

static gboolean is_sought(const RafterVerdict *row, const char *sought)
{
    if (!row || *sought == '\0')
        return row != NULL;
    g_autofree char *name = rafter_text_printable(row->loop->name);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return strstr(folded, sought) != NULL;
}

/* A list keeps its selected row while the user searches for that row's counterpart, which has another name. */
static void show_changes(RafterPairingDialog *self, gboolean keeps_selected)
{
    RafterStudy *study = rafter_view_state_get_study(self->state);
    const RafterVersion *version = rafter_versions_find_compared(study, self->earlier);
    if (!version) {
        gtk_window_close(GTK_WINDOW(self));
        return;
    }

    g_autofree char *sought = g_utf8_casefold(gtk_editable_get_text(self->search), -1);
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (guint i = 0; i < rafter_comparison_get_n_changes(version->comparison); i++) {
        const RafterChange *change = rafter_comparison_get_change(version->comparison, i);
        if (is_sought(change->before, sought) || is_sought(change->after, sought))
            g_ptr_array_add(!change->after ? gone : change->before ? pairs : added, (gpointer)change);
    }

    const char *not_found = *sought != '\0' ? _("No name has that text") : NULL;
    const char *all_matched = not_found ? not_found : _("Every row has a counterpart");
    if (!keeps_selected || !rafter_pairing_list_get_selected(self->gone))
        rafter_pairing_list_show(self->gone, study, gone, _("Only in the Earlier Version"), all_matched);
    if (!keeps_selected || !rafter_pairing_list_get_selected(self->added))
        rafter_pairing_list_show(self->added, study, added, _("Only in This Version"), all_matched);
    rafter_pairing_list_show(self->pairs, study, pairs, _("Pairs"), not_found ? not_found : _("No row is paired"));

    g_autofree char *name = rafter_text_printable(version->snapshot->name);
    g_autofree char *subtitle = g_strdup_printf(_("“%s” and this version"), name);
    adw_window_title_set_subtitle(self->title, subtitle);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "pairing.reset", version->snapshot->pairs->len > 0);
    update_actions(self);
}

static void on_analysis(RafterPairingDialog *self)
{
    show_changes(self, FALSE);
}

static void on_search(RafterPairingDialog *self)
{
    show_changes(self, TRUE);
}

/* Without `before`, forgets all that the user has paired and undone. */
static void set_pair(RafterPairingDialog *self, const RafterVerdict *before, const RafterVerdict *after)
{
    g_autoptr(GPtrArray) snapshots = rafter_snapshots_copy(rafter_view_state_get_snapshots(self->state));
    int place = rafter_versions_find(snapshots, self->earlier);
    if (place < 0)
        return;

    RafterSnapshot *snapshot = snapshots->pdata[place];
    if (before)
        rafter_snapshot_pair(snapshot, before->loop->id, after ? after->loop->id : NULL);
    else
        g_array_set_size(snapshot->pairs, 0);

    /* The button that has the focus is about to become insensitive. */
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
    rafter_view_state_take_snapshots(self->state, g_steal_pointer(&snapshots));
}

static void on_pair(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RafterPairingDialog *self = RAFTER_PAIRING_DIALOG(widget);
    set_pair(self, rafter_pairing_list_get_selected(self->gone)->before,
             rafter_pairing_list_get_selected(self->added)->after);
}

static void on_unpair(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RafterPairingDialog *self = RAFTER_PAIRING_DIALOG(widget);
    set_pair(self, rafter_pairing_list_get_selected(self->pairs)->before, NULL);
}

static void on_reset(GtkWidget *widget, const char *action, GVariant *parameter)
{
    set_pair(RAFTER_PAIRING_DIALOG(widget), NULL, NULL);
}

void rafter_pairing_dialog_show(GtkWindow *parent, RafterViewState *state, RafterProfile *earlier)
{
    RafterPairingDialog *self = g_object_new(RAFTER_TYPE_PAIRING_DIALOG, "transient-for", parent, NULL);
    self->state = g_object_ref(state);
    self->earlier = rafter_profile_ref(earlier);
    show_changes(self, FALSE);

    RafterPairingList *const lists[] = {self->gone, self->added, self->pairs};
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
        g_signal_connect_object(lists[i], "selected", G_CALLBACK(update_actions), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(state, "notify::analysis", G_CALLBACK(on_analysis), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->search, "search-changed", G_CALLBACK(on_search), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->search, "stop-search", G_CALLBACK(gtk_window_close), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(self));
}

static void rafter_pairing_dialog_dispose(GObject *object)
{
    RafterPairingDialog *self = RAFTER_PAIRING_DIALOG(object);
    if (self->state) {
        gpointer sources[] = {self->state, self->search, self->gone, self->added, self->pairs};
        for (guint i = 0; i < G_N_ELEMENTS(sources); i++)
            g_signal_handlers_disconnect_by_data(sources[i], self);
    }
    g_clear_object(&self->state);
    g_clear_pointer(&self->earlier, rafter_profile_free);
    G_OBJECT_CLASS(rafter_pairing_dialog_parent_class)->dispose(object);
}

static void rafter_pairing_dialog_class_init(RafterPairingDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_pairing_dialog_dispose;

    g_type_ensure(RAFTER_TYPE_PAIRING_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/pairing-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterPairingDialog, title);
    gtk_widget_class_bind_template_child(widget_class, RafterPairingDialog, search);
    gtk_widget_class_bind_template_child(widget_class, RafterPairingDialog, gone);
    gtk_widget_class_bind_template_child(widget_class, RafterPairingDialog, added);
    gtk_widget_class_bind_template_child(widget_class, RafterPairingDialog, pairs);
    gtk_widget_class_install_action(widget_class, "pairing.pair", NULL, on_pair);
    gtk_widget_class_install_action(widget_class, "pairing.unpair", NULL, on_unpair);
    gtk_widget_class_install_action(widget_class, "pairing.reset", NULL, on_reset);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rafter_pairing_dialog_init(RafterPairingDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
