/* The dialogs that later versions of GTK and libadwaita replace, kept together. */
#pragma once

#include <gtk/gtk.h>

typedef void (*RafterFilesChosenFunc)(GtkWindow *parent, GFile *const *files, guint count);

/* Starts beside `near`, which may be NULL. Calls nothing if the user cancels. */
void rafter_dialogs_choose_profile(GtkWindow *parent, GFile *near, RafterFilesChosenFunc chosen);

/* Both are plain text. */
void rafter_dialogs_show_error(GtkWindow *parent, const char *heading, const char *message);

void rafter_dialogs_show_about(GtkWindow *parent);
