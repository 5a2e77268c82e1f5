/* Saving settings to a file of the user's, and loading them. */
#pragma once

#include "app/view-state.h"

#include <gtk/gtk.h>

/* Adds the actions "save-settings" and "load-settings" to the state. Their dialogs belong to `owner`'s window. */
void rafter_preferences_add_file_actions(GtkWidget *owner, RafterViewState *state);
