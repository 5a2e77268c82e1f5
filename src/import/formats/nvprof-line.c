#include "import/formats/nvprof-line.h"

#include "import/unit.h"

/* How a line of text falls into cells. */
enum {
    SUMMARY_TYPE,
    SUMMARY_PERCENT,
    SUMMARY_TIME,
    SUMMARY_CALLS,
    SUMMARY_NAME = 7,
    SUMMARY_CELLS
};
enum {
    METRIC_CALLS,
    METRIC_NAME,
    METRIC_LEAST,
    METRIC_MOST,
    METRIC_AVERAGE,
    METRIC_TOTAL
};

void rafter_nvprof_line_clear(RafterNvprofLine *line)
{
    g_clear_pointer(&line->table, rafter_table_free);
    g_clear_pointer(&line->cells, g_array_unref);
}

RafterSlice rafter_nvprof_cell(const RafterNvprofLine *line, int column)
{
    if (column < 0 || (guint)column >= line->cells->len)
        return (RafterSlice){line->text.data, 0};
    return g_array_index(line->cells, RafterSlice, column);
}

static void start_line(RafterNvprofLine *line, RafterSlice text)
{
    g_clear_pointer(&line->table, rafter_table_free);
    if (line->cells == NULL)
        line->cells = g_array_new(FALSE, FALSE, sizeof(RafterSlice));
    g_array_set_size(line->cells, 0);
    line->text = rafter_slice_trim(text);
}

static void split_csv(RafterNvprofLine *line, RafterSlice text, char separator)
{
    line->table = rafter_table_new(NULL, text, separator);
    if (!rafter_table_next(line->table))
        return;
    for (int i = 0, count = rafter_table_n_cells(line->table); i < count; i++) {
        RafterSlice cell = rafter_table_cell(line->table, i);

        g_array_append_val(line->cells, cell);
    }
}

/* Two blanks part the cells, which may hold single ones. The last of `most` cells takes the rest. */
static void split_at_gaps(RafterNvprofLine *line, guint most)
{
    RafterSlice rest = line->text, cell;

    while (line->cells->len + 1 < most && rafter_slice_cut(rest, "  ", &cell, &rest))
        g_array_append_val(line->cells, cell);
    g_array_append_val(line->cells, rest);
}

static void split_summary(RafterNvprofLine *line)
{
    RafterSlice rest = line->text, word = {rest.data, 0};

    if (rest.length > 0 && !g_ascii_isdigit(rest.data[0]))
        rafter_slice_cut(rest, ":", &word, &rest);
    g_array_append_val(line->cells, word);
    while (line->cells->len < SUMMARY_NAME && rafter_slice_next_word(&rest, &word))
        g_array_append_val(line->cells, word);
    rest = rafter_slice_trim(rest);
    if (rest.length > 0)
        g_array_append_val(line->cells, rest);
}

/* The description, of any number of words, is left out. */
static void split_metric(RafterNvprofLine *line, guint cells)
{
    RafterSlice rest = line->text, word;

    while (rafter_slice_next_word(&rest, &word))
        g_array_append_val(line->cells, word);
    if (line->cells->len > cells)
        g_array_remove_range(line->cells, METRIC_LEAST, line->cells->len - cells);
}

gboolean rafter_nvprof_read_note(RafterSlice text, RafterSlice *note)
{
    RafterSlice process;

    text = rafter_slice_trim(text);
    gboolean quoted = rafter_slice_take(&text, "\"");

    if (!rafter_slice_take(&text, "==") || !rafter_slice_cut(text, "==", &process, note) || process.length == 0 ||
        !g_ascii_isdigit(process.data[0]))
        return FALSE;

    /* A spreadsheet pads the line with empty cells. */
    while (note->length > 0 && strchr(",;\t", note->data[note->length - 1]) != NULL)
        note->length--;
    if (quoted)
        rafter_slice_take_end(note, "\"");
    return TRUE;
}

static int find_column(const RafterNvprofLine *line, const char *name)
{
    for (guint i = 0; i < line->cells->len; i++)
        if (rafter_slice_is(g_array_index(line->cells, RafterSlice, i), name))
            return (int)i;
    return -1;
}

static int find_either(const RafterNvprofLine *line, const char *first, const char *second)
{
    int column = find_column(line, first);

    return column >= 0 ? column : find_column(line, second);
}

static gboolean has_columns(const RafterNvprofLine *line, const char *const *names)
{
    for (; *names != NULL; names++)
        if (find_column(line, *names) < 0)
            return FALSE;
    return TRUE;
}

