/* Files that are packed, binary, too large or not there. */
#include "import/checks.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define TABLE "name,FLOP\ncaf\xC3\xA9,5\n"
#define BYTES(literal) g_bytes_new_static(literal, sizeof(literal) - 1)

/* Takes the bytes. */
static void assert_refused(GBytes *taken, const char *reason)
{
    g_autoptr(GBytes) bytes = taken;
    g_autoptr(GError) error = NULL;

    g_assert_null(rafter_import_bytes(bytes, "it's", NULL, &error));
    test_assert_contains(error->message, "“it's”");
    test_assert_contains(error->message, reason);
}

static void assert_reads(GBytes *taken)
{
    g_autoptr(GBytes) bytes = taken;
    g_autoptr(GError) error = NULL;
    g_autoptr(RafterProfile) profile = rafter_import_bytes(bytes, "file", NULL, &error);

    g_assert_no_error(error);
    g_assert_cmpuint(profile->loops->len, ==, 1);
    test_assert_figure(test_row(profile, "caf\xC3\xA9")->counts.flops, 5, 0);
}

static void test_encodings(void)
{
    assert_reads(BYTES("name,FLOP\rcaf\xC3\xA9,5\r"));
    assert_reads(BYTES("name,FLOP\r\r\ncaf\xC3\xA9,5\r\r\n"));
    assert_reads(BYTES("\033[1mname,FLOP\033[0m\ncaf\xC3\xA9,\033[1;32m5\033[0m\n"));

    assert_reads(BYTES("name,FLOP\u00A0count\ncaf\xC3\xA9,\u00A05\n"));

    g_autofree char *latin = g_convert(TABLE, -1, "WINDOWS-1252", "UTF-8", NULL, NULL, NULL);
    if (latin != NULL)
        assert_reads(g_bytes_new(latin, strlen(latin)));
    else
        g_test_skip("This C library has no Windows-1252");
}

static void test_packed(void)
{
    g_autoptr(GBytes) header = BYTES("name,FLOP\n");
    g_autoptr(GBytes) row = BYTES("caf\xC3\xA9,5\n");
    g_autoptr(GBytes) second = test_gzip(row);
    GByteArray *both = g_bytes_unref_to_array(test_gzip(header));

    g_byte_array_append(both, g_bytes_get_data(second, NULL), g_bytes_get_size(second));
    assert_refused(g_bytes_new(both->data, both->len - 4), "cut short");
    assert_reads(g_byte_array_free_to_bytes(both));
}

static void test_binary(void)
{
    assert_refused(BYTES("NVR\0\1\2"), "ncu -i 'it'\\''s' --csv --page raw");
    assert_refused(BYTES("PK\3\4\0"), "as CSV");
    assert_refused(BYTES("\177ELF\2\0"), "rafter record --");
    assert_refused(BYTES("n\0a\0m\0e\0"), "UTF-16");
    assert_refused(BYTES("\xFF\xFEn\0a"), "cut short");
    assert_refused(BYTES(" \n"), "is empty");
    assert_refused(BYTES("Dear reader,\nthe time has come.\n"), "name,intensity,GFLOP/s");
}

static char *refuse_path(const char *path)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(rafter_import(TEST_FILES(path), NULL, NULL, &error));
    test_assert_contains(error->message, path);
    return g_strdup(error->message);
}

static void test_paths(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autofree char *folder = refuse_path(scratch->path);
    g_autofree char *missing = refuse_path(test_scratch_file(scratch, "missing.csv"));
    g_autofree char *endless = refuse_path("/dev/zero");

    test_assert_contains(folder, "is a folder");
    test_assert_contains(missing, "Cannot read");
    test_assert_contains(endless, "binary");

    const char *path = test_scratch_write(scratch, "huge.csv", TABLE);
    g_assert_no_errno(truncate(path, 2000000001));
    g_autofree char *huge = refuse_path(path);
    test_assert_contains(huge, "larger than 2 GB");
}

static void test_report_after_long_output(void)
{
    g_autoptr(GString) log = g_string_new(NULL);

    while (log->len < 17000000)
        g_string_append_printf(log, "%0999d\n", 0);
    g_string_append(log, "name,kind,origins,flops\ncaf\xC3\xA9,loop,,5\n");
    assert_reads(g_string_free_to_bytes(g_steal_pointer(&log)));
}

static void test_cancelled(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autofree char *path = test_fixture_path("table/rates.csv");
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_null(rafter_import(TEST_FILES(path), NULL, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/contents/encodings", test_encodings);
    g_test_add_func("/contents/packed", test_packed);
    g_test_add_func("/contents/binary", test_binary);
    g_test_add_func("/contents/paths", test_paths);
    g_test_add_func("/contents/report-after-long-output", test_report_after_long_output);
    g_test_add_func("/contents/cancelled", test_cancelled);
    return g_test_run();
}
