/* The table of loops. */
#pragma once

#include "app/view-state.h"

#include <adwaita.h>

#define RAFTER_TYPE_LOOP_TABLE (rafter_loop_table_get_type())
G_DECLARE_FINAL_TYPE(RafterLoopTable, rafter_loop_table, RAFTER, LOOP_TABLE, AdwBin)

/* Once, before the state has a document. */
void rafter_loop_table_watch(RafterLoopTable *self, RafterViewState *state);
