/* What the pointer and the keys do to the table's rows, beside selecting them: spreading and the context menu. */
#pragma once

#include "app/view-state.h"

#include <gtk/gtk.h>

/* `table` holds the view, and becomes the parent of the menu. It keeps the state alive. */
void rafter_table_input_attach(GtkWidget *table, GtkColumnView *view, RafterViewState *state);

/* Gives the focus to this row of the view's list if it is in view, and else to one that is; FALSE if none is. */
gboolean rafter_table_input_focus_row(GtkWidget *list, guint position);
