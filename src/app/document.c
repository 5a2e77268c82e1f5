#include "app/document.h"

#include "import/import.h"
#include "model/error.h"

#include <glib/gi18n-lib.h>

struct _RafterDocument {
    GObject parent_instance;
    GPtrArray *files;
    RafterSettings *settings;
    RafterStudy *study;
};

G_DEFINE_FINAL_TYPE(RafterDocument, rafter_document, G_TYPE_OBJECT)
G_DEFINE_QUARK(rafter_document_apart_error, rafter_document_apart_error)

static void rafter_document_finalize(GObject *object)
{
    RafterDocument *self = RAFTER_DOCUMENT(object);
    g_clear_pointer(&self->study, rafter_study_unref);
    g_clear_pointer(&self->settings, rafter_settings_free);
    g_clear_pointer(&self->files, g_ptr_array_unref);
    G_OBJECT_CLASS(rafter_document_parent_class)->finalize(object);
}

static void rafter_document_class_init(RafterDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rafter_document_finalize;
}

static void rafter_document_init(RafterDocument *self)
{
}

static gboolean is_own_file(GFile *file, GCancellable *cancellable)
{
    char start[64] = "";
    if (g_str_has_suffix(g_file_peek_path(file), ".rafter"))
        return TRUE;
    if (!g_file_test(g_file_peek_path(file), G_FILE_TEST_IS_REGULAR))
        return FALSE;
    g_autoptr(GFileInputStream) stream = g_file_read(file, cancellable, NULL);
    return stream && g_input_stream_read(G_INPUT_STREAM(stream), start, sizeof start - 1, cancellable, NULL) > 0 &&
           strstr(start, "\"rafter\"") != NULL;
}

static RafterProfile *import_files(const GPtrArray *files, GCancellable *cancellable, GError **error)
{
    g_autofree const char **paths = g_new0(const char *, files->len + 1);
    guint n_own = 0;
    for (guint i = 0; i < files->len; i++) {
        paths[i] = g_file_peek_path(files->pdata[i]);
        if (!paths[i]) {
            g_autofree char *name = g_file_get_parse_name(files->pdata[i]);
            g_set_error(error, RAFTER_ERROR, RAFTER_ERROR_FAILED,
                        _("“%s” is not on this computer. Copy it here, and open the copy."), name);
            return NULL;
        }
        n_own += is_own_file(files->pdata[i], cancellable);
    }

    g_autoptr(GError) failure = NULL;
    RafterProfile *profile = rafter_import(paths, NULL, cancellable, &failure);
    if (!profile && n_own > 1)
        g_set_error_literal(error, RAFTER_DOCUMENT_APART_ERROR, 0, failure->message);
    else if (!profile)
        g_propagate_error(error, g_steal_pointer(&failure));
    return profile;
}

static void load_in_thread(GTask *task, gpointer source, gpointer files, GCancellable *cancellable)
{
    GError *error = NULL;
    g_autoptr(RafterProfile) profile = import_files(files, cancellable, &error);
    if (!profile) {
        g_task_return_error(task, error);
        return;
    }

    RafterDocument *self = g_object_new(RAFTER_TYPE_DOCUMENT, NULL);
    self->files = g_ptr_array_ref(files);
    g_autoptr(GPtrArray) snapshots = g_steal_pointer(&profile->snapshots);
    self->settings = profile->settings ? g_steal_pointer(&profile->settings) : rafter_settings_new();
    self->study = rafter_study_new(profile, self->settings, snapshots);
    g_task_return_pointer(task, self, g_object_unref);
}

void rafter_document_load_async(GPtrArray *files, GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
    g_task_set_task_data(task, g_ptr_array_ref(files), (GDestroyNotify)g_ptr_array_unref);
    g_task_run_in_thread(task, load_in_thread);
}

RafterDocument *rafter_document_load_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

const GPtrArray *rafter_document_get_files(RafterDocument *self)
{
    return self->files;
}

const RafterProfile *rafter_document_get_profile(RafterDocument *self)
{
    return self->study->profile;
}

const RafterSettings *rafter_document_get_settings(RafterDocument *self)
{
    return self->settings;
}

RafterStudy *rafter_document_get_study(RafterDocument *self)
{
    return self->study;
}
