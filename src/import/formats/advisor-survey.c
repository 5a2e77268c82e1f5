/* Intel Advisor's survey and top-down reports as CSV, and tables of its Python API's fields. */
#include "import/formats/advisor.h"
#include "import/table.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define NAME_COLUMN "Function Call Sites and Loops"
#define NAME_FIELD "function_call_sites_and_loops"

/* Half of the last digit printed; and the count below which that digit is worth more than one per cent. */
#define ROUNDING 0.0005
#define FEW_GFLOP 0.05

#define COUNT(member) G_STRUCT_OFFSET(RafterCounts, member)

/* Each heading follows "Self " or "Total ". */
static const struct {
    const char *heading;
    const char *heading_of_2016;
    glong offset;
    gboolean is_time;
} figures[] = {
    {"Elapsed Time", "Elapsed Time", COUNT(seconds), TRUE},
    {"Time", NULL, COUNT(cpu_seconds), TRUE},
    {"GFLOP", "GFLOP", COUNT(flops), FALSE},
    {"GINTOP", NULL, COUNT(intops), FALSE},
    {"Memory GB", "L1 GB", COUNT(bytes[RAFTER_LEVEL_L1]), FALSE},
    {"L2 GB", NULL, COUNT(bytes[RAFTER_LEVEL_L2]), FALSE},
    {"L3 GB", NULL, COUNT(bytes[RAFTER_LEVEL_L3]), FALSE},
    {"L4 GB", NULL, COUNT(bytes[RAFTER_LEVEL_L4]), FALSE},
    {"DRAM GB", NULL, COUNT(bytes[RAFTER_LEVEL_DRAM]), FALSE},
    {"Stored GB", NULL, COUNT(bytes_written[RAFTER_LEVEL_L1]), FALSE},
    {"L2 Stored GB", NULL, COUNT(bytes_written[RAFTER_LEVEL_L2]), FALSE},
    {"L3 Stored GB", NULL, COUNT(bytes_written[RAFTER_LEVEL_L3]), FALSE},
    {"L4 Stored GB", NULL, COUNT(bytes_written[RAFTER_LEVEL_L4]), FALSE},
    {"DRAM Stored GB", NULL, COUNT(bytes_written[RAFTER_LEVEL_DRAM]), FALSE},
};

#define N_FIGURES G_N_ELEMENTS(figures)

typedef enum {
    NAME,
    LOCATION,
    FULL_PATH,
    MODULE,
    OWN_ID,
    PARENT_ID,
    THREADS,
    TYPES,
    LANES,
    LOOP_TYPE,
    ENTRIES,
    ITERATIONS,
    TRIP_COUNT,
    FLOPS,
    RATE,
    INTENSITY,
    N_COLUMNS,
} Column;

static const char *const headings[N_COLUMNS][2] = {
    [NAME] = {NAME_COLUMN},
    [LOCATION] = {"Source Location"},
    [FULL_PATH] = {"Source Full Path"},
    [MODULE] = {"Module"},
    [OWN_ID] = {"Loop Function ID"}, /* What "Parent ID" refers to; "ID" is another number. */
    [PARENT_ID] = {"Parent ID"},
    [THREADS] = {"Thread Count"},
    [TYPES] = {"Data Types"},
    [LANES] = {"Vector Length"},
    [LOOP_TYPE] = {"Type"},
    [ENTRIES] = {"Call Count"},
    [ITERATIONS] = {"Trip Count Total"},
    [TRIP_COUNT] = {"Average Trip Count"},
    [FLOPS] = {"Self GFLOP", "GFLOP"},
    [RATE] = {"Self GFLOPS", "GFLOPS"},
    [INTENSITY] = {"Self AI", "AI"},
};

