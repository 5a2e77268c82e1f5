/* A profile as it was opened or recorded, with its first study. It never changes. */
#pragma once

#include "model/study.h"

#include <gio/gio.h>

#define RAFTER_TYPE_DOCUMENT (rafter_document_get_type())
G_DECLARE_FINAL_TYPE(RafterDocument, rafter_document, RAFTER, DOCUMENT, GObject)

/* The error for several of Rafter's own files that do not make one profile. */
#define RAFTER_DOCUMENT_APART_ERROR (rafter_document_apart_error_quark())
GQuark rafter_document_apart_error_quark(void);

/* Reads, combines and analyses the files or folders (GFile, at least one) on a worker thread. */
void rafter_document_load_async(GPtrArray *files, GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data);
RafterDocument *rafter_document_load_finish(GAsyncResult *result, GError **error);

/* The document owns what these return. */
const GPtrArray *rafter_document_get_files(RafterDocument *self); /* Empty if no file holds it. */
const RafterProfile *rafter_document_get_profile(RafterDocument *self);
const RafterSettings *rafter_document_get_settings(RafterDocument *self);
RafterStudy *rafter_document_get_study(RafterDocument *self);
