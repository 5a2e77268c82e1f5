/* How a window looks at its document. Every view changes this object and watches it; no view knows another.
 *
 * Properties, for notification and for actions: "analysis" (it follows the document and the grouping),
 * "selected", "all-roofs" and "view". */
#pragma once

#include "app/document.h"
#include "chart/view.h"

#define RAFTER_TYPE_VIEW_STATE (rafter_view_state_get_type())
G_DECLARE_FINAL_TYPE(RafterViewState, rafter_view_state, RAFTER, VIEW_STATE, GObject)

RafterViewState *rafter_view_state_new(void);

/* Clears the selection and fits the view. The analysis before lives until all views have been told. */
void rafter_view_state_set_document(RafterViewState *self, RafterDocument *document);

/* Both are NULL until there is a document. */
RafterDocument *rafter_view_state_get_document(RafterViewState *self);
const RafterAnalysis *rafter_view_state_get_analysis(RafterViewState *self);

/* The selection moves to a row of the same function. */
void rafter_view_state_set_grouping(RafterViewState *self, RafterGrouping grouping);

/* A row of the analysis, or NULL. */
void rafter_view_state_select(RafterViewState *self, const RafterVerdict *row);
const RafterVerdict *rafter_view_state_get_selected(RafterViewState *self);

gboolean rafter_view_state_get_all_roofs(RafterViewState *self);

/* NULL is the view that fits the data. */
void rafter_view_state_set_view(RafterViewState *self, const RafterView *view);
const RafterView *rafter_view_state_get_view(RafterViewState *self);
