#include "app/export-form.h"

#include <glib/gi18n-lib.h>

struct _RafterExportForm {
    AdwBin parent_instance;
    GtkBox *formats;
    GtkLabel *purpose, *measure;
    GtkWidget *chart_choices;
    GtkSpinButton *width, *height;
    GtkCheckButton *zoom, *selection;

    GtkToggleButton *buttons[RAFTER_N_EXPORT_FORMATS];
};

G_DEFINE_FINAL_TYPE(RafterExportForm, rafter_export_form, ADW_TYPE_BIN)

static const struct {
    const char *name, *label, *purpose;
} formats[RAFTER_N_EXPORT_FORMATS] = {
    [RAFTER_EXPORT_SVG] = {"SVG", "_SVG", N_("A drawing with real text, for the web or an editor")},
    [RAFTER_EXPORT_PDF] = {"PDF", "_PDF", N_("A drawing with its fonts, for a paper")},
    [RAFTER_EXPORT_PNG] = {"PNG", "P_NG", N_("A picture, for slides and messages")},
    [RAFTER_EXPORT_HTML] = {"HTML", "H_TML", N_("Chart, details and table in one offline page")},
    [RAFTER_EXPORT_CSV] = {"CSV", "CS_V", N_("Every figure of the rows, for a spreadsheet")},
};

const char *rafter_export_form_name_format(RafterExportFormat format)
{
    return formats[format].name;
}

static RafterExportChoices read_choices(RafterExportForm *self)
{
    RafterExportChoices choices = {
        .width = gtk_spin_button_get_value_as_int(self->width),
        .height = gtk_spin_button_get_value_as_int(self->height),
        .keeps_zoom = gtk_check_button_get_active(self->zoom),
        .marks_selection = gtk_check_button_get_active(self->selection),
    };
    for (RafterExportFormat format = 0; format < RAFTER_N_EXPORT_FORMATS; format++) {
        if (gtk_toggle_button_get_active(self->buttons[format]))
            choices.format = format;
    }
    return choices;
}

RafterExportChoices rafter_export_form_get_choices(RafterExportForm *self)
{
    gtk_spin_button_update(self->width);
    gtk_spin_button_update(self->height);
    return read_choices(self);
}

static char *describe_size(const RafterExportChoices *choices)
{
    const double millimetres = 25.4 / 96;
    if (choices->format == RAFTER_EXPORT_CSV)
        return g_strdup("");
    if (choices->format == RAFTER_EXPORT_PDF)
        return g_strdup_printf(_("%.0f × %.0f mm"), choices->width * millimetres, choices->height * millimetres);

    guint scale = choices->format == RAFTER_EXPORT_PNG ? RAFTER_EXPORT_PNG_SCALE : 1;
    return g_strdup_printf(_("%u × %u pixels"), choices->width * scale, choices->height * scale);
}

static void update(RafterExportForm *self)
{
    RafterExportChoices choices = read_choices(self);
    g_autofree char *size = describe_size(&choices);
    gtk_label_set_text(self->purpose, _(formats[choices.format].purpose));
    gtk_label_set_text(self->measure, size);
    gtk_widget_set_sensitive(self->chart_choices, choices.format != RAFTER_EXPORT_CSV);
}

static void set_side(RafterExportForm *self, GtkSpinButton *side, guint least, guint value)
{
    gtk_spin_button_configure(side, gtk_adjustment_new(value, least, RAFTER_EXPORT_MOST_SIDE, 20, 100, 0), 1, 0);
    g_signal_connect_object(side, "value-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

GtkWidget *rafter_export_form_new(const RafterExportChoices *choices, RafterViewState *state)
{
    RafterExportForm *self = g_object_new(RAFTER_TYPE_EXPORT_FORM, NULL);
    set_side(self, self->width, RAFTER_EXPORT_LEAST_WIDTH, choices->width);
    set_side(self, self->height, RAFTER_EXPORT_LEAST_HEIGHT, choices->height);
    gtk_check_button_set_active(self->zoom, choices->keeps_zoom);
    gtk_check_button_set_active(self->selection, choices->marks_selection);
    gtk_widget_set_sensitive(GTK_WIDGET(self->zoom), rafter_view_state_get_view(state) != NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(self->selection),
                             rafter_view_state_get_selected(state) || rafter_view_state_get_spread(state));
    gtk_toggle_button_set_active(self->buttons[choices->format], TRUE);
    return GTK_WIDGET(self);
}

static void rafter_export_form_class_init(RafterExportFormClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/export-form.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, formats);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, purpose);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, measure);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, chart_choices);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, width);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, height);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, zoom);
    gtk_widget_class_bind_template_child(widget_class, RafterExportForm, selection);
}

static void rafter_export_form_init(RafterExportForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));

    /* Enter accepts the dialog, whichever control has the focus. */
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Return|KP_Enter"),
                                                          gtk_named_action_new("default.activate")));
    gtk_widget_add_controller(GTK_WIDGET(self), keys);

    for (RafterExportFormat format = 0; format < RAFTER_N_EXPORT_FORMATS; format++) {
        GtkWidget *button = gtk_toggle_button_new_with_mnemonic(formats[format].label);
        gtk_widget_set_receives_default(button, FALSE); /* Else it takes Enter for itself. */
        gtk_widget_set_tooltip_text(button, _(formats[format].purpose));
        gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(button), self->buttons[0]);
        g_signal_connect_object(button, "toggled", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
        gtk_box_append(self->formats, button);
        self->buttons[format] = GTK_TOGGLE_BUTTON(button);
    }
}
