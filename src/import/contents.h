/* From a file as it lies on the disk to the text that formats read. Errors call the file `name`. */
#pragma once

#include <gio/gio.h>

/* All of a file or a pipe. It stops early in what is plainly not text. */
GString *rafter_contents_read(const char *path, const char *name, GCancellable *cancellable, GError **error);

/* Unpacks gzip, turns UTF-16 and UTF-32 into UTF-8, and drops the byte order mark. Refuses binary files, and says how
 * to get text from those it knows. */
gboolean rafter_contents_unpack(GString **text, const char *name, GCancellable *cancellable, GError **error);

/* Makes unpacked text valid UTF-8, from Windows-1252 if need be, with \n for every line end and without a terminal's
 * colours. */
void rafter_contents_normalise(GString **text);
