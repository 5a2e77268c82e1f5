/* One roof in the list of the Roofs button. Its Edit button activates the row. */
#pragma once

#include "app/roofs-list.h"

#include <gtk/gtk.h>

#define RAFTER_TYPE_ROOFS_ROW (rafter_roofs_row_get_type())
G_DECLARE_FINAL_TYPE(RafterRoofsRow, rafter_roofs_row, RAFTER, ROOFS_ROW, GtkListBoxRow)

RafterRoofsRow *rafter_roofs_row_new(RafterViewState *state, const RafterListedRoof *entry);
void rafter_roofs_row_update(RafterRoofsRow *self, const RafterListedRoof *entry);

const char *rafter_roofs_row_get_name(RafterRoofsRow *self);
const char *rafter_roofs_row_get_group(RafterRoofsRow *self);

void rafter_roofs_row_focus_edit(RafterRoofsRow *self);
