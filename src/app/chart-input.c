#include "app/chart-input.h"

#include <math.h>

#define WHEEL_STEP 1.25
#define PIXELS_PER_WHEEL_STEP 25 /* Of a touchpad. */
#define DRAG_THRESHOLD 4
#define KEY_PAN_PIXELS 48

typedef struct {
    RafterChartView *view;
    gboolean has_pointer;
    RafterPoint pointer;
    gboolean panning;
    RafterPoint panned; /* So far in this drag. */
} Input;

static void update_hover(Input *input)
{
    RafterChart *chart = rafter_chart_view_get_chart(input->view);
    if (!chart)
        return;
    RafterHit hit = input->has_pointer && !input->panning ? rafter_chart_hit(chart, input->pointer) : (RafterHit){0};
    if (rafter_chart_set_hovered(chart, hit.verdict))
        gtk_widget_queue_draw(GTK_WIDGET(input->view));

    const char *resting = hit.verdict ? "pointer" : NULL;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(input->view), input->panning ? "grabbing" : resting);
}

static void on_motion(Input *input, double x, double y)
{
    input->has_pointer = TRUE;
    input->pointer = (RafterPoint){x, y};
    update_hover(input);
}

static void on_leave(Input *input)
{
    input->has_pointer = FALSE;
    update_hover(input);
}

static gboolean on_scroll(GtkEventControllerScroll *controller, double dx, double dy, Input *input)
{
    if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE)
        dy /= PIXELS_PER_WHEEL_STEP;
    rafter_chart_view_zoom(input->view, pow(WHEEL_STEP, -dy), input->has_pointer ? &input->pointer : NULL);
    update_hover(input);
    return GDK_EVENT_STOP;
}

static void on_drag_begin(Input *input)
{
    input->panned = (RafterPoint){0, 0};
    gtk_widget_grab_focus(GTK_WIDGET(input->view));
}

static void on_drag_update(Input *input, double dx, double dy)
{
    if (!input->panning && hypot(dx, dy) < DRAG_THRESHOLD)
        return;
    input->panning = TRUE;
    rafter_chart_view_pan(input->view, dx - input->panned.x, dy - input->panned.y);
    input->panned = (RafterPoint){dx, dy};
    update_hover(input);
}

/* A press that never became a drag is a click. */
static void on_drag_end(GtkGestureDrag *gesture, double dx, double dy, Input *input)
{
    RafterChart *chart = rafter_chart_view_get_chart(input->view);
    RafterPoint start = {0};
    if (chart && !input->panning && gtk_gesture_drag_get_start_point(gesture, &start.x, &start.y))
        rafter_view_state_select(rafter_chart_view_get_state(input->view), rafter_chart_hit(chart, start).verdict);
    input->panning = FALSE;
    update_hover(input);
}

static gboolean on_key_pressed(Input *input, guint key, guint code, GdkModifierType modifiers)
{
    static const struct {
        guint key;
        RafterPoint direction; /* That the picture moves in. */
    } arrows[] = {{GDK_KEY_Left, {1, 0}}, {GDK_KEY_Right, {-1, 0}}, {GDK_KEY_Up, {0, 1}}, {GDK_KEY_Down, {0, -1}}};

    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return GDK_EVENT_PROPAGATE;
    for (guint i = 0; i < G_N_ELEMENTS(arrows); i++) {
        if (arrows[i].key != key)
            continue;
        rafter_chart_view_pan(input->view, KEY_PAN_PIXELS * arrows[i].direction.x,
                              KEY_PAN_PIXELS * arrows[i].direction.y);
        update_hover(input);
        return GDK_EVENT_STOP;
    }
    return GDK_EVENT_PROPAGATE;
}

void rafter_chart_input_attach(RafterChartView *view)
{
    Input *input = g_new0(Input, 1);
    input->view = view;
    g_object_set_data_full(G_OBJECT(view), "rafter-chart-input", input, g_free);

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), input);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), input);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), input);
    gtk_widget_add_controller(GTK_WIDGET(view), motion);

    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    g_signal_connect(scroll, "scroll", G_CALLBACK(on_scroll), input);
    gtk_widget_add_controller(GTK_WIDGET(view), scroll);

    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), input);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), input);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), input);
    gtk_widget_add_controller(GTK_WIDGET(view), GTK_EVENT_CONTROLLER(drag));

    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), input);
    gtk_widget_add_controller(GTK_WIDGET(view), keys);
}
