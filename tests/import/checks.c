#include "import/checks.h"

#include "model/analysis.h"
#include "model/file.h"

char *test_fixture_path(const char *name)
{
    return g_test_build_filename(G_TEST_DIST, "import", "fixtures", name, NULL);
}

char *test_sample_path(const char *name)
{
    g_autofree char *samples = g_test_build_filename(G_TEST_DIST, "..", "..", "shared", "samples", NULL);

    if (g_file_test(samples, G_FILE_TEST_IS_DIR))
        return g_build_filename(samples, name, NULL);
    g_test_skip("The samples of other tools are not in ../shared/samples");
    return NULL;
}

static RafterProfile *check_result(RafterProfile *profile, const GError *import_error)
{
    g_assert_no_error(import_error);

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) saved = rafter_profile_serialize(profile);
    g_autoptr(RafterProfile) loaded = rafter_import_bytes(saved, "saved.rafter", NULL, &error);
    g_assert_no_error(error);

    g_autoptr(GBytes) saved_again = rafter_profile_serialize(loaded);
    g_assert_true(g_bytes_equal(saved, saved_again));
    rafter_analysis_free(rafter_analysis_new(profile, RAFTER_BY_LOOP));
    return profile;
}

static RafterProfile *import_files(const char *const *names, char *(*find)(const char *),
                                   const RafterImportOptions *options)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GError) error = NULL;

    for (; *names != NULL; names++) {
        char *path = find(*names);

        if (path == NULL)
            return NULL;
        g_ptr_array_add(paths, path);
    }

    RafterProfile *profile = rafter_import((const char *const *)paths->pdata, options, NULL, &error);
    return check_result(profile, error);
}

RafterProfile *test_import_samples(const char *const *names, const RafterImportOptions *options)
{
    return import_files(names, test_sample_path, options);
}

RafterProfile *test_import_fixtures(const char *const *names, const RafterImportOptions *options)
{
    return import_files(names, test_fixture_path, options);
}

RafterProfile *test_import_text(const char *text, const RafterImportOptions *options)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;
    RafterProfile *profile = rafter_import_bytes(bytes, "text", options, &error);

    return check_result(profile, error);
}

char *test_import_refusal(const char *text, const RafterImportOptions *options)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterProfile) profile = rafter_import_bytes(bytes, "text", options, &error);

    if (profile != NULL || error == NULL)
        g_error("This was not refused:\n%s", text);
    return g_strdup(error->message);
}

const RafterLoop *test_row(const RafterProfile *profile, const char *name)
{
    const RafterLoop *found = NULL;

    for (guint i = 0; i < profile->loops->len; i++) {
        const RafterLoop *row = g_ptr_array_index(profile->loops, i);

        if (g_str_equal(row->name, name))
            return row;
        if (found == NULL && strstr(row->name, name) != NULL)
            found = row;
    }
    if (found == NULL)
        g_error("No row is called “%s”", name);
    return found;
}

const RafterRoof *test_find_roof(const RafterProfile *profile, const char *name, guint threads)
{
    for (guint i = 0; i < profile->machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(profile->machine->roofs, i);

        if (g_str_equal(roof->name, name) && roof->threads == threads)
            return roof;
    }
    return NULL;
}

const RafterRoof *test_roof(const RafterProfile *profile, const char *name, guint threads)
{
    const RafterRoof *roof = test_find_roof(profile, name, threads);

    if (roof == NULL)
        g_error("There is no roof “%s” for %u threads", name, threads);
    return roof;
}

double test_operations(const RafterLoop *row, RafterPrecision precision, gboolean matrix)
{
    return rafter_loop_get_operations(row, precision, matrix).value;
}

const RafterWarning *test_find_warning(const RafterProfile *profile, const char *code)
{
    const RafterWarning *warning = rafter_warnings_find(profile->warnings, code);

    return warning != NULL ? warning : rafter_warnings_find(profile->machine->warnings, code);
}

void test_check_close(const char *place, const char *what, RafterFigure figure, double expected, double tolerance)
{
    if (!rafter_figure_is_known(figure))
        g_error("%s: %s is unknown, not %.12g", place, what, expected);
    if (!(fabs(figure.value - expected) <= (tolerance + 1e-14) * fabs(expected)))
        g_error("%s: %s is %.15g, not %.15g", place, what, figure.value, expected);
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *test_list_fixtures(void)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(paths, test_fixture_path(""));
    for (guint i = 0; i < paths->len; i++) {
        const char *path = g_ptr_array_index(paths, i);
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

        if (folder == NULL)
            g_ptr_array_add(files, g_strdup(path));
        for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    }
    g_ptr_array_sort(files, compare_paths);
    return files;
}

GBytes *test_read_bytes(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    gsize length = 0;

    g_file_get_contents(path, &contents, &length, &error);
    g_assert_no_error(error);
    return g_bytes_new_take(contents, length);
}

GBytes *test_gzip(GBytes *bytes)
{
    g_autoptr(GConverter) converter = G_CONVERTER(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1));
    gsize room = 2 * g_bytes_get_size(bytes) + 100, taken = 0, made = 0;
    char *packed = g_malloc(room);

    g_assert_cmpint(g_converter_convert(converter, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), packed, room,
                                        G_CONVERTER_INPUT_AT_END, &taken, &made, NULL),
                    ==, G_CONVERTER_FINISHED);
    return g_bytes_new_take(packed, made);
}
