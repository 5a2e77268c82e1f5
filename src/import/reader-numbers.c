/* A file's numbers, and what its decimal mark is.
 *
 * Most spellings show their decimal mark; "1.234" and "1,234" do not. Those are read by the evidence so far, and if
 * later evidence differs, the file is read again. So a large file needs one pass, and its order does not matter. */
#include "import/reader-state.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LARGEST_UINT 1e9

static RafterDecimalMark other_mark(RafterDecimalMark mark)
{
    return mark == RAFTER_DECIMAL_POINT ? RAFTER_DECIMAL_COMMA : RAFTER_DECIMAL_POINT;
}

static RafterDecimalMark known_mark(const RafterNotation *notation)
{
    if (notation->settled != RAFTER_DECIMAL_UNKNOWN)
        return notation->settled;
    if (notation->proven[RAFTER_DECIMAL_POINT] == notation->proven[RAFTER_DECIMAL_COMMA])
        return RAFTER_DECIMAL_UNKNOWN;
    return notation->proven[RAFTER_DECIMAL_POINT] ? RAFTER_DECIMAL_POINT : RAFTER_DECIMAL_COMMA;
}

static void note_doubt(RafterReader *reader, RafterSlice text, const RafterNumber *number)
{
    RafterDoubt *doubt = &reader->state->notation.doubts[number->doubtful];
    if (doubt->at != NULL)
        return;

    int digits = (int)fabs(number->grouped);
    gboolean in_text = (guintptr)text.data - (guintptr)reader->text.data <= reader->text.length;
    doubt->at = in_text || reader->state->row_start == NULL ? text.data : reader->state->row_start;
    g_snprintf(doubt->text, sizeof doubt->text, "%d%c%03d", digits / 1000,
               number->doubtful == RAFTER_DECIMAL_POINT ? '.' : ',', digits % 1000);
}

static RafterFigure resolve(RafterReader *reader, RafterSlice text, const RafterNumber *number, gboolean is_count)
{
    RafterNotation *notation = &reader->state->notation;

    notation->proven[number->proves] = TRUE;
    if (number->doubtful == RAFTER_DECIMAL_UNKNOWN)
        return rafter_figure_imported(number->value);

    RafterDecimalMark mark = known_mark(notation);
    gboolean may_be_padded_count =
        reader->expects_point && number->doubtful == RAFTER_DECIMAL_POINT && number->value == floor(number->value);
    if (!is_count || may_be_padded_count)
        note_doubt(reader, text, number);
    if (mark == RAFTER_DECIMAL_UNKNOWN)
        mark = is_count && !may_be_padded_count ? other_mark(number->doubtful) : RAFTER_DECIMAL_POINT;

    gboolean is_decimal = mark == number->doubtful;
    (is_decimal ? notation->read_as_decimal : notation->read_as_grouping)[number->doubtful] = TRUE;
    return rafter_figure_imported(is_decimal ? number->value : number->grouped);
}

static RafterFigure read_cell(RafterReader *reader, RafterSlice cell, gboolean is_count, RafterSlice *unit)
{
    RafterNumber number;

    if (unit != NULL)
        *unit = (RafterSlice){0};
    if (reader->state->fault != NULL)
        return (RafterFigure){0};

    if (rafter_number_scan(cell, TRUE, &number) && (number.rest.length == 0 || unit != NULL)) {
        if (unit != NULL)
            *unit = number.rest;
        return resolve(reader, cell, &number, is_count);
    }
    if (!rafter_number_is_absent(cell))
        rafter_reader_fail(reader, cell.data, _("“%s” is not a number. Correct it, or make the file again."),
                           rafter_reader_quote(reader, rafter_slice_trim(cell)));
    return (RafterFigure){0};
}

RafterFigure rafter_reader_number(RafterReader *reader, RafterSlice cell)
{
    return read_cell(reader, cell, FALSE, NULL);
}

RafterFigure rafter_reader_count(RafterReader *reader, RafterSlice cell)
{
    return read_cell(reader, cell, TRUE, NULL);
}

