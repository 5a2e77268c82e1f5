/* The CARM Tool: NAME_roofline.csv with a roofline in each row, and NAME_applications.csv with a point in each. */
#include "import/formats/best-roofs.h"
#include "import/formats/formats.h"
#include "import/table.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define ROOF_COLUMNS RAFTER_COLUMNS("FP Inst.", "ISA", "Precision", "Threads")
#define POINT_COLUMNS RAFTER_COLUMNS("Gflops", "AI", "Method", "Name", "ISA")
#define ROOFS_COMMAND "python3 run.py --test roofline"

/* The measurements, in the order of their columns. */
typedef enum {
    TEST_L1,
    TEST_L2,
    TEST_L3,
    TEST_DRAM,
    TEST_FP,
    TEST_FMA,
    N_TESTS,
} Test;

static const char *const test_names[N_TESTS] = {"L1", "L2", "L3", "DRAM", "FP", "FP FMA"};

/* Of 0 bits, the width is the machine's choice. */
static const struct {
    const char *name, *label;
    guint bits;
} instruction_sets[] = {
    {"avx512", "AVX-512", 512}, {"avx2", "AVX2", 256}, {"avx", "AVX", 256},
    {"sse", "SSE", 128},        {"neon", "NEON", 128}, {"sve", "SVE", 0},
};

static const struct {
    const char *name, *label;
    RafterOperation operation;
} instructions[] = {
    {"add", "add", RAFTER_OPERATION_ADD},
    {"mul", "multiply", RAFTER_OPERATION_MULTIPLY},
    {"div", "divide", RAFTER_OPERATION_DIVIDE},
    {"fma", "FMA", RAFTER_OPERATION_FMA},
};

typedef struct {
    char *name; /* "avx512 dp 56 threads 4:1" */
    RafterSlice instruction_set, instruction;
    RafterPrecision precision;
    guint threads, loads, stores;
    RafterFigure rates[N_TESTS];
} Row;

typedef struct {
    int instruction_set, precision, threads, loads, stores, instruction;
    int tests[N_TESTS];
} Columns;

static RafterPrecision precision_of(RafterSlice cell)
{
    if (rafter_slice_is(cell, "dp") || rafter_slice_is(cell, "fp64"))
        return RAFTER_PRECISION_FP64;
    if (rafter_slice_is(cell, "sp") || rafter_slice_is(cell, "fp32"))
        return RAFTER_PRECISION_FP32;
    return RAFTER_PRECISION_UNKNOWN;
}

static gboolean next_whole_row(RafterReader *reader, RafterTable *table)
{
    if (!rafter_table_next(table))
        return FALSE;
    if (rafter_table_is_cut_short(table)) {
        rafter_reader_fail(reader, rafter_table_row(table).data, _("The row is cut short. Remove it."));
        return FALSE;
    }
    return TRUE;
}

/* Roofs */

static gboolean recognise_roofs(RafterSlice text)
{
    return rafter_table_find_header(text, ROOF_COLUMNS, NULL) != NULL;
}

/* The upper header holds pairs such as "L1 Size:,32", in KiB. */
static void read_machine(RafterReader *reader, const RafterTable *upper)
{
    static const char *const sizes[] = {"L1 Size:", "L2 Size:", "L3 Size:"};
    RafterSlice name = rafter_table_heading(upper, rafter_table_column(upper, "Name:") + 1);

    if (!rafter_slice_is(name, "unnamed") && !rafter_slice_ends(name, ":"))
        rafter_reader_name_machine(reader, name);
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        int column = rafter_table_column(upper, sizes[i]);
        RafterSlice cell = rafter_table_heading(upper, column + 1);
        RafterCache cache = {.level = (RafterLevel)(RAFTER_LEVEL_L1 + i)};

        if (column >= 0 && cell.length > 0 && g_ascii_isdigit(cell.data[0]))
            cache.size_bytes = rafter_whole_bytes(rafter_reader_count(reader, cell).value * 1024);
        if (cache.size_bytes > 0)
            g_array_append_val(reader->profile->machine->caches, cache);
    }
}

