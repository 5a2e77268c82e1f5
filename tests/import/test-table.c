/* The table reader, and the searches in text beneath it. */
#include "import/checks.h"
#include "import/maxima.h"
#include "import/table.h"

/* "a|b/c|d/" */
static char *flatten(const char *text, char separator)
{
    g_autoptr(RafterTable) table = rafter_table_new(NULL, rafter_slice_of(text), separator);
    GString *flat = g_string_new(NULL);

    while (rafter_table_next(table)) {
        for (int i = 0; i < rafter_table_n_cells(table); i++) {
            RafterSlice cell = rafter_table_cell(table, i);

            g_string_append_len(flat, cell.data, (gssize)cell.length);
            g_string_append_c(flat, i + 1 < rafter_table_n_cells(table) ? '|' : '/');
        }
    }
    return g_string_free(flat, FALSE);
}

static void test_cells(void)
{
    static const struct {
        const char *text;
        char separator;
        const char *flat;
    } cases[] = {
        {"a,b\nc,d", ',', "a|b/c|d/"},
        {" a , \"b, c\" ,,\n\n,,,\n,x\n", ',', "a|b, c/|x/"},
        {"\"two\nlines\";\"say \"\"hi\"\"\"\n", ';', "two\nlines|say \"hi\"/"},
        {"a\t\t b\n", '\t', "a||b/"},
        {"  a   \"b c\"  d \n", ' ', "a|b c|d/"},
        {"5\" disk,\"x\" y\n", ',', "5\" disk|\"x\" y/"},
        {"\"stray\na,\"b\"\n", ',', "\"stray/a|b/"},
        {"a\n```\n", ',', "a/"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *flat = flatten(cases[i].text, cases[i].separator);

        g_assert_cmpstr(flat, ==, cases[i].flat);
    }
}

static void append_cell(GString *text, GString *flat, char separator, GRand *random)
{
    static const char characters[] = "ab1,;\t|\" \n";
    g_autoptr(GString) cell = g_string_new("x");

    for (int i = g_rand_int_range(random, 0, 5); i > 0; i--)
        g_string_append_c(cell, characters[g_rand_int_range(random, 0, sizeof characters - 1)]);
    g_string_append_c(cell, 'y');
    g_string_append(flat, cell->str);

    gboolean quoted = strchr(cell->str, separator) != NULL || strchr(cell->str, '\n') != NULL || g_rand_boolean(random);
    if (quoted)
        g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(text, quoted ? "\"%s\"" : "%s", cell->str);
}

static void test_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int i = 0; i < 2000; i++) {
        char separator = ",;\t|"[i % 4];
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);

        for (int cells = g_rand_int_range(random, 1, 20); cells > 0; cells--) {
            gboolean ends_row = cells == 1 || g_rand_int_range(random, 0, 4) == 0;

            append_cell(text, expected, separator, random);
            g_string_append_c(text, ends_row ? '\n' : separator);
            g_string_append_c(expected, ends_row ? '/' : '|');
        }

        g_autofree char *flat = flatten(text->str, separator);
        g_assert_cmpstr(flat, ==, expected->str);
    }
}

static void test_header(void)
{
    const char *text = "Kernel Name is \"unknown, says the program\nID;kernel name;Time [us]\n1;a;2\n";
    char separator = 0;

    g_assert_true(rafter_table_find_header(rafter_slice_of(text), RAFTER_COLUMNS("Kernel Name", "Time*"), &separator) ==
                  strstr(text, "ID;"));
    g_assert_cmpint(separator, ==, ';');
    g_assert_null(rafter_table_find_header(rafter_slice_of(text), RAFTER_COLUMNS("Kernel Name", "Time"), NULL));
}

/* The striding search against the obvious one. */
static void test_find(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);

    for (int i = 0; i < 2000; i++) {
        char text[600] = {0}, needle[8] = {0};

        for (int j = g_rand_int_range(random, 0, sizeof text); j > 0; j--)
            text[j - 1] = "aAbB-"[g_rand_int_range(random, 0, 5)];
        for (int j = g_rand_int_range(random, 1, sizeof needle); j > 0; j--)
            needle[j - 1] = "aAbB-"[g_rand_int_range(random, 0, 5)];
        g_assert_true(rafter_slice_find(rafter_slice_of(text), needle) == strcasestr(text, needle));
    }
}

static void test_faults(void)
{
    g_autofree char *open = test_import_refusal("name,FLOP\na,1\n\"b,2\nc,3\n", NULL);
    test_assert_contains(open, "line 3: A quote");

    g_autofree char *copied = test_import_refusal("name,FLOP\na,1\nb,\"x\"\"y\"\n", NULL);
    test_assert_contains(copied, "line 3: “x\"y”");

    g_autofree char *commas = g_strnfill(RAFTER_MOST_COLUMNS, ',');
    g_autofree char *wide = g_strconcat("name,FLOP\na,1", commas, "\n", NULL);
    g_autofree char *too_wide = test_import_refusal(wide, NULL);
    test_assert_contains(too_wide, "line 2: The row has more than");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/table/cells", test_cells);
    g_test_add_func("/table/round-trip", test_round_trip);
    g_test_add_func("/table/header", test_header);
    g_test_add_func("/table/find", test_find);
    g_test_add_func("/table/faults", test_faults);
    return g_test_run();
}
