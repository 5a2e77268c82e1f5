/* Exports what a window shows, on a worker thread. Each ends with a toast or an error dialog, while `owner` is shown.
 */
#pragma once

#include "app/view-state.h"
#include "chart/export.h"

#include <gtk/gtk.h>

typedef struct {
    RafterExportFormat format;
    guint width, height;
    gboolean keeps_zoom, marks_selection;
} RafterExportChoices;

/* The state must have a document. The file is replaced atomically. */
void rafter_export_to_file(GtkWidget *owner, RafterViewState *state, const RafterExportChoices *choices,
                           const char *path);

/* As an image of the chosen size, with the present zoom and selection. */
void rafter_export_copy_chart(GtkWidget *owner, RafterViewState *state, const RafterExportChoices *choices);

void rafter_export_copy_table(GtkWidget *owner, RafterViewState *state);