/* N_TESTS for another heading. */
static int find_test(RafterSlice heading)
{
    int test = 0;

    if (rafter_slice_starts(heading, "FP") && rafter_slice_ends(heading, "FMA"))
        return TEST_FMA;
    while (test < N_TESTS && !rafter_slice_is(heading, test_names[test]))
        test++;
    return test;
}

/* The lower header repeats its units. The upper one, if it is still there, tells the rates apart; else their order. */
static Columns find_columns(RafterReader *reader, const RafterTable *table, const RafterTable *upper)
{
    Columns columns = {
        rafter_table_column(table, "ISA"),
        rafter_table_column(table, "Precision"),
        rafter_table_column(table, "Threads"),
        rafter_table_column(table, "Loads"),
        rafter_table_column(table, "Stores"),
        rafter_table_column(table, "FP Inst."),
        {-1, -1, -1, -1, -1, -1},
    };
    int found = 0;

    for (int column = 0; column < rafter_table_n_columns(table); column++) {
        RafterSlice unit = rafter_table_heading(table, column);

        if (!rafter_slice_is(unit, "GB/s") && !rafter_slice_is(unit, "Gflop/s"))
            continue;

        int test = upper != NULL ? find_test(rafter_table_heading(upper, column)) : found;
        if (test < N_TESTS) {
            columns.tests[test] = column;
        } else if (upper != NULL) {
            rafter_reader_fail(reader, unit.data,
                               _("Above column %d stands “%s”. Name it L1, L2, L3, DRAM, FP or FP FMA."), column + 1,
                               rafter_reader_quote(reader, rafter_table_heading(upper, column)));
        }
        found++;
    }
    if (upper == NULL && found != N_TESTS) {
        rafter_reader_fail(reader, rafter_table_heading(table, 0).data,
                           _("The header that names the levels is missing above this one. Put it back."));
    }
    return columns;
}

static void read_row(RafterReader *reader, const RafterTable *table, const Columns *columns, GArray *rows)
{
    Row row = {
        .instruction_set = rafter_table_cell(table, columns->instruction_set),
        .instruction = rafter_table_cell(table, columns->instruction),
        .precision = precision_of(rafter_table_cell(table, columns->precision)),
        .threads = rafter_reader_uint(reader, rafter_table_cell(table, columns->threads)),
        .loads = rafter_reader_uint(reader, rafter_table_cell(table, columns->loads)),
        .stores = rafter_reader_uint(reader, rafter_table_cell(table, columns->stores)),
    };
    g_autofree char *instruction_set = rafter_slice_dup(row.instruction_set);

    if (row.precision == RAFTER_PRECISION_UNKNOWN) {
        rafter_reader_fail(reader, rafter_table_row(table).data, _("The precision “%s” must be “dp” or “sp”."),
                           rafter_reader_quote(reader, rafter_table_cell(table, columns->precision)));
        return;
    }
    for (int test = 0; test < N_TESTS; test++) {
        row.rates[test] =
            rafter_figure_scale(rafter_reader_number(reader, rafter_table_cell(table, columns->tests[test])), 1e9);
    }

    g_autofree char *name =
        g_strdup_printf("%s %s threads=%u loads=%u stores=%u", instruction_set,
                        row.precision == RAFTER_PRECISION_FP64 ? "dp" : "sp", row.threads, row.loads, row.stores);
    row.name = g_ascii_strdown(name, -1);
    g_array_append_val(rows, row);
}

