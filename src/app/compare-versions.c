#include "app/compare-versions.h"

#include "import/import.h"
#include "model/error.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

int rafter_versions_find(const GPtrArray *snapshots, const RafterProfile *profile)
{
    for (guint i = 0; i < snapshots->len; i++) {
        if (((const RafterSnapshot *)snapshots->pdata[i])->profile == profile)
            return (int)i;
    }
    return -1;
}

const RafterVersion *rafter_versions_find_compared(const RafterStudy *study, const RafterProfile *profile)
{
    for (guint i = 0; i < study->versions->len; i++) {
        const RafterVersion *version = &g_array_index(study->versions, RafterVersion, i);
        if (version->snapshot->profile == profile)
            return version;
    }
    return NULL;
}

static gboolean add_version(GPtrArray *snapshots, const char *const *paths, const char *named_path,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(RafterProfile) profile = rafter_import(paths, NULL, cancellable, error);
    if (!profile)
        return FALSE;

    g_clear_pointer(&profile->snapshots, g_ptr_array_unref);
    g_autofree char *name = g_filename_display_basename(named_path);
    RafterSnapshot *snapshot = rafter_snapshot_new(name, profile);
    snapshot->shows_roofs = !rafter_profile_has_program(profile);
    g_ptr_array_add(snapshots, snapshot);
    return TRUE;
}

static gint64 time_of(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? status.st_mtime : 0;
}

static int compare_ages(gconstpointer first, gconstpointer second, gpointer data)
{
    const char *first_path = *(char *const *)first, *second_path = *(char *const *)second;
    gint64 first_time = time_of(first_path), second_time = time_of(second_path);
    return first_time != second_time ? (first_time > second_time) - (first_time < second_time)
                                     : strcmp(first_path, second_path);
}

static GPtrArray *load(GStrv paths, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) apart = rafter_snapshots_copy(NULL);
    g_autoptr(GError) failure = NULL;
    const char *program_path = NULL;
    guint count = g_strv_length(paths), n_programs = 0;

    g_qsort_with_data(paths, (int)count, sizeof(char *), compare_ages, NULL);
    for (guint i = 0; i < count; i++) {
        if (add_version(apart, (const char *[]){paths[i], NULL}, paths[i], cancellable, failure ? NULL : &failure) &&
            rafter_profile_has_program(((RafterSnapshot *)apart->pdata[apart->len - 1])->profile)) {
            program_path = paths[i];
            n_programs++;
        }
    }

    g_autoptr(GPtrArray) together = rafter_snapshots_copy(NULL);
    if (count > 1 && (n_programs == 1 || (n_programs == 0 && failure)) &&
        add_version(together, (const char *const *)paths, program_path ? program_path : paths[0], cancellable, NULL))
        return g_steal_pointer(&together);
    if (!failure)
        return g_steal_pointer(&apart);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static void load_in_thread(GTask *task, gpointer source, gpointer paths, GCancellable *cancellable)
{
    GError *error = NULL;
    GPtrArray *snapshots = load(paths, cancellable, &error);
    if (snapshots)
        g_task_return_pointer(task, snapshots, (GDestroyNotify)g_ptr_array_unref);
    else
        g_task_return_error(task, error);
}

void rafter_versions_load_async(GFile *const *files, guint count, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
    GStrv paths = g_new0(char *, count + 1);
    g_task_set_task_data(task, paths, (GDestroyNotify)g_strfreev);
    for (guint i = 0; i < count; i++) {
        paths[i] = g_file_get_path(files[i]);
        if (!paths[i]) {
            g_autofree char *name = g_file_get_parse_name(files[i]);
            g_task_return_new_error(task, RAFTER_ERROR, RAFTER_ERROR_FAILED,
                                    _("“%s” is not on this computer. Copy it here, and open the copy."), name);
            return;
        }
    }
    g_task_run_in_thread(task, load_in_thread);
}

GPtrArray *rafter_versions_load_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
