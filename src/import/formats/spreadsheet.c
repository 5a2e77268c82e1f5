/* Anyone's table: a name, and intensity and GFLOP/s, or FLOPs, bytes and time. With fewer figures it can still be
 * joined to another file by its names. */
#include "import/formats/formats.h"
#include "import/formats/spreadsheet-headings.h"
#include "import/table.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define SEPARATORS ",;\t| "
#define MOST_HEADER_BYTES 20000
#define MOST_CANDIDATE_LINES 2000

/* Stated figures that differ by more than this from those that follow from the others are worth a warning. */
#define MOST_ROUNDING 0.1

/* Where a table names no level, its figures are kept here until the level is known. */
#define NO_LEVEL RAFTER_LEVEL_OTHER

typedef struct {
    int number; /* From 1; 0 if the table has none. */
    double scale;
} Column;

typedef struct {
    Column columns[RAFTER_N_HEADINGS][RAFTER_N_LEVELS]; /* Those of no level are at NO_LEVEL. */
    gboolean has[RAFTER_N_HEADINGS];
    int repeated, repeats; /* The numbers of two columns that mean the same, or 0. */
    int first_other;       /* The number of the first column with an unknown heading, or 0. */
    guint name_preference;
} Layout;

static void add_column(Layout *layout, RafterHeading heading, int number)
{
    Column *column =
        &layout->columns[heading.kind][heading.kind >= RAFTER_HEADING_INTENSITY ? heading.level : NO_LEVEL];

    if (heading.kind == RAFTER_HEADING_OTHER) {
        layout->first_other = layout->first_other > 0 ? layout->first_other : number;
    } else if (column->number == 0 ||
               (heading.kind == RAFTER_HEADING_NAME && heading.preference < layout->name_preference)) {
        *column = (Column){number, heading.scale};
        layout->has[heading.kind] = TRUE;
        if (heading.kind == RAFTER_HEADING_NAME)
            layout->name_preference = heading.preference;
    } else if (heading.kind >= RAFTER_HEADING_SECONDS && layout->repeated == 0) {
        layout->repeated = column->number;
        layout->repeats = number;
    }
}

static Layout lay_out(const RafterTable *table)
{
    Layout layout = {0};

    for (int i = 0; i < rafter_table_n_cells(table); i++)
        add_column(&layout, rafter_heading_parse(rafter_table_cell(table, i)), i + 1);
    return layout;
}

/* How much a line looks like the header: the kinds of figure that it names, and a name. */
static int rate_header(RafterSlice line, char separator)
{
    g_autoptr(RafterTable) table = rafter_table_new(NULL, line, separator);
    if (!rafter_table_next(table))
        return 0;

    Layout layout = lay_out(table);
    int figures = 0;
    for (int kind = RAFTER_HEADING_SECONDS; kind < RAFTER_N_HEADINGS; kind++)
        figures += layout.has[kind];

    /* Any sentence is words between blanks, so such a header must consist of known headings alone. */
    if (separator == ' ' && (layout.first_other > 0 || figures < 2))
        return 0;
    return figures > 0 ? figures + layout.has[RAFTER_HEADING_NAME] : 0;
}