static void add_compute_roof(RafterBestRoofs *roofs, const Row *row, RafterSlice instruction, RafterFigure rate)
{
    g_autofree char *precision = rafter_precision_label(row->precision);
    g_autofree char *written_set = rafter_slice_dup(row->instruction_set);
    g_autofree char *written_instruction = rafter_slice_dup(instruction);
    const char *set_label = written_set, *instruction_label = written_instruction;
    RafterRoofResult result = {.kind = RAFTER_ROOF_COMPUTE,
                               .threads = row->threads,
                               .precision = row->precision,
                               .kernel = row->name,
                               .rate = rate};

    if (rafter_slice_ends(row->instruction_set, "scalar")) {
        set_label = "scalar";
        result.lanes = 1;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(instruction_sets); i++) {
        if (rafter_slice_is(row->instruction_set, instruction_sets[i].name)) {
            set_label = instruction_sets[i].label;
            result.lanes = instruction_sets[i].bits / (row->precision == RAFTER_PRECISION_FP64 ? 64 : 32);
        }
    }
    for (gsize i = 0; i < G_N_ELEMENTS(instructions); i++) {
        if (rafter_slice_is(instruction, instructions[i].name)) {
            instruction_label = instructions[i].label;
            result.operation = instructions[i].operation;
        }
    }

    g_autofree char *name = g_strjoin(" ", precision, set_label, instruction_label, NULL);
    result.roof = name;
    rafter_best_roofs_add(roofs, &result);
}

static void add_roofs(RafterBestRoofs *roofs, const Row *row)
{
    add_compute_roof(roofs, row, rafter_slice_of("fma"), row->rates[TEST_FMA]);
    add_compute_roof(roofs, row, row->instruction, row->rates[TEST_FP]);
    for (int test = TEST_L1; test <= TEST_DRAM; test++) {
        rafter_best_roofs_add(roofs, &(RafterRoofResult){
                                         .roof = test_names[test],
                                         .kind = RAFTER_ROOF_MEMORY,
                                         .threads = row->threads,
                                         .level = rafter_unit_level(rafter_slice_of(test_names[test])),
                                         .omits_write_allocate = test != TEST_L1 && row->stores > 0,
                                         .kernel = row->name,
                                         .rate = row->rates[test],
                                         .instruction_bytes_per_second = row->rates[test],
                                         .loads = row->loads,
                                         .stores = row->stores,
                                     });
    }
}

/* Whether every word of a setting such as "avx2 threads=56" is a word of the row's name. */
static gboolean has_setting(const Row *row, RafterSlice setting)
{
    RafterSlice wanted;

    while (rafter_slice_next_word(&setting, &wanted)) {
        RafterSlice rest = rafter_slice_of(row->name), word;
        gboolean found = FALSE;

        while (!found && rafter_slice_next_word(&rest, &word))
            found = word.length == wanted.length && g_ascii_strncasecmp(word.data, wanted.data, word.length) == 0;
        if (!found)
            return FALSE;
    }
    return TRUE;
}

/* Without --pick, every row has the empty setting. */
static void add_picked_rows(RafterReader *reader, RafterBestRoofs *roofs, const GArray *rows)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    RafterSlice setting = rafter_slice_of(reader->options->pick != NULL ? reader->options->pick : "");
    gboolean found = FALSE;

    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);

        g_ptr_array_add(names, row->name);
        if (has_setting(row, setting)) {
            add_roofs(roofs, row);
            found = TRUE;
        }
    }
    if (!found && rows->len > 0)
        add_roofs(roofs, &g_array_index(rows, Row, rafter_reader_pick(reader, names, 0)));
}

static void clear_row(gpointer row)
{
    g_free(((Row *)row)->name);
}

static void read_roofs(RafterReader *reader)
{
    g_autoptr(RafterTable) upper = rafter_table_open(reader, reader->text, RAFTER_COLUMNS("L1 Size:", "Name:"));
    g_autoptr(RafterTable) table = rafter_table_open(reader, reader->text, ROOF_COLUMNS);
    g_autoptr(RafterBestRoofs) roofs = rafter_best_roofs_new(reader);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));

    if (table == NULL)
        return;
    g_array_set_clear_func(rows, clear_row);
    if (upper != NULL)
        read_machine(reader, upper);

    Columns columns = find_columns(reader, table, upper);
    while (next_whole_row(reader, table)) {
        if (!rafter_table_repeats_header(table) && rafter_table_n_cells(table) > 1 &&
            rafter_slice_find(rafter_table_row(table), "L1 Size:") == NULL)
            read_row(reader, table, &columns, rows);
    }
    add_picked_rows(reader, roofs, rows);
    if (rafter_best_roofs_is_empty(roofs))
        rafter_reader_fail(reader, NULL, _("It holds no measurements. Run the CARM Tool: %s"), ROOFS_COMMAND);
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS, ROOFS_COMMAND);
}

