#include "app/warning-bar.h"

#include "model/text.h"

#define MOST_COLUMNS 1000

struct _RafterWarningBar {
    AdwBin parent_instance;
    GtkBox *list;
};

G_DEFINE_FINAL_TYPE(RafterWarningBar, rafter_warning_bar, ADW_TYPE_BIN)

static GtkWidget *line_new(const RafterWarning *warning)
{
    g_autofree char *message = rafter_warning_describe(warning);
    g_autofree char *printable = rafter_text_printable(message);
    g_autofree char *text = rafter_text_ellipsize(printable, MOST_COLUMNS);

    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    gtk_box_append(GTK_BOX(line), g_object_new(GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", "valign",
                                               GTK_ALIGN_START, "margin-top", 2, NULL));
    gtk_box_append(GTK_BOX(line), g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                               PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL));
    return line;
}

static guint append_warnings(RafterWarningBar *self, const GPtrArray *warnings)
{
    guint count = warnings ? warnings->len : 0;
    for (guint i = 0; i < count; i++)
        gtk_box_append(self->list, line_new(g_ptr_array_index(warnings, i)));
    return count;
}

guint rafter_warning_bar_set_profile(RafterWarningBar *self, const RafterProfile *profile)
{
    for (GtkWidget *line; (line = gtk_widget_get_first_child(GTK_WIDGET(self->list)));)
        gtk_box_remove(self->list, line);
    guint count = append_warnings(self, profile->warnings);
    return count + append_warnings(self, profile->machine->warnings);
}

static void rafter_warning_bar_class_init(RafterWarningBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_css_name(widget_class, "warningbar");
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/warning-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterWarningBar, list);
}

static void rafter_warning_bar_init(RafterWarningBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
