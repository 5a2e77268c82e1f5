/* Measures a machine's roofs. */
#pragma once

#include "model/progress.h"
#include "probe/plan.h"

#include <gio/gio.h>

/* How long a probe goes on. Starting and ending take the rest of 3 and 15 seconds. */
#define RAFTER_PROBE_QUICK_SECONDS 2.7
#define RAFTER_PROBE_FULL_SECONDS 12.0

/* Changes when the roofs of an earlier version should no longer be taken from a cache. */
#define RAFTER_PROBE_METHOD 1

/* The host with its roofs for one thread and for `threads`, which is at most rafter_host_threads(). It takes
 * `seconds`, or longer if a few trials of every kernel need more. `progress` may be NULL. The calling thread keeps its
 * affinity, and no thread is left running. */
RafterMachine *rafter_probe(const RafterHost *host, guint threads, double seconds, GCancellable *cancellable,
                            RafterProgressFunc progress, gpointer progress_data, GError **error);

/* The same for any plan that was made for this host. */
RafterMachine *rafter_probe_plan(const RafterHost *host, const RafterPlan *plan, double seconds,
                                 GCancellable *cancellable, RafterProgressFunc progress, gpointer progress_data,
                                 GError **error);
