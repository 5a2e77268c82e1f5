/* Shows the progress of long work: to a person on standard error, and to a program as JSON lines. */
#pragma once

#include "model/progress.h"

typedef struct RafterProgressDisplay RafterProgressDisplay;

/* Whether the value of --progress-fd is -1 or a descriptor that is open for writing. */
gboolean rafter_progress_display_check_fd(int progress_fd, GError **error);

/* `progress_fd` gets the JSON lines, or is -1. It stays the caller's, and unless it is a standard stream, programs
 * that are started later do not inherit it. A reader that goes away is no failure. */
RafterProgressDisplay *rafter_progress_display_new(int progress_fd);

/* A RafterProgressFunc. Draws a bar if standard error is a terminal and the fraction is known. Otherwise it prints
 * one line for each new phase and leaves no bar standing, so another program may write to the terminal. */
void rafter_progress_display_update(const RafterProgress *progress, gpointer display);

/* Removes the bar; call it before printing. */
void rafter_progress_display_clear(RafterProgressDisplay *display);

/* Also removes the bar. */
void rafter_progress_display_free(RafterProgressDisplay *display);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterProgressDisplay, rafter_progress_display_free)
