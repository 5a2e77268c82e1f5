/* The dialogs that later versions of GTK and libadwaita replace, kept together. */
#pragma once

#include <gtk/gtk.h>

typedef void (*RafterFileChosenFunc)(GtkWindow *parent, GFile *file);

/* Starts beside `near`, which may be NULL. Calls nothing if the user cancels. */
void rafter_dialogs_choose_profile(GtkWindow *parent, GFile *near, RafterFileChosenFunc chosen);

/* Both are plain text. */
void rafter_dialogs_show_error(GtkWindow *parent, const char *heading, const char *message);

void rafter_dialogs_show_about(GtkWindow *parent);
