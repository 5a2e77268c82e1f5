#include "app/analysis-page.h"

#include "app/chart-view.h"
#include "app/details-pane.h"
#include "app/dots-button.h"
#include "app/layout.h"
#include "app/lens-bar.h"
#include "app/loop-table.h"
#include "app/preferences.h"
#include "app/roofs-button.h"
#include "app/warning-bar.h"

#include <glib/gi18n-lib.h>

struct _RafterAnalysisPage {
    GtkBox parent_instance;
    RafterLensBar *lens_bar;
    GtkToggleButton *warnings_button;
    AdwButtonContent *warnings_count;
    RafterWarningBar *warning_bar;
    RafterChartView *chart_view;
    RafterLoopTable *table;
    RafterRoofsButton *roofs_button;
    RafterDotsButton *dots_button;
    RafterDetailsPane *details;
    RafterSplit *table_split, *details_split;

    RafterViewState *state;
    const RafterProfile *profile; /* Only to tell a new document from a new grouping. */
};

G_DEFINE_FINAL_TYPE(RafterAnalysisPage, rafter_analysis_page, GTK_TYPE_BOX)

RafterViewState *rafter_analysis_page_get_state(RafterAnalysisPage *self)
{
    return self->state;
}

GActionGroup *rafter_analysis_page_get_actions(RafterAnalysisPage *self)
{
    return G_ACTION_GROUP(rafter_view_state_get_actions(self->state));
}

static void show_warnings(RafterAnalysisPage *self, const RafterProfile *profile)
{
    guint count = rafter_warning_bar_set_profile(self->warning_bar, profile);
    g_autofree char *label = g_strdup_printf("%u", count);
    adw_button_content_set_label(self->warnings_count, label);
    gtk_widget_set_visible(GTK_WIDGET(self->warnings_button), count > 0);
    gtk_toggle_button_set_active(self->warnings_button, count > 0);
}

static void on_analysis_changed(RafterAnalysisPage *self)
{
    const RafterProfile *profile = rafter_analysis_get_profile(rafter_view_state_get_analysis(self->state));
    if (profile == self->profile)
        return;
    self->profile = profile;
    show_warnings(self, profile);
}

static gboolean rafter_analysis_page_grab_focus(GtkWidget *widget)
{
    RafterAnalysisPage *self = RAFTER_ANALYSIS_PAGE(widget);
    GtkWidget *chart = GTK_WIDGET(self->chart_view);
    return gtk_widget_grab_focus(gtk_widget_get_visible(chart) ? chart : GTK_WIDGET(self->table));
}

static void rafter_analysis_page_dispose(GObject *object)
{
    RafterAnalysisPage *self = RAFTER_ANALYSIS_PAGE(object);
    g_clear_object(&self->state);
    G_OBJECT_CLASS(rafter_analysis_page_parent_class)->dispose(object);
}

static void rafter_analysis_page_class_init(RafterAnalysisPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_analysis_page_dispose;
    widget_class->grab_focus = rafter_analysis_page_grab_focus;

    g_type_ensure(RAFTER_TYPE_CHART_VIEW);
    g_type_ensure(RAFTER_TYPE_LENS_BAR);
    g_type_ensure(RAFTER_TYPE_LOOP_TABLE);
    g_type_ensure(RAFTER_TYPE_ROOFS_BUTTON);
    g_type_ensure(RAFTER_TYPE_DOTS_BUTTON);
    g_type_ensure(RAFTER_TYPE_DETAILS_PANE);
    g_type_ensure(RAFTER_TYPE_SPLIT);
    g_type_ensure(RAFTER_TYPE_WARNING_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/rafter/Rafter/analysis-page.ui");
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, lens_bar);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, warnings_button);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, warnings_count);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, chart_view);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, table);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, details);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, roofs_button);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, dots_button);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, table_split);
    gtk_widget_class_bind_template_child(widget_class, RafterAnalysisPage, details_split);
}

static void rafter_analysis_page_init(RafterAnalysisPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->state = rafter_view_state_new();
    rafter_preferences_watch(self->state);
    rafter_chart_view_watch(self->chart_view, self->state);
    rafter_lens_bar_watch(self->lens_bar, self->state);
    rafter_loop_table_watch(self->table, self->state);
    rafter_roofs_button_watch(self->roofs_button, self->state);
    rafter_dots_button_watch(self->dots_button, self->state);
    rafter_details_pane_watch(self->details, self->state);
    rafter_layout_watch(self->table_split, self->details_split, self->state);
    g_signal_connect_object(self->state, "notify::analysis", G_CALLBACK(on_analysis_changed), self, G_CONNECT_SWAPPED);
}
