/* The choice of the threads and sockets that roofs are shown for. */
#pragma once

#include "app/view-state.h"

#include <gtk/gtk.h>

#define RAFTER_TYPE_LENS_THREADS (rafter_lens_threads_get_type())
G_DECLARE_FINAL_TYPE(RafterLensThreads, rafter_lens_threads, RAFTER, LENS_THREADS, GtkBox)

void rafter_lens_threads_watch(RafterLensThreads *self, RafterViewState *state);
