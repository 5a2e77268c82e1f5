/* Finding and reading the lines around a loop. */
#include "app/source-file.h"
#include "support/support.h"

#include <sys/stat.h>

static RafterExcerpt *read_at(TestScratch *scratch, const char *file, guint line, const char *date)
{
    return rafter_excerpt_read(&(RafterSourcePlace){(char *)file, line, (char *[]){scratch->path, NULL}, (char *)date});
}

static void assert_refused(TestScratch *scratch, const char *file, guint line, const char *reason)
{
    g_autoptr(RafterExcerpt) excerpt = read_at(scratch, file, line, NULL);
    g_assert_cmpuint(excerpt->lines->len, ==, 0);
    test_assert_contains(excerpt->remark, reason);
}

static void test_lines(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autofree char *endless = g_strnfill(100000, 'x');
    g_autofree char *text = g_strconcat("a\tb\r\n\xff\033\n", endless, NULL);
    g_autoptr(RafterExcerpt) excerpt = read_at(scratch, test_scratch_write(scratch, "a.c", text), 3, NULL);
    g_assert_null(excerpt->remark);
    g_assert_cmpuint(excerpt->lines->len, ==, 3);
    g_assert_cmpstr(excerpt->lines->pdata[0], ==, "a   b");
    g_assert_cmpstr(excerpt->lines->pdata[1], ==, "\uFFFD\uFFFD");
    g_assert_cmpuint(strlen(excerpt->lines->pdata[2]), <, 500);
}

static void test_long_file(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint line = 1; line <= 5000; line++)
        g_string_append_printf(text, "%u\n", line);
    g_autoptr(RafterExcerpt) excerpt = read_at(scratch, test_scratch_write(scratch, "a.c", text->str), 2000, NULL);
    g_assert_cmpuint(excerpt->lines->len, ==, 401);
    g_assert_cmpstr(excerpt->lines->pdata[2000 - excerpt->first_line], ==, "2000");
}

static void test_found_elsewhere(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *path = test_scratch_write(scratch, "a.c", "one\n");
    g_autoptr(RafterExcerpt) relative = read_at(scratch, "a.c", 1, NULL);
    g_assert_cmpstr(relative->path, ==, path);
    g_assert_null(relative->remark);

    const char *const files[] = {"/no/such/folder/a.c", "C:\\work\\a.c"};
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(RafterExcerpt) moved = read_at(scratch, files[i], 1, NULL);
        g_assert_cmpstr(moved->path, ==, path);
        test_assert_contains(moved->remark, "another folder");
    }
}

static void test_changed(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *path = test_scratch_write(scratch, "a.c", "one\n");
    g_autoptr(RafterExcerpt) changed = read_at(scratch, path, 1, "2001-01-01T00:00:00Z");
    test_assert_contains(changed->remark, "has changed");
    g_assert_cmpuint(changed->lines->len, ==, 1);
    g_autoptr(RafterExcerpt) unchanged = read_at(scratch, path, 1, "2999-01-01T00:00:00Z");
    g_assert_null(unchanged->remark);
}

static void test_refused(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *queue = test_scratch_file(scratch, "queue.c"), *binary = test_scratch_file(scratch, "binary.c");
    g_assert_cmpint(mkfifo(queue, 0600), ==, 0);
    g_assert_true(g_file_set_contents(binary, "a\0b", 3, NULL));
    assert_refused(scratch, queue, 1, "not found");
    assert_refused(scratch, scratch->path, 1, "not found");
    assert_refused(scratch, "", 1, "not found");
    assert_refused(scratch, binary, 1, "not a text file");
    assert_refused(scratch, test_scratch_write(scratch, "a.c", "one\n"), 2, "has no line 2");
    assert_refused(scratch, "a.c", G_MAXUINT, "has no line");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/source/lines", test_lines);
    g_test_add_func("/source/long-file", test_long_file);
    g_test_add_func("/source/found-elsewhere", test_found_elsewhere);
    g_test_add_func("/source/changed", test_changed);
    g_test_add_func("/source/refused", test_refused);
    return g_test_run();
}
