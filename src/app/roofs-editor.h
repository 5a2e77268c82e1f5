/* The form that renames a roof and gives it a value, or adds one. The signal "done" (const char *) names the roof, or
 * is NULL if there is none. */
#pragma once

#include "app/roofs-list.h"

#include <adwaita.h>

#define RAFTER_TYPE_ROOFS_EDITOR (rafter_roofs_editor_get_type())
G_DECLARE_FINAL_TYPE(RafterRoofsEditor, rafter_roofs_editor, RAFTER, ROOFS_EDITOR, AdwBin)

/* `name` is that of one of the state's roofs, or NULL to add one. */
void rafter_roofs_editor_begin(RafterRoofsEditor *self, RafterViewState *state, const char *name);
