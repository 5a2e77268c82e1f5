/* The order of the table's rows. A row with nothing in the sorted column comes last in both directions. */
#pragma once

#include "app/columns.h"

#include <gtk/gtk.h>

/* The sorter for the rows of this view, which follows its column headers. */
GtkSorter *rafter_sorting_new(GtkColumnView *view);

/* The sorter for one of its columns. Figures sort largest first, which is what one looks for in a profile. */
GtkSorter *rafter_sorting_for_column(GtkSorter *sorting, const RafterColumn *column);
