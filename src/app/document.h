/* An open file: its profile and the analyses of it. It never changes. */
#pragma once

#include "model/analysis.h"

#include <gio/gio.h>

#define RAFTER_TYPE_DOCUMENT (rafter_document_get_type())
G_DECLARE_FINAL_TYPE(RafterDocument, rafter_document, RAFTER, DOCUMENT, GObject)

/* Reads and analyses the file on a worker thread. */
void rafter_document_load_async(GFile *file, GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data);
RafterDocument *rafter_document_load_finish(GAsyncResult *result, GError **error);

/* The document owns what these return. */
GFile *rafter_document_get_file(RafterDocument *self);
const RafterProfile *rafter_document_get_profile(RafterDocument *self);
const RafterAnalysis *rafter_document_get_analysis(RafterDocument *self, RafterGrouping grouping);
