/* Holds one GtkPaned, and keeps its divider at a share of the room, which means the same in a window of any size.
 *
 * Signal "moved": the user has moved the divider. */
#pragma once

#include <gtk/gtk.h>

#define RAFTER_TYPE_SPLIT (rafter_split_get_type())
G_DECLARE_FINAL_TYPE(RafterSplit, rafter_split, RAFTER, SPLIT, GtkWidget)

GtkPaned *rafter_split_get_paned(RafterSplit *self);

/* The first child's, from 0 to 1. */
double rafter_split_get_share(RafterSplit *self);
void rafter_split_set_share(RafterSplit *self, double share);
