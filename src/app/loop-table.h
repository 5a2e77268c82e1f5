/* The table of loops. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_LOOP_TABLE (rafter_loop_table_get_type())
G_DECLARE_FINAL_TYPE(RafterLoopTable, rafter_loop_table, RAFTER, LOOP_TABLE, GtkBox)

/* Once, before the state has a document. */
void rafter_loop_table_watch(RafterLoopTable *self, RafterViewState *state);

/* Whether a worker is still listing the rows, after a change of the study, the settings, the search or the order. */
gboolean rafter_loop_table_is_busy(RafterLoopTable *self);
