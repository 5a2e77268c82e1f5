/* Copies the program's code into the cache, with a counter in each block.
 *
 * A conditional branch always falls through into a block that nothing else leads to, so the counts of the edges are
 * exact too. The stack holds the program's own return addresses. */
#pragma once

#include "record/x86-64/cache.h"

/* Translates from `address`, which lies in the mapping, and sets *block to its entry. FALSE if there is no room. */
gboolean rafter_translate(RafterCache *cache, RafterThread *thread, RafterMapping mapping, guint64 address,
                          guint32 *block);