guint rafter_reader_uint(RafterReader *reader, RafterSlice cell)
{
    double value = rafter_reader_count(reader, cell).value;
    if (value >= 0 && value <= LARGEST_UINT && value == floor(value))
        return (guint)value;

    rafter_reader_fail(reader, cell.data,
                       _("“%s” is not a whole number from 0 to a billion. Correct it, or make the file again."),
                       rafter_reader_quote(reader, rafter_slice_trim(cell)));
    return 0;
}

RafterFigure rafter_reader_quantity(RafterReader *reader, RafterSlice cell, RafterSlice *unit)
{
    RafterSlice unused;

    return read_cell(reader, cell, FALSE, unit != NULL ? unit : &unused);
}

RafterFigure rafter_reader_take_number(RafterReader *reader, RafterSlice *rest)
{
    RafterNumber number;
    if (reader->state->fault != NULL || !rafter_number_scan(*rest, FALSE, &number))
        return (RafterFigure){0};

    RafterFigure figure = resolve(reader, rafter_slice_trim(*rest), &number, FALSE);
    *rest = number.rest;
    return figure;
}

void rafter_reader_observe(RafterReader *reader, RafterSlice cell)
{
    RafterNumber number;

    if (rafter_number_scan(cell, TRUE, &number) && number.rest.length == 0)
        reader->state->notation.proven[number.proves] = TRUE;
}

gboolean rafter_reader_knows_decimal_mark(const RafterReader *reader)
{
    return known_mark(&reader->state->notation) != RAFTER_DECIMAL_UNKNOWN;
}

void rafter_reader_presume_decimal_comma(RafterReader *reader)
{
    RafterNotation *notation = &reader->state->notation;
    if (reader->options->decimal_mark != RAFTER_DECIMAL_UNKNOWN || notation->proven[RAFTER_DECIMAL_POINT] ||
        notation->proven[RAFTER_DECIMAL_COMMA] || notation->doubts[RAFTER_DECIMAL_COMMA].at == NULL)
        return;

    notation->proven[RAFTER_DECIMAL_COMMA] = TRUE;
    rafter_reader_warn(reader, "decimal-assumed",
                       N_("Commas were taken as decimal marks, as is usual between semicolons. If they separate "
                          "thousands, give “--decimal point”."))
        ->detail = g_strdup(notation->doubts[RAFTER_DECIMAL_COMMA].text);
}

gboolean rafter_reader_misjudged_notation(RafterReader *reader)
{
    RafterNotation *notation = &reader->state->notation;
    RafterDecimalMark mark = known_mark(notation);

    if (mark == RAFTER_DECIMAL_UNKNOWN ||
        (!notation->read_as_grouping[mark] && !notation->read_as_decimal[other_mark(mark)]))
        return FALSE;
    notation->settled = mark;
    return TRUE;
}

void rafter_reader_check_notation(RafterReader *reader)
{
    const RafterNotation *notation = &reader->state->notation;
    gboolean both = notation->proven[RAFTER_DECIMAL_POINT] && notation->proven[RAFTER_DECIMAL_COMMA];
    gboolean by_user = reader->options->decimal_mark != RAFTER_DECIMAL_UNKNOWN;
    if (by_user || (!both && known_mark(notation) != RAFTER_DECIMAL_UNKNOWN))
        return;

    const RafterDoubt *doubt = &notation->doubts[RAFTER_DECIMAL_COMMA];
    if (doubt->at == NULL && (both || !reader->expects_point))
        doubt = &notation->doubts[RAFTER_DECIMAL_POINT];
    if (doubt->at == NULL)
        return;

    rafter_reader_fail(reader, doubt->at,
                       both ? _("The mark in “%s” may be a decimal mark or separate thousands, and the file uses both "
                                "decimal points and decimal commas. Say which holds here with “--decimal point” or "
                                "“--decimal comma”.")
                            : _("The mark in “%s” may be a decimal mark or separate thousands, and no other number in "
                                "the file tells. Name the decimal mark with “--decimal point” or “--decimal comma”."),
                       doubt->text);
}
