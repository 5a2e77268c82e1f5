#include "app/chart-view.h"

#include "app/chart-input.h"
#include "app/explanation-view.h"
#include "chart/fit.h"

#include <adwaita.h>
#include <math.h>

#define FONT_SCALE 0.9 /* Of the interface's font. */

struct _RafterChartView {
    GtkDrawingArea parent_instance;
    RafterViewState *state;
    RafterChart *chart;
};

G_DEFINE_FINAL_TYPE(RafterChartView, rafter_chart_view, GTK_TYPE_DRAWING_AREA)

RafterViewState *rafter_chart_view_get_state(RafterChartView *self)
{
    return self->state;
}

RafterChart *rafter_chart_view_get_chart(RafterChartView *self)
{
    if (self->chart)
        rafter_chart_set_size(self->chart, gtk_widget_get_width(GTK_WIDGET(self)),
                              gtk_widget_get_height(GTK_WIDGET(self)));
    return self->chart;
}

static RafterChartStyle current_style(RafterChartView *self)
{
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(GTK_WIDGET(self)));
    double size = pango_units_to_double(pango_font_description_get_size(font));
    if (!pango_font_description_get_size_is_absolute(font))
        size *= 96.0 / 72;
    return (RafterChartStyle){pango_font_description_get_family(font), FONT_SCALE * size,
                              adw_style_manager_get_dark(adw_style_manager_get_default())};
}

static void restyle(RafterChartView *self)
{
    if (!self->chart)
        return;
    RafterChartStyle style = current_style(self);
    rafter_chart_set_style(self->chart, &style);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_view_changed(RafterChartView *self)
{
    if (!self->chart)
        return;
    const RafterView *chosen = rafter_view_state_get_view(self->state);
    RafterView view = chosen ? *chosen : rafter_fit_scene(rafter_chart_get_scene(self->chart));
    rafter_chart_set_view(self->chart, &view);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void choose_roofs(RafterChartView *self)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    if (rafter_view_state_get_selected(self->state))
        g_ptr_array_add(rows, (gpointer)rafter_view_state_get_selected(self->state));
    rafter_chart_set_selection(self->chart, rows);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_all_roofs_changed(RafterChartView *self)
{
    if (!self->chart)
        return;
    rafter_chart_set_settings(self->chart, rafter_view_state_get_settings(self->state));
    choose_roofs(self);
    on_view_changed(self);
}

static void on_analysis_changed(RafterChartView *self)
{
    RafterChartStyle style = current_style(self);
    g_clear_pointer(&self->chart, rafter_chart_free);
    self->chart = rafter_chart_new(rafter_view_state_get_analysis(self->state), &style);
    on_all_roofs_changed(self);
}

/* The view keeps still under the pointer, unless the dot, or the roof that replaces one in view, would be missed. */
static void on_selection_changed(RafterChartView *self)
{
    if (!rafter_chart_view_get_chart(self))
        return;
    const RafterScene *scene = rafter_chart_get_scene(self->chart);
    RafterView view = rafter_chart_get_frame(self->chart)->view;
    double roof = scene->main_roof ? log10(scene->main_roof->value.value) : INFINITY;

    choose_roofs(self);
    gboolean replaced = scene->main_roof && log10(scene->main_roof->value.value) != roof;
    RafterView wider = rafter_fit_selection(scene, &view, replaced && roof >= view.y.low && roof <= view.y.high);
    if (!rafter_view_equal(&wider, &view))
        rafter_view_state_set_view(self->state, &wider);
}

void rafter_chart_view_watch(RafterChartView *self, RafterViewState *state)
{
    self->state = g_object_ref(state);
    g_signal_connect_object(state, "notify::analysis", G_CALLBACK(on_analysis_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(state, "notify::selected", G_CALLBACK(on_selection_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(state, "notify::settings", G_CALLBACK(on_all_roofs_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(state, "notify::view", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
}

static RafterPoint point_of_interest(const RafterFrame *frame)
{
    const RafterView *view = &frame->view;
    const RafterDot *selected = frame->scene->selected;
    if (selected && rafter_view_contains(view, selected->decades))
        return selected->decades;
    return (RafterPoint){(view->x.low + view->x.high) / 2, (view->y.low + view->y.high) / 2};
}

void rafter_chart_view_zoom(RafterChartView *self, double factor, const RafterPoint *about)
{
    if (!rafter_chart_view_get_chart(self))
        return;
    const RafterFrame *frame = rafter_chart_get_frame(self->chart);
    RafterPoint fixed = about ? rafter_view_unproject(&frame->view, frame->plot, *about) : point_of_interest(frame);
    RafterView view = rafter_view_zoom(&frame->view, fixed, factor);
    rafter_view_state_set_view(self->state, &view);
}

void rafter_chart_view_pan(RafterChartView *self, double dx, double dy)
{
    if (!rafter_chart_view_get_chart(self))
        return;
    const RafterFrame *frame = rafter_chart_get_frame(self->chart);
    RafterView view = rafter_view_pan(&frame->view, frame->plot, dx, dy);
    rafter_view_state_set_view(self->state, &view);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
    RafterChart *chart = rafter_chart_view_get_chart(RAFTER_CHART_VIEW(area));
    if (chart)
        rafter_chart_draw(chart, cr, NULL);
}

static gboolean rafter_chart_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                                GtkTooltip *tooltip)
{
    RafterChart *chart = rafter_chart_view_get_chart(RAFTER_CHART_VIEW(widget));
    if (!chart || by_keyboard)
        return FALSE;
    RafterHit hit = rafter_chart_hit(chart, (RafterPoint){x, y});
    g_autoptr(RafterExplanation) explanation = rafter_explanation_new(rafter_chart_get_scene(chart), &hit);
    if (!explanation)
        return FALSE;
    gtk_tooltip_set_custom(tooltip, rafter_explanation_view_new(explanation));
    return TRUE;
}

static void rafter_chart_view_system_setting_changed(GtkWidget *widget, GtkSystemSetting setting)
{
    GTK_WIDGET_CLASS(rafter_chart_view_parent_class)->system_setting_changed(widget, setting);
    restyle(RAFTER_CHART_VIEW(widget));
}

/* The font is known only once the style sheet has been applied. */
static void rafter_chart_view_css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
    GTK_WIDGET_CLASS(rafter_chart_view_parent_class)->css_changed(widget, change);
    restyle(RAFTER_CHART_VIEW(widget));
}

static void rafter_chart_view_dispose(GObject *object)
{
    RafterChartView *self = RAFTER_CHART_VIEW(object);
    g_clear_pointer(&self->chart, rafter_chart_free);
    g_clear_object(&self->state);
    G_OBJECT_CLASS(rafter_chart_view_parent_class)->dispose(object);
}

static void rafter_chart_view_class_init(RafterChartViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rafter_chart_view_dispose;
    widget_class->query_tooltip = rafter_chart_view_query_tooltip;
    widget_class->system_setting_changed = rafter_chart_view_system_setting_changed;
    widget_class->css_changed = rafter_chart_view_css_changed;
    gtk_widget_class_set_css_name(widget_class, "chart");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void rafter_chart_view_init(RafterChartView *self)
{
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(restyle), self,
                            G_CONNECT_SWAPPED);
    rafter_chart_input_attach(self);
}
