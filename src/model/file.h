/* The .rafter format, which data/rafter.schema.json and docs/file-format.md describe. */
#pragma once

#include "model/profile.h"

#include <gio/gio.h>

#define RAFTER_FILE_VERSION 1

/* Errors name the file, the place and the remedy. */
RafterProfile *rafter_profile_load(const char *path, GCancellable *cancellable, GError **error);

/* Replaces the file atomically: after a failure the previous one is whole. */
gboolean rafter_profile_save(const RafterProfile *profile, const char *path, GError **error);
