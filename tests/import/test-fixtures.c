/* What must hold for every format: however a fixture is saved, it reads the same. */
#include "import/checks.h"
#include "import/contents.h"
#include "import/format.h"
#include "model/file.h"

/* The profile as it would be saved, or the error. */
static char *describe(GBytes *taken)
{
    g_autoptr(GBytes) bytes = taken;
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterProfile) profile = rafter_import_bytes(bytes, "file", NULL, &error);
    if (profile == NULL)
        return g_strdup("refused");

    g_autoptr(GBytes) saved = rafter_profile_serialize(profile);
    return g_strndup(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved));
}

static GString *read_text(const char *path)
{
    GString *text = rafter_contents_read(path, path, NULL, NULL);

    g_assert_nonnull(text);
    g_assert_true(rafter_contents_unpack(&text, path, NULL, NULL));
    rafter_contents_normalise(&text);
    return text;
}

static GBytes *with_change(const GString *text, const char *before, const char *line_end, const char *after)
{
    GString *changed = g_string_new(text->str);

    g_string_replace(changed, "\n", line_end, 0);
    return g_string_free_to_bytes(g_string_append(g_string_prepend(changed, before), after));
}

static GBytes *as_utf16(const GString *text)
{
    g_autofree char *marked = g_strconcat("\uFEFF", text->str, NULL);
    glong length = 0;
    gunichar2 *wide = g_utf8_to_utf16(marked, -1, NULL, &length, NULL);

    return g_bytes_new_take(wide, length * sizeof *wide);
}

static void test_saved_otherwise(gconstpointer path)
{
    g_autoptr(GError) error = NULL;
    rafter_profile_free(rafter_import(TEST_FILES(path), NULL, NULL, &error));
    g_assert_no_error(error);

    g_autoptr(GString) text = read_text(path);
    g_autoptr(GBytes) plain = with_change(text, "", "\n", "");
    g_autofree char *expected = describe(g_bytes_ref(plain));
    GBytes *variants[] = {
        with_change(text, "\uFEFF", "\r\n", ""),
        with_change(text, "\n\n", "\n", "\n\n"),
        as_utf16(text),
        test_gzip(plain),
    };

    for (gsize i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autofree char *found = describe(variants[i]);

        g_test_message("Variant %zu", i);
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_cut_inside_a_line(void)
{
    g_autofree char *path = test_fixture_path("ncu/h200-metrics-before.csv");
    g_autoptr(GString) text = read_text(path);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);

    for (int i = 0; i < 100; i++) {
        gsize length = g_rand_int_range(random, 1, (gint32)text->len);
        if (text->str[length - 1] == '\n')
            continue;

        g_autofree char *found = describe(g_bytes_new(text->str, length));
        g_assert_true(g_str_equal(found, "refused") || strstr(found, "last-line-unended") != NULL);
    }
}

static void test_every_format_has_one(void)
{
    g_autoptr(GPtrArray) paths = test_list_fixtures();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GString) text = read_text(g_ptr_array_index(paths, i));

        g_hash_table_add(seen, (gpointer)rafter_format_recognise((RafterSlice){text->str, text->len}));
    }
    for (const RafterFormat *const *format = rafter_formats; *format != NULL; format++) {
        if (!g_hash_table_contains(seen, *format))
            g_test_fail_printf("No fixture is of the format “%s”", (*format)->name);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);

    g_autofree char *folder = test_fixture_path("");
    g_autoptr(GPtrArray) paths = test_list_fixtures();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = g_ptr_array_index(paths, i);
        g_autofree char *name = g_build_filename("/fixtures/saved-otherwise", path + strlen(folder), NULL);

        g_test_add_data_func(name, path, test_saved_otherwise);
    }
    g_test_add_func("/fixtures/cut-inside-a-line", test_cut_inside_a_line);
    g_test_add_func("/fixtures/every-format-has-one", test_every_format_has_one);
    return g_test_run();
}
