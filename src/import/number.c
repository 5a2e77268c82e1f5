#include "import/number.h"

#include <math.h>

/* More than a double has before its point. */
#define MOST_DIGITS 400

/* Up to here, digits and powers of ten are exact, so their quotient is rounded correctly. */
#define EXACT_DIGITS 15

#define MOST_EXPONENT 9999

/* Stands for every apostrophe and space. They can only group. */
#define SPACER '\''

/* A number's digits, and the marks between them. */
typedef struct {
    char digits[MOST_DIGITS + sizeof "e-99999"];
    int n_digits;
    char marks[MOST_DIGITS];
    short mark_places[MOST_DIGITS]; /* The number of digits before each. */
    int n_marks;
    gboolean has_exponent;
    int exponent;
} Spelling;

static gboolean is_digit_at(RafterSlice text, gsize place)
{
    return place < text.length && g_ascii_isdigit(text.data[place]);
}

static gsize spacer_length(RafterSlice text, gboolean blanks_group)
{
    static const char *const spacers[] = {"'", "\u2019", "\u00A0", "\u202F", "\u2009", " "};

    for (gsize i = 0; i < G_N_ELEMENTS(spacers) - (blanks_group ? 0 : 1); i++) {
        if (text.data[0] != spacers[i][0] || !rafter_slice_starts(text, spacers[i]))
            continue;

        gsize length = strlen(spacers[i]);
        gboolean before_group = is_digit_at(text, length) && is_digit_at(text, length + 1) &&
                                is_digit_at(text, length + 2) && !is_digit_at(text, length + 3);
        return before_group ? length : 0;
    }
    return 0;
}

/* Fortran ends a whole real number with a point: "25." and "1.e3". */
static gboolean is_final_point(RafterSlice text, const Spelling *spelling)
{
    return text.data[0] == '.' && spelling->n_digits > 0 && spelling->n_marks == 0 &&
           (text.length == 1 || g_ascii_isspace(text.data[1]) || g_ascii_tolower(text.data[1]) == 'e');
}

/* Returns how many there are in a row, or how many fit. */
static gsize take_digits(RafterSlice text, Spelling *spelling)
{
    char *digits = spelling->digits + spelling->n_digits;
    gsize most = MIN(text.length, (gsize)(MOST_DIGITS - spelling->n_digits));
    gsize length = 0;

    for (; length < most && text.data[length] >= '0' && text.data[length] <= '9'; length++)
        digits[length] = text.data[length];
    spelling->n_digits += (int)length;
    return length;
}

static gboolean take_digits_and_marks(RafterSlice *text, gboolean blanks_group, Spelling *spelling)
{
    while (text->length > 0) {
        char character = text->data[0];
        gsize length = 1;

        if (spelling->n_digits == MOST_DIGITS)
            return FALSE;
        if (g_ascii_isdigit(character)) {
            length = take_digits(*text, spelling);
        } else if (is_final_point(*text, spelling)) {
            *text = rafter_slice_from(*text, text->data + 1);
            break;
        } else {
            gboolean is_mark = (character == '.' || character == ',') && is_digit_at(*text, 1);

            if (!is_mark && (spelling->n_digits == 0 || (length = spacer_length(*text, blanks_group)) == 0))
                break;
            spelling->marks[spelling->n_marks] = (char)(is_mark ? character : SPACER);
            spelling->mark_places[spelling->n_marks++] = (short)spelling->n_digits;
        }
        *text = rafter_slice_from(*text, text->data + length);
    }
    return spelling->n_digits > 0;
}

static void take_exponent(RafterSlice *text, Spelling *spelling)
{
    if (text->length < 2)
        return;

    char letter = g_ascii_tolower(text->data[0]);
    gboolean has_sign = text->data[1] == '+' || text->data[1] == '-';
    gsize place = has_sign ? 2 : 1;
    if ((letter != 'e' && (letter != 'd' || !has_sign)) || !is_digit_at(*text, place))
        return;

    int exponent = 0;
    for (; is_digit_at(*text, place); place++)
        exponent = MIN(MOST_EXPONENT, exponent * 10 + (text->data[place] - '0'));
    spelling->has_exponent = TRUE;
    spelling->exponent = text->data[1] == '-' ? -exponent : exponent;
    *text = rafter_slice_from(*text, text->data + place);
}

