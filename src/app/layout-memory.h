/* The layout, dividers and columns that the user chose, kept between starts in $XDG_CONFIG_HOME/rafter/layout.ini. */
#pragma once

#include <gio/gio.h>

#define RAFTER_TYPE_LAYOUT_MEMORY (rafter_layout_memory_get_type())
G_DECLARE_FINAL_TYPE(RafterLayoutMemory, rafter_layout_memory, RAFTER, LAYOUT_MEMORY, GObject)

/* A new reference to the one that all windows share. It is written soon after a change, and when the last goes. */
RafterLayoutMemory *rafter_layout_memory_obtain(void);

/* Empty if the file is missing or damaged. */
GKeyFile *rafter_layout_memory_read(RafterLayoutMemory *self);
GKeyFile *rafter_layout_memory_change(RafterLayoutMemory *self);
