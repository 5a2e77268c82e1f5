#include "app/view-state.h"

struct _RafterViewState {
    GObject parent_instance;
    RafterDocument *document;
    RafterGrouping grouping;
    const RafterVerdict *selected;
    gboolean all_roofs;
    gboolean has_view;
    RafterView view;
};

G_DEFINE_FINAL_TYPE(RafterViewState, rafter_view_state, G_TYPE_OBJECT)

enum {
    PROP_ANALYSIS = 1,
    PROP_SELECTED,
    PROP_ALL_ROOFS,
    PROP_VIEW,
    N_PROPS,
};

static GParamSpec *properties[N_PROPS];

static void notify(RafterViewState *self, guint property)
{
    g_object_notify_by_pspec(G_OBJECT(self), properties[property]);
}

RafterViewState *rafter_view_state_new(void)
{
    return g_object_new(RAFTER_TYPE_VIEW_STATE, NULL);
}

void rafter_view_state_set_document(RafterViewState *self, RafterDocument *document)
{
    rafter_view_state_select(self, NULL);
    rafter_view_state_set_view(self, NULL);

    RafterDocument *before = self->document;
    self->document = g_object_ref(document);
    notify(self, PROP_ANALYSIS);
    g_clear_object(&before);
}

RafterDocument *rafter_view_state_get_document(RafterViewState *self)
{
    return self->document;
}

const RafterAnalysis *rafter_view_state_get_analysis(RafterViewState *self)
{
    return self->document ? rafter_document_get_analysis(self->document, self->grouping) : NULL;
}

void rafter_view_state_select(RafterViewState *self, const RafterVerdict *row)
{
    if (self->selected == row)
        return;
    self->selected = row;
    notify(self, PROP_SELECTED);
}

const RafterVerdict *rafter_view_state_get_selected(RafterViewState *self)
{
    return self->selected;
}

gboolean rafter_view_state_get_all_roofs(RafterViewState *self)
{
    return self->all_roofs;
}

void rafter_view_state_set_view(RafterViewState *self, const RafterView *view)
{
    self->has_view = view != NULL;
    if (view)
        self->view = *view;
    notify(self, PROP_VIEW);
}

const RafterView *rafter_view_state_get_view(RafterViewState *self)
{
    return self->has_view ? &self->view : NULL;
}

/* The first row in the same function. */
static const RafterVerdict *find_counterpart(const RafterAnalysis *analysis, const RafterLoop *loop)
{
    for (guint rank = 0; loop->function && rank < rafter_analysis_get_n_rows(analysis); rank++) {
        const RafterVerdict *row = rafter_analysis_get_row(analysis, rank);
        if (g_strcmp0(row->loop->function, loop->function) == 0 && g_strcmp0(row->loop->module, loop->module) == 0)
            return row;
    }
    return NULL;
}

void rafter_view_state_set_grouping(RafterViewState *self, RafterGrouping grouping)
{
    if (self->grouping == grouping)
        return;
    const RafterVerdict *selected = self->selected;
    rafter_view_state_select(self, NULL);
    self->grouping = grouping;
    notify(self, PROP_ANALYSIS);
    if (selected)
        rafter_view_state_select(self, find_counterpart(rafter_view_state_get_analysis(self), selected->loop));
}

static void rafter_view_state_get_property(GObject *object, guint property, GValue *value, GParamSpec *spec)
{
    RafterViewState *self = RAFTER_VIEW_STATE(object);
    switch (property) {
    case PROP_ANALYSIS:
        g_value_set_pointer(value, (gpointer)rafter_view_state_get_analysis(self));
        break;
    case PROP_SELECTED:
        g_value_set_pointer(value, (gpointer)self->selected);
        break;
    case PROP_ALL_ROOFS:
        g_value_set_boolean(value, self->all_roofs);
        break;
    case PROP_VIEW:
        g_value_set_pointer(value, (gpointer)rafter_view_state_get_view(self));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, property, spec);
    }
}

static void rafter_view_state_set_property(GObject *object, guint property, const GValue *value, GParamSpec *spec)
{
    RafterViewState *self = RAFTER_VIEW_STATE(object);
    switch (property) {
    case PROP_ALL_ROOFS:
        self->all_roofs = g_value_get_boolean(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, property, spec);
    }
}

static void rafter_view_state_finalize(GObject *object)
{
    g_clear_object(&RAFTER_VIEW_STATE(object)->document);
    G_OBJECT_CLASS(rafter_view_state_parent_class)->finalize(object);
}

static void rafter_view_state_class_init(RafterViewStateClass *class)
{
    const GParamFlags readable = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
    const GParamFlags writable = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = rafter_view_state_get_property;
    object_class->set_property = rafter_view_state_set_property;
    object_class->finalize = rafter_view_state_finalize;

    properties[PROP_ANALYSIS] = g_param_spec_pointer("analysis", NULL, NULL, readable);
    properties[PROP_SELECTED] = g_param_spec_pointer("selected", NULL, NULL, readable);
    properties[PROP_ALL_ROOFS] = g_param_spec_boolean("all-roofs", NULL, NULL, FALSE, writable);
    properties[PROP_VIEW] = g_param_spec_pointer("view", NULL, NULL, readable);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void rafter_view_state_init(RafterViewState *self)
{
}
