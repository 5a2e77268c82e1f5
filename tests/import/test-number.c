/* The number reader, units, and how a file's decimal mark is decided. */
#include "import/checks.h"
#include "import/unit.h"

#define POINT RAFTER_DECIMAL_POINT
#define COMMA RAFTER_DECIMAL_COMMA

static void test_spellings(void)
{
    static const struct {
        const char *text;
        double value;
        RafterDecimalMark proves;
        const char *rest;
    } cases[] = {
        {"42", 42},
        {" +7 ", 7},
        {"-0.125", -0.125, POINT},
        {"\u22122,5", -2.5, COMMA},
        {".5", 0.5, POINT},
        {"25.", 25},
        {"1234.567", 1234.567, POINT},
        {"76,441,791,044.78", 76441791044.78, POINT},
        {"76.441.791.044,78", 76441791044.78, COMMA},
        {"76 441 791 044,78", 76441791044.78, COMMA},
        {"76\u202F441\u202F791", 76441791},
        {"76'441.5", 76441.5, POINT},
        {"1,23,45,678", 12345678, POINT},
        {"1.234.567", 1234567, COMMA},
        {"3.325e+10", 3.325e10, POINT},
        {"1,5E-3", 0.0015, COMMA},
        {"2.5D+02", 250, POINT},
        {"18446744073709551616", 18446744073709551616.0},
        {"306.26ms", 306.26, POINT, "ms"},
        {"2 elements", 2, 0, "elements"},
        {"12 34", 12, 0, "34"},
        {"3, 4", 3, 0, ", 4"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        RafterNumber number;

        g_test_message("%s", cases[i].text);
        g_assert_true(rafter_number_scan(rafter_slice_of(cases[i].text), TRUE, &number));
        g_assert_cmpfloat(number.value, ==, cases[i].value);
        g_assert_cmpint(number.proves, ==, cases[i].proves);
        g_assert_cmpint(number.doubtful, ==, RAFTER_DECIMAL_UNKNOWN);
        g_assert_true(rafter_slice_is(number.rest, cases[i].rest != NULL ? cases[i].rest : ""));
    }
}

static void test_no_numbers(void)
{
    static const char *const texts[] = {"",      "-",     ".",          "e5",          "abc", "1.2.3",     "1,23.5",
                                        "0,1,2", "1e999", "1234,567.8", "1.234,567,8", "< 1", "01,234,567"};
    RafterNumber number;

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_false(rafter_number_scan(rafter_slice_of(texts[i]), TRUE, &number));

    g_assert_true(rafter_number_scan(rafter_slice_of("100 200"), FALSE, &number));
    g_assert_cmpfloat(number.value, ==, 100);
}

/* Any number, written in any locale's way, reads as C reads its plain spelling. */
static void test_round_trip(void)
{
    static const char *const styles[][2] = {{"", "."},  {"", ","},  {",", "."},     {".", ","},
                                            {" ", ","}, {"'", "."}, {"\u00A0", ","}};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int i = 0; i < 20000; i++) {
        const char *const *style = styles[i % G_N_ELEMENTS(styles)];
        g_autoptr(GString) plain = g_string_new(NULL);
        g_autoptr(GString) local = g_string_new(NULL);
        int whole = g_rand_int_range(random, 1, 20), decimals = g_rand_int_range(random, 0, 8);

        for (int place = whole; place > -decimals; place--) {
            char digit = (char)('0' + g_rand_int_range(random, place == whole && whole > 1, 10));

            g_string_append(plain, place == 0 ? "." : "");
            g_string_append(local, place == 0                                     ? style[1]
                                   : place > 0 && place < whole && place % 3 == 0 ? style[0]
                                                                                  : "");
            g_string_append_c(plain, digit);
            g_string_append_c(local, digit);
        }

        RafterNumber number;
        RafterDecimalMark mark = style[1][0] == '.' ? POINT : COMMA;
        g_assert_true(rafter_number_scan(rafter_slice_of(local->str), TRUE, &number));
        g_assert_true(number.proves == RAFTER_DECIMAL_UNKNOWN || number.proves == mark);
        g_assert_cmpfloat(number.doubtful == RAFTER_DECIMAL_UNKNOWN || number.doubtful == mark ? number.value
                                                                                               : number.grouped,
                          ==, g_ascii_strtod(plain->str, NULL));
    }
}

