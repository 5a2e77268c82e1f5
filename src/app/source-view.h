/* A loop's source lines, numbered, with its own line marked. */
#pragma once

#include "app/source-file.h"

#include <gtk/gtk.h>

/* The view must be used for nothing else. Without an excerpt, it is emptied. */
void rafter_source_view_show(GtkTextView *view, const RafterExcerpt *excerpt, guint line);