/* A row of the file. */
typedef struct {
    RafterLoop *loop; /* The profile's, but for a child. */
    gboolean is_child;
    gboolean is_counted; /* Its cell of FLOPs is not empty. */
    RafterSlice types, own_id, parent_id;
    guint lanes;
    guint owner; /* The position of the row that a child is a part of; else its own. */
} Row;

typedef struct {
    RafterReader *reader;
    RafterTable *table;
    int columns[N_COLUMNS], self[N_FIGURES], total[N_FIGURES];
    GArray *rows;
} Survey;

static gboolean recognise(RafterSlice text)
{
    return rafter_table_find_header(text, RAFTER_COLUMNS(NAME_COLUMN), NULL) != NULL ||
           rafter_table_find_header(text, RAFTER_COLUMNS(NAME_FIELD), NULL) != NULL ||
           rafter_advisor_is_unreadable(text);
}

static int find_column(const RafterTable *table, const char *prefix, const char *heading, const char *older)
{
    g_autofree char *name = g_strconcat(prefix, heading, NULL);
    int column = rafter_table_column(table, name);

    if (column < 0)
        column = rafter_table_column(table, g_strdelimit(name, " ", '_'));
    return column < 0 && older != NULL ? rafter_table_column(table, older) : column;
}

static void find_columns(Survey *survey)
{
    for (Column column = 0; column < N_COLUMNS; column++)
        survey->columns[column] = find_column(survey->table, "", headings[column][0], headings[column][1]);
    if (survey->columns[INTENSITY] < 0)
        survey->columns[INTENSITY] = find_column(survey->table, "Self ", "Arithmetic Intensity", NULL);
    for (gsize i = 0; i < N_FIGURES; i++) {
        survey->self[i] = find_column(survey->table, "Self ", figures[i].heading, figures[i].heading_of_2016);
        survey->total[i] = find_column(survey->table, "Total ", figures[i].heading, NULL);
    }
}

static RafterSlice cell_of(const Survey *survey, Column column)
{
    return rafter_table_cell(survey->table, survey->columns[column]);
}

static gboolean is_bound(RafterSlice cell)
{
    return rafter_slice_starts(cell, "<");
}

static RafterFigure read_number(RafterReader *reader, RafterSlice cell)
{
    return is_bound(cell) ? (RafterFigure){0} : rafter_reader_number(reader, cell);
}

static RafterFigure read_seconds(RafterReader *reader, RafterSlice cell)
{
    RafterSlice unit = {0};
    RafterFigure time = is_bound(cell) ? (RafterFigure){0} : rafter_reader_quantity(reader, cell, &unit);

    if (!rafter_figure_is_known(time) || unit.length == 0)
        return time;
    if (rafter_unit_seconds(unit) == 0)
        rafter_reader_fail(reader, cell.data, _("“%s” is not a time. To write the file again, run: %s"),
                           rafter_reader_quote(reader, cell), RAFTER_ADVISOR_SURVEY);
    return rafter_figure_scale(time, rafter_unit_seconds(unit));
}

/* Whether any figure is known. */
static gboolean read_counts(const Survey *survey, const int *columns, RafterCounts *counts)
{
    gboolean any = FALSE;

    for (gsize i = 0; i < N_FIGURES; i++) {
        RafterSlice cell = rafter_table_cell(survey->table, columns[i]);
        RafterFigure *figure = G_STRUCT_MEMBER_P(counts, figures[i].offset);

        *figure = figures[i].is_time ? read_seconds(survey->reader, cell)
                                     : rafter_figure_scale(read_number(survey->reader, cell), RAFTER_ADVISOR_GIGA);
        any |= rafter_figure_is_known(*figure);
    }
    return any;
}

