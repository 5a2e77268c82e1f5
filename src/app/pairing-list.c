#include "app/pairing-list.h"

#include "model/text.h"

#include <glib/gi18n-lib.h>

#define MOST_NAME_CHARACTERS 100

struct _RafterPairingList {
    AdwBin parent_instance;
    GtkLabel *heading, *empty;
    GtkListView *view;

    GtkStringList *places; /* An empty item for each change, which a row finds by its position. */
    GtkSingleSelection *selection;
    RafterStudy *study;
    GPtrArray *changes;
};

G_DEFINE_FINAL_TYPE(RafterPairingList, rafter_pairing_list, ADW_TYPE_BIN)

void rafter_pairing_list_show(RafterPairingList *self, RafterStudy *study, GPtrArray *changes, const char *heading,
                              const char *when_empty)
{
    gtk_string_list_splice(self->places, 0, g_list_model_get_n_items(G_LIST_MODEL(self->places)), NULL);
    g_clear_pointer(&self->study, rafter_study_unref);
    g_clear_pointer(&self->changes, g_ptr_array_unref);
    self->study = rafter_study_ref(study);
    self->changes = g_ptr_array_ref(changes);

    g_autofree const char **items = g_new0(const char *, changes->len + 1);
    for (guint i = 0; i < changes->len; i++)
        items[i] = "";
    gtk_string_list_splice(self->places, 0, 0, items);

    g_autofree char *counted = g_strdup_printf("%s (%u)", heading, changes->len);
    gtk_label_set_text(self->heading, counted);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, heading, -1);
    gtk_label_set_text(self->empty, when_empty);
    gtk_widget_set_visible(GTK_WIDGET(self->empty), changes->len == 0);
}

const RafterChange *rafter_pairing_list_get_selected(RafterPairingList *self)
{
    guint position = gtk_single_selection_get_selected(self->selection);
    return self->changes && position < self->changes->len ? self->changes->pdata[position] : NULL;
}

static char *describe_names(const RafterChange *change)
{
    g_autofree char *before =
        change->before ? rafter_text_short_name(change->before->loop->name, MOST_NAME_CHARACTERS) : NULL;
    g_autofree char *after =
        change->after ? rafter_text_short_name(change->after->loop->name, MOST_NAME_CHARACTERS) : NULL;
    if (before && after && !g_str_equal(before, after))
        return g_strdup_printf("%s  →  %s", before, after);
    return g_strdup(before ? before : after);
}

static char *describe_figures(const RafterChange *change)
{
    if (!change->before || !change->after)
        return rafter_text_figure((change->before ? change->before : change->after)->counts->seconds, _("s"));

    g_autofree char *speedup = rafter_change_describe(change);
    return change->by_hand ? g_strdup_printf(_("Paired by hand · %s"), speedup) : g_steal_pointer(&speedup);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *figures = gtk_label_new(NULL);
    gtk_widget_add_css_class(figures, "dim-label");
    gtk_widget_add_css_class(figures, "numeric");
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                              PANGO_ELLIPSIZE_MIDDLE, NULL));
    gtk_box_append(GTK_BOX(box), figures);
    gtk_list_item_set_child(item, box);
}

static void on_bind(RafterPairingList *self, GtkListItem *item)
{
    const RafterChange *change = self->changes->pdata[gtk_list_item_get_position(item)];
    GtkWidget *box = gtk_list_item_get_child(item);
    g_autofree char *names = describe_names(change);
    g_autofree char *figures = describe_figures(change);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(box)), names);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(box)), figures);
    gtk_widget_set_tooltip_text(box, names);
}

static void on_selected(RafterPairingList *self)
{
    g_signal_emit_by_name(self, "selected");
}

static void rafter_pairing_list_finalize(GObject *object)
{
    RafterPairingList *self = RAFTER_PAIRING_LIST(object);
    g_clear_object(&self->selection);
    g_clear_pointer(&self->changes, g_ptr_array_unref);
    g_clear_pointer(&self->study, rafter_study_unref);
    G_OBJECT_CLASS(rafter_pairing_list_parent_class)->finalize(object);
}

static void rafter_pairing_list_class_init(RafterPairingListClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rafter_pairing_list_finalize;
    g_signal_new("selected", RAFTER_TYPE_PAIRING_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/pairing-list.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterPairingList, heading);
    gtk_widget_class_bind_template_child(widget_class, RafterPairingList, empty);
    gtk_widget_class_bind_template_child(widget_class, RafterPairingList, view);
}

static void rafter_pairing_list_init(RafterPairingList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->places = gtk_string_list_new(NULL);
    self->selection = gtk_single_selection_new(G_LIST_MODEL(self->places));
    gtk_single_selection_set_autoselect(self->selection, FALSE);
    gtk_single_selection_set_can_unselect(self->selection, TRUE);
    g_signal_connect_object(self->selection, "notify::selected", G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);

    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(on_setup), NULL);
    g_signal_connect_object(factory, "bind", G_CALLBACK(on_bind), self, G_CONNECT_SWAPPED);
    gtk_list_view_set_factory(self->view, factory);
    gtk_list_view_set_model(self->view, GTK_SELECTION_MODEL(self->selection));
}
