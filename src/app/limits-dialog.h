/* The dialog in which the ends of the axes are typed. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_LIMITS_DIALOG (rafter_limits_dialog_get_type())
G_DECLARE_FINAL_TYPE(RafterLimitsDialog, rafter_limits_dialog, RAFTER, LIMITS_DIALOG, AdwWindow)

/* It starts with `view`, and sets the state's. */
void rafter_limits_dialog_show(GtkWindow *parent, RafterViewState *state, const RafterView *view);
