/* The Compare menu: the earlier versions, and the actions "view.snapshot", "view.compare-with" and "view.open-newer".
 */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_COMPARE_BUTTON (rafter_compare_button_get_type())
G_DECLARE_FINAL_TYPE(RafterCompareButton, rafter_compare_button, RAFTER, COMPARE_BUTTON, AdwBin)

/* Once. */
void rafter_compare_button_watch(RafterCompareButton *self, RafterViewState *state);