/* Whether the first `count` marks group the digits before `end`: in threes, or as in India, 12,34,567. */
static gboolean is_well_grouped(const Spelling *spelling, int count, int end)
{
    if (count == 0)
        return TRUE;

    const short *places = spelling->mark_places;
    int width = count > 1 ? places[1] - places[0] : 3;
    if (spelling->digits[0] == '0' || places[0] < 1 || places[0] > width || width < 2 || width > 3)
        return FALSE;
    for (int i = 1; i < count; i++) {
        if (spelling->marks[i] != spelling->marks[0] || places[i] - places[i - 1] != width)
            return FALSE;
    }
    return end - places[count - 1] == 3;
}

static double evaluate(Spelling *spelling, int decimals)
{
    if (spelling->has_exponent || spelling->n_digits > EXACT_DIGITS) {
        g_snprintf(spelling->digits + spelling->n_digits, sizeof spelling->digits - MOST_DIGITS, "e%d",
                   spelling->exponent - decimals);
        return g_ascii_strtod(spelling->digits, NULL);
    }

    guint64 whole = 0;
    double divisor = 1;
    for (int i = 0; i < spelling->n_digits; i++)
        whole = whole * 10 + (spelling->digits[i] - '0');
    for (int i = 0; i < decimals; i++)
        divisor *= 10;
    return (double)whole / divisor;
}

static RafterDecimalMark mark_of(char character)
{
    return character == '.' ? RAFTER_DECIMAL_POINT : RAFTER_DECIMAL_COMMA;
}

static gboolean interpret(Spelling *spelling, RafterNumber *number)
{
    int count = spelling->n_marks;
    if (count == 0) {
        number->value = evaluate(spelling, 0);
        return TRUE;
    }

    char last = spelling->marks[count - 1];
    int last_place = spelling->mark_places[count - 1];
    if (last == SPACER || (count > 1 && last == spelling->marks[0])) {
        if (last != SPACER)
            number->proves = mark_of(last == '.' ? ',' : '.');
        number->value = evaluate(spelling, 0);
        return is_well_grouped(spelling, count, spelling->n_digits);
    }

    number->value = evaluate(spelling, spelling->n_digits - last_place);
    if (count == 1 && !spelling->has_exponent && is_well_grouped(spelling, 1, spelling->n_digits)) {
        number->doubtful = mark_of(last);
        number->grouped = evaluate(spelling, 0);
        return TRUE;
    }
    number->proves = mark_of(last);
    return is_well_grouped(spelling, count - 1, last_place);
}

gboolean rafter_number_scan(RafterSlice text, gboolean blanks_group, RafterNumber *number)
{
    Spelling spelling; /* Its arrays are too large to clear for every cell. */

    spelling.n_digits = spelling.n_marks = spelling.exponent = 0;
    spelling.has_exponent = FALSE;
    *number = (RafterNumber){0};
    if (text.length == 1 && is_digit_at(text, 0)) { /* Half the cells of a table of counters are 0. */
        number->value = text.data[0] - '0';
        number->rest = rafter_slice_from(text, text.data + 1);
        return TRUE;
    }
    if (!is_digit_at(text, 0) || !is_digit_at(text, text.length - 1))
        text = rafter_slice_trim(text);

    gboolean negative = FALSE;
    if (!is_digit_at(text, 0) && !rafter_slice_take(&text, "+"))
        negative = rafter_slice_take(&text, "-") || rafter_slice_take(&text, "\u2212");
    if (!take_digits_and_marks(&text, blanks_group, &spelling))
        return FALSE;
    take_exponent(&text, &spelling);
    if (!interpret(&spelling, number) || !isfinite(number->value))
        return FALSE;

    if (negative && number->value != 0) {
        number->value = -number->value;
        number->grouped = -number->grouped;
    }
    number->rest = text.length > 0 ? rafter_slice_trim(text) : text;
    return TRUE;
}

gboolean rafter_number_is_absent(RafterSlice cell)
{
    static const char *const words[] = {
        "",     "-",       "--",      "\u2013", "\u2014", "?",       "n/a",           "na",
        "n.a.", "nan",     "-nan",    "inf",    "-inf",   "none",    "null",          "nil",
        "#n/a", "#div/0!", "#value!", "#num!",  "#ref!",  "(!) n/a", "<not counted>", "<not supported>",
    };

    cell = rafter_slice_trim(cell);
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        if (rafter_slice_is(cell, words[i]))
            return TRUE;
    }
    return FALSE;
}
