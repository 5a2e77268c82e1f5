/* The end of what a child process wrote: any bytes, of which only the last are kept. */
#pragma once

#include <glib.h>

void rafter_output_log_append(GString *log, const char *bytes, gsize length);

/* The last lines as a terminal would show them, in printable UTF-8, without those of `rafter` itself. */
char *rafter_output_log_get_text(const GString *log);

/* The last thing that `rafter` said, printable; or NULL. */
char *rafter_output_log_get_last_message(const GString *log);
