/* The widgets in the table's cells. */
#pragma once

#include "app/row-list.h"

GtkListItemFactory *rafter_cells_factory_new(const RafterColumn *column, RafterRowList *rows);

/* The position of the table's row that is or holds this widget; GTK_INVALID_LIST_POSITION if none does. */
guint rafter_cells_find_position(GtkWidget *widget);