static const RafterNvprofHeader no_columns = {NVPROF_NO_TABLE, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

static gboolean find_columns(const RafterNvprofLine *line, char separator, RafterNvprofHeader *header)
{
    *header = no_columns;
    header->separator = separator;
    header->n_columns = (int)line->cells->len;
    header->name = find_either(line, "Kernel", "Name");
    header->device = find_column(line, "Device");
    header->metric = find_either(line, "Metric Name", "Event Name");

    if (header->metric >= 0 && has_columns(line, RAFTER_COLUMNS("Invocations", "Kernel", "Avg"))) {
        header->kind = NVPROF_METRICS;
        header->key = header->calls = find_column(line, "Invocations");
        header->least = find_column(line, "Min");
        header->value = find_column(line, "Avg");
        header->total = find_column(line, "Total");
    } else if (has_columns(line, RAFTER_COLUMNS("Time(%)", "Time", "Calls", "Avg", "Name"))) {
        header->kind = NVPROF_SUMMARY;
        header->key = header->percent = find_column(line, "Time(%)");
        header->type = find_column(line, "Type");
        header->value = find_column(line, "Time");
        header->calls = find_column(line, "Calls");
    } else if (has_columns(line, RAFTER_COLUMNS("Start", "Duration", "Context", "Stream", "Name"))) {
        header->kind = NVPROF_TRACE;
        header->key = find_column(line, "Start");
        header->value = find_column(line, "Duration");
        header->grid = find_either(line, "Grid X", "Grid Size");
    } else if (has_columns(line, RAFTER_COLUMNS("Device", "Context", "Stream", "Kernel")) && header->metric < 0) {
        header->kind = NVPROF_LAUNCHES;
        header->key = find_column(line, "Context");
    }
    return header->kind != NVPROF_NO_TABLE;
}

/* Takes these words off `rest`, if it starts with them all. */
static gboolean take_words(RafterSlice *rest, const char *const *words)
{
    RafterSlice after = *rest, word;

    for (; *words != NULL; words++)
        if (!rafter_slice_next_word(&after, &word) || !rafter_slice_is(word, *words))
            return FALSE;
    *rest = after;
    return TRUE;
}

/* These two are read word by word, so they survive having their blanks squeezed. */
static gboolean read_text_header(RafterSlice rest, RafterNvprofHeader *header)
{
    *header = no_columns;
    if (take_words(&rest, RAFTER_COLUMNS("Invocations", "Metric", "Name")) ||
        take_words(&rest, RAFTER_COLUMNS("Invocations", "Event", "Name"))) {
        header->kind = NVPROF_METRICS;
        header->key = header->calls = METRIC_CALLS;
        header->metric = METRIC_NAME;
        header->least = METRIC_LEAST;
        header->value = METRIC_AVERAGE;
        header->total = rafter_slice_ends(rest, "Total") ? METRIC_TOTAL : -1;
        header->n_columns = MAX(header->value, header->total) + 1;
        return TRUE;
    }

    take_words(&rest, RAFTER_COLUMNS("Type"));
    if (!take_words(&rest, RAFTER_COLUMNS("Time(%)", "Time", "Calls", "Avg", "Min", "Max", "Name")))
        return FALSE;
    header->kind = NVPROF_SUMMARY;
    header->type = SUMMARY_TYPE;
    header->key = header->percent = SUMMARY_PERCENT;
    header->value = SUMMARY_TIME;
    header->calls = SUMMARY_CALLS;
    header->name = SUMMARY_NAME;
    header->n_columns = SUMMARY_CELLS;
    return TRUE;
}

gboolean rafter_nvprof_read_header(RafterNvprofLine *line, RafterSlice text, RafterNvprofHeader *header)
{
    if (rafter_slice_find(text, "Avg") == NULL && rafter_slice_find(text, "Context") == NULL)
        return FALSE;

    for (const char *separator = ",;\t|"; *separator != 0; separator++) {
        if (memchr(text.data, *separator, text.length) == NULL)
            continue;
        start_line(line, text);
        split_csv(line, text, *separator);
        if (find_columns(line, *separator, header))
            return TRUE;
    }
    start_line(line, text);
    if (read_text_header(line->text, header))
        return TRUE;
    split_at_gaps(line, G_MAXUINT);
    return find_columns(line, 0, header);
}

/* Whether the line starts as this table's rows do, unlike what the program prints. */
static gboolean looks_like_row(const RafterNvprofLine *line, const RafterNvprofHeader *header)
{
    RafterNumber key;

    if (!rafter_number_scan(rafter_nvprof_cell(line, header->key), TRUE, &key))
        return FALSE;
    if (header->separator != 0)
        return line->cells->len > 2 && (key.rest.length == 0 || rafter_slice_is(key.rest, "%"));

    switch (header->kind) {
    case NVPROF_SUMMARY:
        return rafter_slice_is(key.rest, "%") &&
               rafter_number_scan(rafter_nvprof_cell(line, header->value), TRUE, &key);
    case NVPROF_TRACE:
        return rafter_unit_seconds(key.rest) > 0;
    case NVPROF_METRICS:
        return key.rest.length == 0 && rafter_slice_find(rafter_nvprof_cell(line, header->metric), "_") != NULL;
    default:
        return key.rest.length == 0;
    }
}

RafterNvprofRowKind rafter_nvprof_read_row(RafterNvprofLine *line, RafterSlice text, const RafterNvprofHeader *header)
{
    start_line(line, text);
    if (header->separator != 0)
        split_csv(line, text, header->separator);
    else if (header->kind == NVPROF_SUMMARY)
        split_summary(line);
    else if (header->kind == NVPROF_METRICS)
        split_metric(line, (guint)header->n_columns);
    else
        split_at_gaps(line, (guint)header->n_columns);

    int cells = (int)line->cells->len;
    if (!looks_like_row(line, header)) {
        gboolean quote_is_open = header->separator != 0 && cells == 0 && rafter_slice_find(text, "\"") != NULL &&
                                 (rafter_slice_starts(text, "\"") || g_ascii_isdigit(text.data[0]));

        gboolean is_full = header->separator != 0 && cells == header->n_columns &&
                           rafter_nvprof_cell(line, header->name).length > 0 &&
                           rafter_number_scan(rafter_nvprof_cell(line, header->value), TRUE, &(RafterNumber){0});

        return quote_is_open || is_full ? NVPROF_DAMAGED_ROW : NVPROF_NO_ROW;
    }

    /* A trace may end in columns that only some rows fill. */
    int needed = header->kind == NVPROF_TRACE ? MAX(header->name, header->value) + 1 : header->n_columns;
    gboolean lacks_name = header->name >= 0 && rafter_nvprof_cell(line, header->name).length == 0;

    return cells < needed || cells > header->n_columns || lacks_name ? NVPROF_DAMAGED_ROW : NVPROF_ROW;
}
