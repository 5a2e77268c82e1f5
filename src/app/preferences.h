/* What is remembered from one start to the next: the dots and the guidance, and each machine's roofs. They are files
 * of settings in $XDG_CONFIG_HOME/rafter. */
#pragma once

#include "app/view-state.h"

/* What a profile without settings of its own starts with; never NULL. Any thread may call it. */
RafterSettings *rafter_preferences_recall_settings(const RafterProfile *profile);

/* Remembers what the user changes from now on. It is written a moment later on a worker thread, and at the latest when
 * the state or the application ends. */
void rafter_preferences_watch(RafterViewState *state);

/* Writes what is waiting, and returns when that is done. */
void rafter_preferences_flush(void);
