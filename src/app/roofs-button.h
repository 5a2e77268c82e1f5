/* The toolbar's Roofs button, whose popover sets which roofs are shown, and their names and values. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_ROOFS_BUTTON (rafter_roofs_button_get_type())
G_DECLARE_FINAL_TYPE(RafterRoofsButton, rafter_roofs_button, RAFTER, ROOFS_BUTTON, AdwBin)

void rafter_roofs_button_watch(RafterRoofsButton *self, RafterViewState *state);