/* The printed rate has more digits than a tiny count, and stands in where the report has no counts. */
static void read_rates(const Survey *survey, RafterLoop *loop)
{
    RafterCounts *counts = &loop->counts;
    RafterFigure rate = rafter_figure_scale(read_number(survey->reader, cell_of(survey, RATE)), RAFTER_ADVISOR_GIGA);
    RafterFigure intensity = read_number(survey->reader, cell_of(survey, INTENSITY));
    double flops = rate.value * counts->seconds.value;

    if (counts->flops.value > 0 && counts->flops.value < FEW_GFLOP * RAFTER_ADVISOR_GIGA &&
        rate.value > counts->flops.value && fabs(flops - counts->flops.value) <= ROUNDING * RAFTER_ADVISOR_GIGA)
        counts->flops.value = flops;

    if (cell_of(survey, FLOPS).length == 0 && rate.value > 0) {
        rafter_loop_ensure_rates(loop)->flops_per_second = rate;
        if (intensity.value > 0)
            loop->rates->intensity[RAFTER_LEVEL_L1] = intensity;
    }
}

/* Unknown where the cell lists one number for each part of the loop. */
static RafterFigure read_single(const Survey *survey, Column column)
{
    RafterSlice cell = cell_of(survey, column);

    return cell.length > 0 && g_ascii_isdigit(cell.data[0]) && rafter_slice_find(cell, ";") == NULL
               ? rafter_reader_count(survey->reader, cell)
               : (RafterFigure){0};
}

static void read_trips(const Survey *survey, RafterLoop *loop)
{
    RafterFigure entries = read_single(survey, ENTRIES);
    RafterFigure trips = read_single(survey, TRIP_COUNT);

    if (loop->kind != RAFTER_LOOP_KIND_LOOP) {
        loop->calls = entries;
        return;
    }
    loop->entries = entries;
    loop->iterations = read_single(survey, ITERATIONS);
    if (!rafter_figure_is_known(loop->iterations) && rafter_figure_is_known(entries) && rafter_figure_is_known(trips))
        loop->iterations = rafter_figure_estimated(entries.value * trips.value);
}

static void read_place(const Survey *survey, RafterLoop *loop, RafterSlice name)
{
    rafter_advisor_describe_row(loop, name, cell_of(survey, LOCATION));
    if (loop->file != NULL && rafter_slice_ends(cell_of(survey, FULL_PATH), loop->file)) {
        g_free(loop->file);
        loop->file = rafter_slice_dup(cell_of(survey, FULL_PATH));
    }
    if (cell_of(survey, MODULE).length > 0)
        loop->module = rafter_slice_dup(cell_of(survey, MODULE));
}

static void read_row(Survey *survey)
{
    RafterSlice name = cell_of(survey, NAME);
    double lanes = rafter_slice_starts(cell_of(survey, LOOP_TYPE), "Scalar") ? 1 : read_single(survey, LANES).value;
    Row row = {
        .is_child = rafter_slice_take(&name, "[child]-"),
        .is_counted = cell_of(survey, FLOPS).length > 0,
        .types = cell_of(survey, TYPES),
        .own_id = cell_of(survey, OWN_ID),
        .parent_id = cell_of(survey, PARENT_ID),
        .lanes = lanes <= G_MAXUINT16 ? (guint)lanes : 0,
        .owner = survey->rows->len,
    };
    RafterCounts total = {0};

    if (row.is_child) {
        row.loop = rafter_loop_new(RAFTER_LOOP_KIND_LOOP);
        row.loop->name = rafter_slice_dup(name);
    } else {
        row.loop = rafter_reader_add_row(survey->reader, RAFTER_LOOP_KIND_LOOP, name);
    }
    read_place(survey, row.loop, name);
    read_counts(survey, survey->self, &row.loop->counts);
    if (read_counts(survey, survey->total, &total))
        *rafter_loop_ensure_total(row.loop) = total;
    read_rates(survey, row.loop);
    read_trips(survey, row.loop);
    row.loop->threads = rafter_reader_uint(survey->reader, cell_of(survey, THREADS));
    if (is_bound(cell_of(survey, FLOPS)))
        rafter_warnings_add(&row.loop->warnings, "below-resolution",
                            N_("It does fewer than a million FLOPs, which Advisor does not print."));
    g_array_append_val(survey->rows, row);
}

