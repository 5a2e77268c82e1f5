/* The .rafter format, which data/rafter.schema.json and docs/file-format.md describe. */
#pragma once

#include "model/json-writer.h"
#include "model/profile.h"

#include <gio/gio.h>

#define RAFTER_FILE_VERSION 1

/* Errors name the file, the place and the remedy. Every string of the result is valid UTF-8. */
RafterProfile *rafter_profile_load(const char *path, GCancellable *cancellable, GError **error);

/* Replaces the file atomically: after a failure the previous one is whole. */
gboolean rafter_profile_save(const RafterProfile *profile, const char *path, GError **error);

/* The same two, in memory. `text` is UTF-8 with a 0 at text[length], and errors call it `name`. */
RafterProfile *rafter_profile_parse(const char *text, gsize length, const char *name, GCancellable *cancellable,
                                    GError **error);
GBytes *rafter_profile_serialize(const RafterProfile *profile);

/* A JSON file as UTF-8, without a byte order mark. Of a large file that is not JSON, only the start. */
GString *rafter_file_read_text(const char *path, GCancellable *cancellable, GError **error);

/* Writes a machine as a file has it, as a member of another document. */
void rafter_machine_write_json(const RafterMachine *machine, RafterJsonWriter *writer, const char *name);
