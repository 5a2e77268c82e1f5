#include "import/formats/command-line.h"
#include "import/formats/vtune.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

RafterVtuneLines rafter_vtune_lines_start(RafterReader *reader, RafterSlice text, char separator)
{
    return (RafterVtuneLines){.reader = reader,
                              .rest = text,
                              .separator = separator,
                              .name = -1,
                              .value = -1,
                              .level = -1,
                              .cells = g_array_new(FALSE, FALSE, sizeof(RafterSlice))};
}

void rafter_vtune_lines_clear(RafterVtuneLines *lines)
{
    g_clear_pointer(&lines->table, rafter_table_free);
    g_clear_pointer(&lines->cells, g_array_unref);
}

static void split_text(RafterVtuneLines *lines)
{
    RafterSlice rest = rafter_slice_trim(lines->line), cell = {0}, word;
    while (rafter_slice_next_word(&rest, &word)) {
        if (cell.length > 0 && word.data == cell.data + cell.length + 1 && word.data[-1] == ' ') {
            cell.length += 1 + word.length;
            continue;
        }
        if (cell.length > 0)
            g_array_append_val(lines->cells, cell);
        cell = word;
    }
    if (cell.length > 0)
        g_array_append_val(lines->cells, cell);
}

static void append_cell(RafterVtuneLines *lines, int column)
{
    RafterSlice cell = rafter_table_cell(lines->table, column);
    g_array_append_val(lines->cells, cell);
}

static void split_separated(RafterVtuneLines *lines)
{
    g_clear_pointer(&lines->table, rafter_table_free);
    lines->table = rafter_table_new(NULL, lines->line, lines->separator);
    if (!rafter_table_next(lines->table))
        return;
    if (lines->name >= 0) {
        append_cell(lines, lines->name);
        append_cell(lines, lines->value);
    }
    for (int column = 0; column < rafter_table_n_cells(lines->table); column++) {
        if (column != lines->name && column != lines->value && column != lines->level)
            append_cell(lines, column);
    }
    while (lines->cells->len > 0 && rafter_vtune_cell(lines, (int)lines->cells->len - 1).length == 0)
        g_array_set_size(lines->cells, lines->cells->len - 1);
}

gboolean rafter_vtune_lines_next(RafterVtuneLines *lines)
{
    g_array_set_size(lines->cells, 0);
    while (lines->cells->len == 0 && rafter_reader_next_line(lines->reader, &lines->rest, &lines->line)) {
        RafterSlice text = rafter_slice_trim(lines->line);
        gboolean is_message = rafter_slice_starts(text, "vtune:") || rafter_slice_starts(text, "amplxe:");
        if (rafter_slice_starts(text, "|") || rafter_slice_starts(text, "---") ||
            (is_message && rafter_slice_find(text, "Elapsed Time:") == NULL))
            continue;
        if (lines->separator == '\0')
            split_text(lines);
        else
            split_separated(lines);
    }
    return lines->cells->len > 0;
}

void rafter_vtune_lines_take_summary_header(RafterVtuneLines *lines)
{
    rafter_vtune_lines_next(lines);
    lines->level = rafter_vtune_find_cell(lines, "Hierarchy Level");
    lines->name = rafter_vtune_find_cell(lines, "Metric Name");
    lines->value = rafter_vtune_find_cell(lines, "Metric Value");
}

RafterSlice rafter_vtune_cell(const RafterVtuneLines *lines, int column)
{
    return column >= 0 && (guint)column < lines->cells->len ? g_array_index(lines->cells, RafterSlice, column)
                                                            : rafter_slice_of("");
}

int rafter_vtune_find_cell(const RafterVtuneLines *lines, const char *name)
{
    int found = -1;
    for (int column = 0; column < (int)lines->cells->len; column++) {
        RafterSlice cell = rafter_vtune_cell(lines, column);
        if (rafter_slice_is(cell, name))
            return column;
        if (found < 0 && rafter_slice_starts(cell, name))
            found = column;
    }
    return found;
}

RafterFigure rafter_vtune_seconds(RafterReader *reader, RafterSlice cell)
{
    RafterSlice unit = {0};
    RafterFigure time = rafter_reader_quantity(reader, cell, &unit);
    if (unit.length == 0 || !rafter_figure_is_known(time))
        return time;
    if (rafter_unit_seconds(unit) == 0)
        rafter_reader_fail(reader, cell.data, _("“%s” is not a time. Write the report again."),
                           rafter_reader_quote(reader, cell));
    return rafter_figure_scale(time, rafter_unit_seconds(unit));
}

void rafter_vtune_advise(RafterReader *reader, RafterSlice command)
{
    static const RafterNeed needs[] = {RAFTER_NEED_FLOPS, RAFTER_NEED_BYTES, RAFTER_NEED_TIME};
    for (gsize i = 0; i < G_N_ELEMENTS(needs); i++)
        rafter_command_line_advise(reader, needs[i],
                                   "vtune -collect hpc-performance -knob collect-memory-bandwidth=true -r hpc --",
                                   command, "\nvtune -report summary -r hpc -report-output summary.txt");
}
