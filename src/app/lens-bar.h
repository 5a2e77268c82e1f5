/* The toolbar's choices of rows, operations, levels, threads and guidance. */
#pragma once

#include "app/view-state.h"

#include <gtk/gtk.h>

#define RAFTER_TYPE_LENS_BAR (rafter_lens_bar_get_type())
G_DECLARE_FINAL_TYPE(RafterLensBar, rafter_lens_bar, RAFTER, LENS_BAR, GtkBox)

/* Also adds the actions of lens-actions.h to the state. */
void rafter_lens_bar_watch(RafterLensBar *self, RafterViewState *state);
