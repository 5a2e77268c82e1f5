/* The page that shows a document: its toolbar, warnings, chart and table. */
#pragma once

#include "app/view-state.h"

#include <gtk/gtk.h>

#define RAFTER_TYPE_ANALYSIS_PAGE (rafter_analysis_page_get_type())
G_DECLARE_FINAL_TYPE(RafterAnalysisPage, rafter_analysis_page, RAFTER, ANALYSIS_PAGE, GtkBox)

/* The page owns both. The window offers the actions as "view.", so that their keys work wherever the focus is. */
RafterViewState *rafter_analysis_page_get_state(RafterAnalysisPage *self);
GActionGroup *rafter_analysis_page_get_actions(RafterAnalysisPage *self);
