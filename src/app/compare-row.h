/* One earlier version in the Compare menu. Its buttons call the "view.version-…" actions with its place. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_COMPARE_ROW (rafter_compare_row_get_type())
G_DECLARE_FINAL_TYPE(RafterCompareRow, rafter_compare_row, RAFTER, COMPARE_ROW, AdwBin)

/* A row keeps its place among the state's snapshots, whichever snapshot comes to lie there. */
GtkWidget *rafter_compare_row_new(guint place);
void rafter_compare_row_update(RafterCompareRow *self, RafterViewState *state);

/* Gives the focus to the button that moves it in this direction, or else to the other. */
void rafter_compare_row_focus_mover(RafterCompareRow *self, gboolean up);