static gboolean may_be_header(RafterSlice line)
{
    static const char *const signs[] = {"flop", "time", "byte", "second", "intensity", "duration", "traffic", "perf"};

    for (gsize i = 0; line.length <= MOST_HEADER_BYTES && i < G_N_ELEMENTS(signs); i++) {
        if (rafter_slice_find(line, signs[i]) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* The line that looks most like a header, the first of equals; NULL if none does. */
static const char *find_header(RafterSlice text, char *separator)
{
    const char *header = NULL;
    int best = 1, candidates = 0;

    for (RafterSlice line; candidates < MOST_CANDIDATE_LINES && rafter_slice_next_line(&text, &line);) {
        if (!may_be_header(line))
            continue;

        candidates++;
        for (const char *candidate = SEPARATORS; *candidate != '\0'; candidate++) {
            int rating = memchr(line.data, *candidate, line.length) != NULL ? rate_header(line, *candidate) : 0;

            if (rating > best) {
                best = rating;
                header = line.data;
                *separator = *candidate;
            }
        }
    }
    return header;
}

static gboolean recognise(RafterSlice text)
{
    char separator = 0;

    return find_header(text, &separator) != NULL;
}

typedef struct {
    RafterReader *reader;
    RafterTable *table;
    Layout layout;
} Sheet;

static const char *quote_heading(const Sheet *sheet, int number)
{
    return rafter_reader_quote(sheet->reader, rafter_table_heading(sheet->table, number - 1));
}

/* People write "GFLOPs" for the count and for the rate. The other columns mostly tell which. */
static void settle_flops_or_rate(Sheet *sheet)
{
    Layout *layout = &sheet->layout;
    const gboolean *has = layout->has;
    Column column = layout->columns[RAFTER_HEADING_FLOPS_OR_RATE][NO_LEVEL];
    gboolean goes_with_rates = has[RAFTER_HEADING_INTENSITY] || has[RAFTER_HEADING_BANDWIDTH];
    gboolean goes_with_counts = has[RAFTER_HEADING_SECONDS] || has[RAFTER_HEADING_BYTES] || !goes_with_rates;
    RafterHeadingKind kind = RAFTER_HEADING_OTHER;

    if (has[RAFTER_HEADING_FLOPS] != has[RAFTER_HEADING_RATE])
        kind = has[RAFTER_HEADING_FLOPS] ? RAFTER_HEADING_RATE : RAFTER_HEADING_FLOPS;
    else if (column.scale == 1 && goes_with_counts)
        kind = RAFTER_HEADING_FLOPS;
    else if (column.scale > 1 && goes_with_rates)
        kind = RAFTER_HEADING_RATE;

    if (kind != RAFTER_HEADING_OTHER)
        add_column(layout, (RafterHeading){kind, column.scale}, column.number);
    else if (!has[RAFTER_HEADING_FLOPS])
        rafter_reader_fail(sheet->reader, rafter_table_row(sheet->table).data,
                           _("The column “%s” may hold a count or a rate. Head it “FLOP” or “GFLOP” for a count, or "
                             "“FLOP/s” or “GFLOP/s” for a rate."),
                           quote_heading(sheet, column.number));
}

static void read_header(Sheet *sheet)
{
    Layout *layout = &sheet->layout;

    rafter_table_next(sheet->table);
    rafter_table_take_header(sheet->table);
    *layout = lay_out(sheet->table);

    /* "FLOPs" and "GFLOPS" side by side are the count and the rate. */
    RafterHeading second = rafter_heading_parse(rafter_table_heading(sheet->table, layout->repeats - 1));
    Column first = layout->columns[RAFTER_HEADING_FLOPS_OR_RATE][NO_LEVEL];
    if (second.kind == RAFTER_HEADING_FLOPS_OR_RATE && (first.scale == 1) != (second.scale == 1)) {
        int number = layout->repeats;

        layout->repeated = layout->repeats = 0;
        add_column(layout,
                   (RafterHeading){second.scale == 1 ? RAFTER_HEADING_FLOPS : RAFTER_HEADING_RATE, second.scale},
                   number);
    }
    if (layout->has[RAFTER_HEADING_FLOPS_OR_RATE])
        settle_flops_or_rate(sheet);
    if (layout->repeated > 0)
        rafter_reader_fail(sheet->reader, rafter_table_row(sheet->table).data,
                           _("The columns “%s” and “%s” hold the same figure. Remove or rename one of them."),
                           quote_heading(sheet, layout->repeated), quote_heading(sheet, layout->repeats));
    if (!layout->has[RAFTER_HEADING_NAME])
        layout->columns[RAFTER_HEADING_NAME][NO_LEVEL].number = layout->first_other;
}

static RafterSlice get_cell(const Sheet *sheet, RafterHeadingKind kind)
{
    return rafter_table_cell(sheet->table, sheet->layout.columns[kind][NO_LEVEL].number - 1);
}

/* For a number without a unit in a column without one; 0 after a fault. */
static double assume_scale(Sheet *sheet, RafterHeadingKind kind, int number, RafterSlice cell)
{
    if (kind == RAFTER_HEADING_RATE || kind == RAFTER_HEADING_BANDWIDTH) {
        rafter_reader_fail(sheet->reader, cell.data,
                           _("The column “%s” has no unit. Add one to its heading, such as “(%s)”."),
                           quote_heading(sheet, number), kind == RAFTER_HEADING_RATE ? "GFLOP/s" : "GB/s");
        return 0;
    }
    if (kind == RAFTER_HEADING_SECONDS)
        rafter_reader_warn(sheet->reader, "unit-assumed",
                           N_("The times have no unit, and were taken as seconds. A heading such as “time (ms)” names "
                              "another."));
    return 1;
}

static RafterFigure read_figure(Sheet *sheet, RafterHeadingKind kind, RafterLevel level)
{
    Column column = sheet->layout.columns[kind][level];
    RafterSlice cell = rafter_table_cell(sheet->table, column.number - 1), unit;
    RafterFigure figure = rafter_reader_quantity(sheet->reader, cell, &unit);
    if (!rafter_figure_is_known(figure))
        return figure;

    double scale = column.scale;
    if (unit.length > 0) {
        gboolean is_count = kind == RAFTER_HEADING_FLOPS || kind >= RAFTER_HEADING_BYTES;

        scale = rafter_heading_scale_of_unit(kind, unit);
        if (is_count && column.scale <= 1 && unit.length == 1 && scale == 0 && !rafter_slice_is(unit, "e"))
            scale = rafter_unit_prefix(unit.data[0]);
    } else if (scale == 0) {
        scale = assume_scale(sheet, kind, column.number, cell);
    }

    if (scale == 0 || figure.value < 0)
        rafter_reader_fail(sheet->reader, cell.data,
                           figure.value < 0
                               ? _("“%s” in the column “%s” is negative. Correct it, or leave it empty.")
                               : _("“%s” in the column “%s” is not a number with a fitting unit. Correct it."),
                           rafter_reader_quote(sheet->reader, cell), quote_heading(sheet, column.number));
    return rafter_figure_scale(figure, scale);
}

static RafterFigure multiply(RafterFigure first, RafterFigure second)
{
    return rafter_figure_is_known(second) ? rafter_figure_scale(first, second.value) : second;
}

static RafterFigure first_known(RafterFigure first, RafterFigure second)
{
    return rafter_figure_is_known(first) ? first : second;
}

static void check_agreement(RafterLoop *row, RafterFigure stated, RafterFigure derived)
{
    gboolean agree = !rafter_figure_is_known(stated) || !rafter_figure_is_known(derived) ||
                     ABS(stated.value - derived.value) <= MOST_ROUNDING * MAX(stated.value, derived.value);

    if (!agree && rafter_warnings_find(row->warnings, "figures-disagree") == NULL)
        rafter_warnings_add(&row->warnings, "figures-disagree",
                            N_("Its rate or intensity does not follow from its counts and time, which are used. Check "
                               "the units in the table's headings."));
}

static RafterPrecision read_precision(Sheet *sheet)
{
    static const char *const names[RAFTER_N_PRECISIONS][5] = {
        [RAFTER_PRECISION_FP64] = {"double", "dp", "float64", "f64", "64"},
        [RAFTER_PRECISION_FP32] = {"single", "sp", "float32", "f32", "float"},
        [RAFTER_PRECISION_FP16] = {"half", "hp", "float16", "f16"},
        [RAFTER_PRECISION_BF16] = {"bfloat16"},
    };
    RafterSlice cell = get_cell(sheet, RAFTER_HEADING_PRECISION);

    for (RafterPrecision precision = RAFTER_PRECISION_FP80; !rafter_precision_is_integer(precision); precision++) {
        gboolean matches = rafter_slice_is(cell, rafter_precision_name(precision));

        for (gsize i = 0; i < G_N_ELEMENTS(names[0]) && names[precision][i] != NULL; i++)
            matches |= rafter_slice_is(cell, names[precision][i]);
        if (matches)
            return precision;
    }
    return RAFTER_PRECISION_UNKNOWN;
}

/* Of the figures whose heading names none. */
static RafterLevel read_level(Sheet *sheet)
{
    RafterSlice cell = get_cell(sheet, RAFTER_HEADING_LEVEL);
    RafterLevel level = rafter_unit_level(cell);

    return level != RAFTER_LEVEL_OTHER ? level : rafter_reader_assume_level(sheet->reader, RAFTER_LEVEL_DRAM);
}

static RafterFigure read_bytes(Sheet *sheet, RafterLevel level, RafterFigure *written)
{
    RafterFigure read = read_figure(sheet, RAFTER_HEADING_BYTES_READ, level);
    RafterFigure sum = {0};

    *written = read_figure(sheet, RAFTER_HEADING_BYTES_WRITTEN, level);
    if (rafter_figure_is_known(read) && rafter_figure_is_known(*written))
        sum = rafter_figure_imported(read.value + written->value);
    return first_known(read_figure(sheet, RAFTER_HEADING_BYTES, level), sum);
}

static void read_traffic(Sheet *sheet, RafterLoop *row, RafterLevel heading_level, RafterFigure rate)
{
    RafterCounts *counts = &row->counts;
    RafterFigure written;
    RafterFigure bytes = read_bytes(sheet, heading_level, &written);
    RafterFigure bandwidth = read_figure(sheet, RAFTER_HEADING_BANDWIDTH, heading_level);
    RafterFigure intensity = read_figure(sheet, RAFTER_HEADING_INTENSITY, heading_level);

    intensity = first_known(intensity, rafter_figure_divide(rate, bandwidth));
    check_agreement(row, intensity, rafter_figure_divide(counts->flops, bytes));
    bytes = first_known(bytes, rafter_figure_divide(counts->flops, intensity));
    bytes = first_known(bytes, multiply(bandwidth, counts->seconds));
    if (!rafter_figure_is_known(bytes) && !rafter_figure_is_known(intensity))
        return;

    RafterLevel level = heading_level != NO_LEVEL ? heading_level : read_level(sheet);
    if (rafter_figure_is_known(counts->bytes[level]))
        return;
    if (rafter_figure_is_known(bytes)) {
        counts->bytes[level] = bytes;
        counts->bytes_written[level] = written;
    }
    if (rafter_figure_is_known(intensity) && !rafter_figure_is_known(counts->flops))
        rafter_loop_ensure_rates(row)->intensity[level] = intensity;
}

static void read_row(Sheet *sheet)
{
    RafterSlice name = get_cell(sheet, RAFTER_HEADING_NAME);
    g_autofree char *ordinal = g_strdup_printf("Row %u", sheet->reader->profile->loops->len + 1);
    gboolean is_sum = rafter_slice_is(name, "total") || rafter_slice_is(name, "sum");
    RafterLoop *row = rafter_reader_add_row(sheet->reader, is_sum ? RAFTER_LOOP_KIND_PROGRAM : RAFTER_LOOP_KIND_REGION,
                                            name.length > 0 ? name : rafter_slice_of(ordinal));
    RafterFigure rate = read_figure(sheet, RAFTER_HEADING_RATE, NO_LEVEL);
    RafterFigure flops = read_figure(sheet, RAFTER_HEADING_FLOPS, NO_LEVEL);
    RafterFigure seconds = read_figure(sheet, RAFTER_HEADING_SECONDS, NO_LEVEL);

    check_agreement(row, rate, rafter_figure_divide(flops, seconds));
    row->counts.seconds = first_known(seconds, rafter_figure_divide(flops, rate));
    if (!is_sum)
        row->threads = rafter_reader_uint(sheet->reader, get_cell(sheet, RAFTER_HEADING_THREADS));
    flops = first_known(flops, multiply(rate, seconds));

    RafterPrecision precision = read_precision(sheet);
    if (precision != RAFTER_PRECISION_UNKNOWN)
        rafter_row_add_work(row, precision, RAFTER_OPERATION_UNKNOWN, 0, flops);
    row->counts.flops = flops;
    if (rafter_figure_is_known(rate) && !rafter_figure_is_known(flops))
        *rafter_loop_ensure_rates(row) = (RafterRates){rate, .precision = precision};
    for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++)
        read_traffic(sheet, row, level, rate);
}

/* A comment, or a rule such as the one under a Markdown table's header. */
static gboolean is_decoration(RafterSlice row)
{
    row = rafter_slice_trim(row);
    return rafter_slice_starts(row, "# ") || strspn(row.data, "-=+|:,; \t") >= row.length;
}

/* A row of units under the header would else be a row whose numbers are words. */
static gboolean take_units(Sheet *sheet)
{
    gboolean any = FALSE;

    for (int kind = RAFTER_HEADING_SECONDS; kind < RAFTER_N_HEADINGS; kind++) {
        for (int level = 0; level < RAFTER_N_LEVELS; level++) {
            Column *column = &sheet->layout.columns[kind][level];
            RafterHeading unit = rafter_heading_parse(rafter_table_cell(sheet->table, column->number - 1));

            if (unit.scale > 0 && column->scale <= 1 &&
                ((int)unit.kind == kind ||
                 (unit.kind == RAFTER_HEADING_FLOPS_OR_RATE && kind <= RAFTER_HEADING_RATE))) {
                column->scale = unit.scale;
                any = TRUE;
            }
        }
    }
    return any;
}

static void check_cells(Sheet *sheet)
{
    int cells = rafter_table_n_cells(sheet->table), columns = rafter_table_n_columns(sheet->table);
    char separator = rafter_table_get_separator(sheet->table);

    if (cells > columns || (separator == ' ' && cells < columns))
        rafter_reader_fail(sheet->reader, rafter_table_row(sheet->table).data,
                           _("The row has %d cells and the header %d. Put names and numbers that contain “%c” in "
                             "double quotes, or save the table with tabs between its cells."),
                           cells, columns, separator);
}

/* Where a figure is missing, it may well stand under a heading that Rafter does not know. */
static void warn_of_ignored_columns(const Sheet *sheet)
{
    const int most_named = 8;
    const gboolean *has = sheet->layout.has;
    gboolean has_rate = has[RAFTER_HEADING_RATE] || (has[RAFTER_HEADING_FLOPS] && has[RAFTER_HEADING_SECONDS]);
    gboolean has_traffic = has[RAFTER_HEADING_INTENSITY] || has[RAFTER_HEADING_BANDWIDTH] ||
                           has[RAFTER_HEADING_BYTES] ||
                           (has[RAFTER_HEADING_BYTES_READ] && has[RAFTER_HEADING_BYTES_WRITTEN]);
    g_autoptr(GString) names = g_string_new(NULL);
    int named = 0;

    for (int i = 0; !(has_rate && has_traffic) && i < rafter_table_n_columns(sheet->table) && named < most_named; i++) {
        RafterSlice heading = rafter_table_heading(sheet->table, i);

        if (heading.length > 0 && rafter_heading_parse(heading).kind == RAFTER_HEADING_OTHER &&
            i + 1 != sheet->layout.columns[RAFTER_HEADING_NAME][NO_LEVEL].number)
            g_string_append_printf(names, "%s%s", named++ > 0 ? ", " : "", quote_heading(sheet, i + 1));
    }
    if (named > 0)
        rafter_reader_warn(
            sheet->reader, "columns-ignored",
            N_("Some columns were ignored. Rafter knows headings such as “intensity”, “GFLOP/s”, “FLOPs”, "
               "“bytes” and “time (s)”."))
            ->detail = g_strdup(names->str);
}

static void read_sheet(RafterReader *reader)
{
    char separator = ',';
    const char *header = find_header(reader->text, &separator);
    g_autoptr(RafterTable) table = rafter_table_new(reader, rafter_slice_from(reader->text, header), separator);
    Sheet sheet = {reader, table};

    /* Where the comma is the decimal mark, spreadsheets separate cells with something else. */
    reader->expects_point = separator == ',';
    read_header(&sheet);
    warn_of_ignored_columns(&sheet);
    while (rafter_table_next(table)) {
        if (is_decoration(rafter_table_row(table)) || rafter_table_repeats_header(table) ||
            (reader->profile->loops->len == 0 && take_units(&sheet)))
            continue;

        check_cells(&sheet);
        read_row(&sheet);
    }
}

const RafterFormat rafter_format_spreadsheet = {
    .name = "table",
    .title = "plain table",
    .recognise = recognise,
    .read = read_sheet,
};
