/* The toolbar's Dots button, whose popover sets the weights, sizes and colours of the dots. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_DOTS_BUTTON (rafter_dots_button_get_type())
G_DECLARE_FINAL_TYPE(RafterDotsButton, rafter_dots_button, RAFTER, DOTS_BUTTON, AdwBin)

void rafter_dots_button_watch(RafterDotsButton *self, RafterViewState *state);
