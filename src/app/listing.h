/* The rows that the table lists: filtered, searched and sorted. Any thread may make one. */
#pragma once

#include "app/columns.h"

#include <gio/gio.h>

/* Figures sort largest first, and words from A to Z. Rows that lack the column stay last either way, and equal rows
 * keep their ranks. */
typedef struct {
    RafterColumnId column;
    gboolean reversed;
} RafterOrder;

typedef struct {
    RafterRowContext *context;
    RafterColumnOffer offer;
    GPtrArray *rows;    /* RafterVerdict */
    guint n_unfiltered; /* The rows that the filters let through, whatever the search. */
} RafterListing;

/* Lists the rows that have each word of `search`, in either case, in a name, their file or their module. If it is
 * cancelled, the listing is incomplete. */
RafterListing *rafter_listing_new(RafterRowContext *context, const char *search, RafterOrder order,
                                  GCancellable *cancellable);
void rafter_listing_free(RafterListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterListing, rafter_listing_free)
