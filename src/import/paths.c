#include "import/paths.h"

#include "model/error.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

/* workloads/NAME/GPU/pmc_perf.csv lies two below the folder that a user may name, or three below the project's. */
#define MOST_FOLDER_DEPTH 3
#define MOST_FOLDER_ENTRIES 20000

static void path_clear(gpointer data)
{
    g_free(((RafterPath *)data)->path);
}

static gboolean is_same_file(const char *first, const char *second)
{
    struct stat first_status, second_status;

    return stat(first, &first_status) == 0 && stat(second, &second_status) == 0 &&
           first_status.st_dev == second_status.st_dev && first_status.st_ino == second_status.st_ino;
}

static void add_path(GArray *paths, const char *path, const RafterFormat *only_if)
{
    for (guint i = 0; i < paths->len; i++) {
        if (is_same_file(g_array_index(paths, RafterPath, i).path, path))
            return;
    }

    RafterPath added = {g_strdup(path), only_if};
    g_array_append_val(paths, added);
}

/* What stands before `file_name` in the path, if the file is so named: "run/" or "run/a100.". Else NULL. */
static char *find_stem(const char *path, const char *file_name)
{
    RafterSlice stem = rafter_slice_of(path);

    rafter_slice_take_end(&stem, ".gz");
    if (strchr(file_name, '*') != NULL) {
        const char *slash = strrchr(path, G_DIR_SEPARATOR), *start = slash != NULL ? slash + 1 : path;
        g_autofree char *base = rafter_slice_dup(rafter_slice_from(stem, start));

        return g_pattern_match_simple(file_name, base) ? rafter_slice_dup(rafter_slice_until(stem, start)) : NULL;
    }
    if (!rafter_slice_take_end(&stem, file_name) || (stem.length > 0 && g_ascii_isalnum(stem.data[stem.length - 1])))
        return NULL;
    return rafter_slice_dup(stem);
}

/* The same for any of a format's names. */
static char *find_format_stem(const char *path, const RafterFormat *format)
{
    char *stem = NULL;

    for (const char *const *name = format->file_names; name != NULL && *name != NULL && stem == NULL; name++)
        stem = find_stem(path, *name);
    return stem;
}

static char *find_any_stem(const char *path)
{
    char *stem = NULL;

    for (const RafterFormat *const *format = rafter_formats; *format != NULL && stem == NULL; format++)
        stem = find_format_stem(path, *format);
    return stem;
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* Adds the folder's known files to `found`, and its folders to `below`. */
static void list_folder(const char *folder, GPtrArray *found, GPtrArray *below, guint *entries)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;

    while (listing != NULL && (name = g_dir_read_name(listing)) != NULL && ++*entries <= MOST_FOLDER_ENTRIES) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *stem = find_any_stem(path);

        if (name[0] == '.')
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(below, g_steal_pointer(&path));
        else if (stem != NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(found, g_steal_pointer(&path));
    }
}

/* The known files at the least depth that has any, sorted. */
static GPtrArray *search_folder(const char *folder)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    guint entries = 0, next = 0;

    g_ptr_array_add(folders, g_strdup(folder));
    for (int depth = 0; depth <= MOST_FOLDER_DEPTH && found->len == 0; depth++) {
        for (guint end = folders->len; next < end; next++)
            list_folder(g_ptr_array_index(folders, next), found, folders, &entries);
    }
    g_ptr_array_sort(found, compare_paths);
    return found;
}

static gboolean add_folder(GArray *paths, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) found = search_folder(folder);
    g_autofree char *name = g_filename_display_name(folder);
    if (found->len == 0) {
        g_set_error(error, RAFTER_ERROR, RAFTER_ERROR_FOREIGN_FILE,
                    _("“%s” is a folder, and holds no results of rocprof-compute or Intel Advisor. Name a file in it."),
                    name);
        return FALSE;
    }

    g_autofree char *first_stem = find_any_stem(g_ptr_array_index(found, 0));
    for (guint i = 0; i < found->len; i++) {
        g_autofree char *stem = find_any_stem(g_ptr_array_index(found, i));

        if (g_strcmp0(stem, first_stem) != 0) {
            g_autofree char *first = g_filename_display_name(g_ptr_array_index(found, 0));
            g_autofree char *second = g_filename_display_name(g_ptr_array_index(found, i));

            g_set_error(error, RAFTER_ERROR, RAFTER_ERROR_FAILED,
                        _("The folder “%s” holds several results, such as “%s” and “%s”. Name one of them."), name,
                        first, second);
            return FALSE;
        }
        add_path(paths, g_ptr_array_index(found, i), NULL);
    }
    return TRUE;
}

static gboolean any_is_named(const GArray *paths, guint count, const char *file_name)
{
    for (guint i = 0; i < count; i++) {
        g_autofree char *stem = find_stem(g_array_index(paths, RafterPath, i).path, file_name);

        if (stem != NULL)
            return TRUE;
    }
    return FALSE;
}

/* Adds the files that match `pattern`, if `stem` is a folder. */
static void add_matches(GArray *paths, const char *stem, const char *pattern, const RafterFormat *format)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) below = g_ptr_array_new_with_free_func(g_free);
    guint entries = 0;

    list_folder(*stem != 0 ? stem : ".", found, below, &entries);
    g_ptr_array_sort(found, compare_paths);
    for (guint i = 0; i < found->len; i++) {
        g_autofree char *match = find_stem(g_ptr_array_index(found, i), pattern);

        if (match != NULL)
            add_path(paths, g_ptr_array_index(found, i), format);
    }
}

/* A file that the user named takes the place of its namesake beside the others. */
static void add_siblings(GArray *paths, guint n_named, const RafterFormat *format)
{
    for (guint i = 0; i < n_named; i++) {
        g_autofree char *stem = find_format_stem(g_array_index(paths, RafterPath, i).path, format);

        for (const char *const *name = format->file_names; stem != NULL && *name != NULL; name++) {
            g_autofree char *plain = g_strconcat(stem, *name, NULL);
            g_autofree char *packed = g_strconcat(plain, ".gz", NULL);
            const char *sibling = g_file_test(plain, G_FILE_TEST_IS_REGULAR) ? plain : packed;

            if (strchr(*name, '*') != NULL)
                add_matches(paths, stem, *name, format);
            else if (g_file_test(sibling, G_FILE_TEST_IS_REGULAR) && !any_is_named(paths, n_named, *name))
                add_path(paths, sibling, format);
        }
    }
}

GArray *rafter_paths_expand(const char *const *paths, GError **error)
{
    g_autoptr(GArray) expanded = g_array_new(FALSE, FALSE, sizeof(RafterPath));

    g_array_set_clear_func(expanded, path_clear);
    for (; *paths != NULL; paths++) {
        if (!g_file_test(*paths, G_FILE_TEST_IS_DIR))
            add_path(expanded, *paths, NULL);
        else if (!add_folder(expanded, *paths, error))
            return NULL;
    }

    guint n_named = expanded->len;
    for (const RafterFormat *const *format = rafter_formats; *format != NULL; format++) {
        if ((*format)->reads_siblings)
            add_siblings(expanded, n_named, *format);
    }
    return g_steal_pointer(&expanded);
}
