#include "app/document.h"

#include "model/error.h"
#include "model/file.h"

#include <glib/gi18n-lib.h>

struct _RafterDocument {
    GObject parent_instance;
    GFile *file;
    RafterProfile *profile;
    RafterAnalysis *by_loop, *by_function;
};

G_DEFINE_FINAL_TYPE(RafterDocument, rafter_document, G_TYPE_OBJECT)

static void rafter_document_finalize(GObject *object)
{
    RafterDocument *self = RAFTER_DOCUMENT(object);
    g_clear_pointer(&self->by_loop, rafter_analysis_free);
    g_clear_pointer(&self->by_function, rafter_analysis_free);
    g_clear_pointer(&self->profile, rafter_profile_free);
    g_clear_object(&self->file);
    G_OBJECT_CLASS(rafter_document_parent_class)->finalize(object);
}

static void rafter_document_class_init(RafterDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rafter_document_finalize;
}

static void rafter_document_init(RafterDocument *self)
{
}

static void load_in_thread(GTask *task, gpointer source, gpointer file, GCancellable *cancellable)
{
    g_autofree char *path = g_file_get_path(file);
    if (!path) {
        g_autofree char *name = g_file_get_parse_name(file);
        g_task_return_new_error(task, RAFTER_ERROR, RAFTER_ERROR_FAILED,
                                _("“%s” is not on this computer. Copy it here, and open the copy."), name);
        return;
    }

    GError *error = NULL;
    RafterProfile *profile = rafter_profile_load(path, cancellable, &error);
    if (!profile) {
        g_task_return_error(task, error);
        return;
    }

    RafterDocument *self = g_object_new(RAFTER_TYPE_DOCUMENT, NULL);
    self->file = g_object_ref(file);
    self->profile = profile;
    self->by_loop = rafter_analysis_new(profile, RAFTER_BY_LOOP);
    self->by_function = rafter_analysis_new(profile, RAFTER_BY_FUNCTION);
    g_task_return_pointer(task, self, g_object_unref);
}

void rafter_document_load_async(GFile *file, GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
    g_task_set_task_data(task, g_object_ref(file), g_object_unref);
    g_task_run_in_thread(task, load_in_thread);
}

RafterDocument *rafter_document_load_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

GFile *rafter_document_get_file(RafterDocument *self)
{
    return self->file;
}

const RafterProfile *rafter_document_get_profile(RafterDocument *self)
{
    return self->profile;
}

const RafterAnalysis *rafter_document_get_analysis(RafterDocument *self, RafterGrouping grouping)
{
    return grouping == RAFTER_BY_FUNCTION ? self->by_function : self->by_loop;
}
