/* A window's snapshots as the Compare menu sees them. A snapshot is known by its profile, which outlasts its copies. */
#pragma once

#include "app/view-state.h"

/* Its place among the RafterSnapshots, or -1. */
int rafter_versions_find(const GPtrArray *snapshots, const RafterProfile *profile);

/* NULL if it is hidden, or has not been compared yet. */
const RafterVersion *rafter_versions_find_compared(const RafterStudy *study, const RafterProfile *profile);

/* Reads the files on a worker thread. Each that has rows is a version, the oldest first; but files that complete each
 * other, such as loops and their roofs, make one. The result owns its RafterSnapshots. */
void rafter_versions_load_async(GFile *const *files, guint count, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
GPtrArray *rafter_versions_load_finish(GAsyncResult *result, GError **error);