const RafterFormat rafter_format_carm_roofs = {
    .name = "carm-roofs",
    .title = "CARM Tool roofs",
    .recognise = recognise_roofs,
    .read = read_roofs,
};

/* Applications */

typedef struct {
    int name, precision, threads, intensity, rate, bandwidth, seconds;
} PointColumns;

static gboolean recognise_points(RafterSlice text)
{
    return rafter_table_find_header(text, POINT_COLUMNS, NULL) != NULL;
}

/* The tool counts the bytes of loads and stores, which are those of L1. */
static void read_point(RafterReader *reader, const RafterTable *table, const PointColumns *columns)
{
    RafterLoop *row = rafter_reader_add_row(reader, RAFTER_LOOP_KIND_REGION, rafter_table_cell(table, columns->name));
    RafterFigure intensity = rafter_reader_number(reader, rafter_table_cell(table, columns->intensity));
    RafterFigure rate = rafter_reader_number(reader, rafter_table_cell(table, columns->rate));
    RafterFigure bandwidth = rafter_reader_number(reader, rafter_table_cell(table, columns->bandwidth));
    RafterFigure seconds = rafter_reader_number(reader, rafter_table_cell(table, columns->seconds));

    row->threads = rafter_reader_uint(reader, rafter_table_cell(table, columns->threads));
    if (seconds.value == 0) {
        RafterRates *rates = rafter_loop_ensure_rates(row);

        rates->flops_per_second = rafter_figure_scale(rate, 1e9);
        rates->intensity[RAFTER_LEVEL_L1] = intensity;
        rates->precision = precision_of(rafter_table_cell(table, columns->precision));
        return;
    }

    RafterFigure flops = rafter_figure_scale(rate, 1e9 * seconds.value);
    row->counts.seconds = seconds;
    rafter_row_add_work(row, precision_of(rafter_table_cell(table, columns->precision)), RAFTER_OPERATION_UNKNOWN, 0,
                        flops);
    row->counts.bytes[RAFTER_LEVEL_L1] = intensity.value != 0 && flops.value != 0
                                             ? rafter_figure_divide(flops, intensity)
                                             : rafter_figure_scale(bandwidth, 1e9 * seconds.value);
}

static void read_points(RafterReader *reader)
{
    g_autoptr(RafterTable) table = rafter_table_open(reader, reader->text, POINT_COLUMNS);

    if (table == NULL)
        return;

    PointColumns columns = {
        rafter_table_column(table, "Name"),    rafter_table_column(table, "Precision"),
        rafter_table_column(table, "Threads"), rafter_table_column(table, "AI"),
        rafter_table_column(table, "Gflops"),  rafter_table_column(table, "Bandwidth"),
        rafter_table_column(table, "Time"),
    };
    int method = rafter_table_column(table, "Method");
    while (next_whole_row(reader, table)) {
        /* Rows of sums or units, which a spreadsheet's user adds, have neither. */
        gboolean is_result =
            rafter_table_cell(table, method).length + rafter_table_cell(table, columns.name).length > 0;

        if (is_result && !rafter_table_repeats_header(table) && rafter_table_n_cells(table) > 1)
            read_point(reader, table, &columns);
    }
    if (reader->profile->loops->len == 0) {
        rafter_reader_fail(reader, NULL, _("It holds no measurements. Run the CARM Tool: %s"),
                           "python3 PMU_AI_Calculator.py PROGRAM");
    }
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS, ROOFS_COMMAND);
}

const RafterFormat rafter_format_carm_applications = {
    .name = "carm-applications",
    .title = "CARM Tool applications",
    .recognise = recognise_points,
    .read = read_points,
};