/* What stands between reports that were appended to each other, or after the last. */
static gboolean is_other_text(const Survey *survey)
{
    RafterSlice first = rafter_table_cell(survey->table, 0);

    return rafter_table_repeats_header(survey->table) || rafter_slice_starts(first, "Survey Data version") ||
           (rafter_table_n_cells(survey->table) == 1 && !rafter_slice_starts(first, "["));
}

/* A spreadsheet's row of sums. The top-down report's own "Total" has no self figures. */
static gboolean is_sum(const Survey *survey)
{
    RafterSlice name = cell_of(survey, NAME);
    RafterSlice label = name.length > 0 ? name : rafter_table_cell(survey->table, 0);

    return rafter_slice_is(label, "Total") && cell_of(survey, LOCATION).length == 0 &&
           cell_of(survey, MODULE).length == 0 && (name.length == 0 || cell_of(survey, FLOPS).length > 0);
}

static void read_rows(Survey *survey)
{
    while (rafter_table_next(survey->table)) {
        if (rafter_table_is_cut_short(survey->table))
            rafter_reader_fail(survey->reader, rafter_table_row(survey->table).data,
                               _("The file ends inside a row. To write it again, run: %s"), RAFTER_ADVISOR_SURVEY);
        else if (!is_other_text(survey) && !is_sum(survey))
            read_row(survey);
    }
}

static Row *row_at(const Survey *survey, guint position)
{
    return &g_array_index(survey->rows, Row, position);
}

static void add_part(Row *parent, const Row *child)
{
    RafterLoopPart *part = rafter_loop_add_part(parent->loop);

    part->symbol = g_strdup(child->loop->function);
    part->lanes = child->lanes;
    part->entries = child->loop->entries;
    part->iterations = child->loop->iterations;
    part->counts = child->loop->counts;
    if (parent->types.length == 0)
        parent->types = child->types;
}

/* A child follows its parent, unless a spreadsheet has sorted the rows. One whose parent is gone becomes a row. */
static void attach_children(Survey *survey)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Row *above = NULL;

    for (guint i = survey->rows->len; i-- > 0;) {
        if (!row_at(survey, i)->is_child)
            g_hash_table_insert(by_name, row_at(survey, i)->loop->name, row_at(survey, i));
    }
    for (guint i = 0; i < survey->rows->len; i++) {
        Row *row = row_at(survey, i);
        if (!row->is_child) {
            above = row;
            continue;
        }

        Row *parent = g_hash_table_lookup(by_name, row->loop->name);
        if (above != NULL && (parent != NULL ? g_str_equal(above->loop->name, row->loop->name)
                                             : g_str_equal(above->loop->function, row->loop->function)))
            parent = above;
        if (parent != NULL) {
            add_part(parent, row);
            row->owner = parent->owner;
            g_clear_pointer(&row->loop, rafter_loop_free);
        } else {
            g_ptr_array_add(survey->reader->profile->loops, row->loop);
        }
    }
}

/* In 2016 only the parts have FLOPs, bytes and an elapsed time. */
static void sum_parts(RafterLoop *loop)
{
    RafterCounts sum = {0};

    for (guint i = 0; i < loop->parts->len; i++)
        rafter_counts_accumulate(&sum, &g_array_index(loop->parts, RafterLoopPart, i).counts);
    for (gsize i = 0; i < N_FIGURES; i++) {
        RafterFigure *own = G_STRUCT_MEMBER_P(&loop->counts, figures[i].offset);
        RafterFigure of_parts = G_STRUCT_MEMBER(RafterFigure, &sum, figures[i].offset);

        if (own->value == 0 && rafter_figure_is_known(of_parts))
            *own = of_parts;
    }
}

