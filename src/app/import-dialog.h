/* Asks for what other tools' files do not say. Its answers are the options of `rafter import`. */
#pragma once

#include "model/profile.h"

#include <gtk/gtk.h>

/* Whether a message, in any language, names an option that the dialog can supply. */
gboolean rafter_import_dialog_can_answer(const char *message);

/* The profile's warnings that name such an option, a line each; or NULL. */
char *rafter_import_dialog_find_wants(const RafterProfile *profile);

typedef void (*RafterImportOptionsFunc)(GtkWidget *owner, char *const *options, gpointer data);

/* Offers the options that `reason` names and those of `options`; or all, if `reason` is NULL. The rest is as in
 * dialogs.h. */
void rafter_import_dialog_show(GtkWidget *owner, const char *reason, char *const *options,
                               RafterImportOptionsFunc answered, gpointer data, GDestroyNotify free_data);