static double read_first_flops(const char *text, RafterDecimalMark mark)
{
    g_autoptr(RafterProfile) profile = test_import_text(text, &(RafterImportOptions){.decimal_mark = mark});

    return test_row(profile, "a")->counts.flops.value;
}

static void test_decimal_mark_of_file(void)
{
    /* The evidence may come after the number in doubt. */
    g_assert_cmpfloat(read_first_flops("name;FLOP\na;10.720\nb;0,5\n", 0), ==, 10720);
    g_assert_cmpfloat(read_first_flops("name;FLOP\na;10.720\nb;0.5\n", 0), ==, 10.72);
    g_assert_cmpfloat(read_first_flops("name;FLOP\na;10,720\nb;1.000.000\n", 0), ==, 10.72);
    g_assert_cmpfloat(read_first_flops("name;FLOP\nb;1,000,000\na;10,720\n", 0), ==, 10720);
    g_assert_cmpfloat(read_first_flops("name,FLOP\na,10.720\n", 0), ==, 10.72);
    g_assert_cmpfloat(read_first_flops("name;FLOP\na;10.720\n", COMMA), ==, 10720);
    g_assert_cmpfloat(read_first_flops("name;FLOP\na;10.720\n", POINT), ==, 10.72);
}

static void test_ambiguous(void)
{
    g_autofree char *alone = test_import_refusal("name;FLOP\nb;7\na;10.720\n", NULL);
    test_assert_contains(alone, "line 3");
    test_assert_contains(alone, "“10.720”");
    test_assert_contains(alone, "--decimal");

    g_autofree char *quoted = test_import_refusal("name,FLOP\na,\"10,720\"\n", NULL);
    test_assert_contains(quoted, "“10,720”");

    g_autofree char *mixed = test_import_refusal("name;FLOP\na;1,250\nb;0,5\nc;0.5\n", NULL);
    test_assert_contains(mixed, "both");
}

static void test_units(void)
{
    g_assert_cmpfloat(rafter_unit_seconds(rafter_slice_of("usecond")), ==, 1e-6);
    g_assert_cmpfloat(rafter_unit_seconds(rafter_slice_of("µs")), ==, 1e-6);
    g_assert_cmpfloat(rafter_unit_seconds(rafter_slice_of("min")), ==, 60);
    g_assert_cmpfloat(rafter_unit_seconds(rafter_slice_of("m")), ==, 0);
    g_assert_cmpfloat(rafter_unit_bytes(rafter_slice_of("Kbyte")), ==, 1000);
    g_assert_cmpfloat(rafter_unit_bytes(rafter_slice_of("MiB")), ==, 1048576);
    g_assert_cmpfloat(rafter_unit_bytes(rafter_slice_of("blob")), ==, 0);
    g_assert_cmpfloat(rafter_unit_bytes_per_second(rafter_slice_of("MBytes/sec")), ==, 1e6);
    g_assert_cmpfloat(rafter_unit_bytes_per_second(rafter_slice_of("GBPS")), ==, 1e9);
    g_assert_cmpint(rafter_unit_level(rafter_slice_of("AI_HBM2e")), ==, RAFTER_LEVEL_DRAM);
    g_assert_cmpint(rafter_unit_level(rafter_slice_of("shared memory")), ==, RAFTER_LEVEL_SHARED);
    g_assert_cmpint(rafter_unit_level(rafter_slice_of("MCDRAM")), ==, RAFTER_LEVEL_L4);
    g_assert_cmpint(rafter_unit_level(rafter_slice_of("L5")), ==, RAFTER_LEVEL_OTHER);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/number/spellings", test_spellings);
    g_test_add_func("/number/no-numbers", test_no_numbers);
    g_test_add_func("/number/round-trip", test_round_trip);
    g_test_add_func("/number/decimal-mark-of-file", test_decimal_mark_of_file);
    g_test_add_func("/number/ambiguous", test_ambiguous);
    g_test_add_func("/number/units", test_units);
    return g_test_run();
}