static void forget_level(RafterCounts *counts, RafterLevel level)
{
    if (counts != NULL)
        counts->bytes[level] = counts->bytes_written[level] = (RafterFigure){0};
}

/* A level that was not simulated has 0 in every row. */
static void forget_if_unsimulated(const GPtrArray *loops, RafterLevel level)
{
    for (guint i = 0; i < loops->len; i++) {
        const RafterLoop *loop = g_ptr_array_index(loops, i);

        if (loop->counts.bytes[level].value != 0 || (loop->total != NULL && loop->total->bytes[level].value != 0))
            return;
    }
    for (guint i = 0; i < loops->len; i++) {
        RafterLoop *loop = g_ptr_array_index(loops, i);

        forget_level(&loop->counts, level);
        forget_level(loop->total, level);
        for (guint part = 0; loop->parts != NULL && part < loop->parts->len; part++)
            forget_level(&g_array_index(loop->parts, RafterLoopPart, part).counts, level);
    }
}

static void link_parents(const Survey *survey)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < survey->rows->len; i++) {
        const Row *row = row_at(survey, i);

        if (row->loop != NULL)
            row->loop->id = g_strdup_printf("%u", i + 1);
        if (row->own_id.length > 0 && row_at(survey, row->owner)->loop->kind == RAFTER_LOOP_KIND_LOOP &&
            rafter_figure_is_known(row_at(survey, row->owner)->loop->counts.cpu_seconds))
            g_hash_table_insert(by_id, rafter_slice_dup(row->own_id), row_at(survey, row->owner)->loop);
    }
    for (guint i = 0; i < survey->rows->len; i++) {
        const Row *row = row_at(survey, i);
        g_autofree char *id = rafter_slice_dup(row->parent_id);
        const RafterLoop *parent = g_hash_table_lookup(by_id, id);

        if (row->loop != NULL && parent != NULL && parent != row->loop)
            row->loop->parent_id = g_strdup(parent->id);
    }
}

static void finish_rows(Survey *survey)
{
    attach_children(survey);
    for (guint i = 0; i < survey->rows->len; i++) {
        const Row *row = row_at(survey, i);
        if (row->loop == NULL)
            continue;

        if (!row->is_counted && row->loop->parts != NULL)
            sum_parts(row->loop);
        rafter_advisor_set_flops(row->loop, row->loop->counts.flops, row->types);

        /* Not in the mix, which sets a ceiling: a loop that Advisor calls scalar may hold vector instructions. */
        row->loop->lanes = row->lanes;
    }
    for (RafterLevel level = RAFTER_LEVEL_L2; level <= RAFTER_LEVEL_DRAM; level++)
        forget_if_unsimulated(survey->reader->profile->loops, level);
    link_parents(survey);
    rafter_advisor_derive_threads(survey->reader, 0);
}

static void read_file(RafterReader *reader)
{
    gboolean is_report = rafter_table_find_header(reader->text, RAFTER_COLUMNS(NAME_COLUMN), NULL) != NULL;
    g_autoptr(RafterTable) table =
        rafter_table_open(reader, reader->text, RAFTER_COLUMNS(is_report ? NAME_COLUMN : NAME_FIELD));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    Survey survey = {.reader = reader, .table = table, .rows = rows};
    if (table == NULL) {
        rafter_advisor_refuse(reader);
        return;
    }

    find_columns(&survey);
    read_rows(&survey);
    finish_rows(&survey);
    if (rows->len == 0)
        rafter_reader_fail(reader, NULL, _("It holds no loops or functions. To collect them, run: %s"),
                           RAFTER_ADVISOR_COLLECT "; " RAFTER_ADVISOR_SURVEY);
    rafter_advisor_advise(reader, RAFTER_ADVISOR_SURVEY);
}

const RafterFormat rafter_format_advisor_survey = {
    .name = "advisor-survey",
    .title = RAFTER_ADVISOR_TITLE,
    .recognise = recognise,
    .read = read_file,
};
