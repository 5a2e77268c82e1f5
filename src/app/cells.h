/* The widgets in the cells of the table of loops. */
#pragma once

#include "app/columns.h"

#include <gtk/gtk.h>

GtkListItemFactory *rafter_cells_factory_new(const RafterColumn *column);
