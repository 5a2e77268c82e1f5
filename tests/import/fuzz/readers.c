/* The readers that all formats share, on text that no format has recognised. It has no 0 after it, so that the
 * sanitizer sees any reading beyond a slice. */
#include "import/fuzz/harness.h"
#include "import/table.h"
#include "import/unit.h"
#include "model/json-reader.h"

#include <math.h>

static void check_cell(RafterSlice cell)
{
    RafterNumber number;

    if (rafter_number_scan(cell, TRUE, &number)) {
        g_assert_true(isfinite(number.value));
        g_assert_cmpuint(number.rest.length, <, cell.length);
        if (number.doubtful != RAFTER_DECIMAL_UNKNOWN)
            g_assert_cmpfloat_with_epsilon(number.grouped, 1000 * number.value, 1e-6);
    }
    rafter_number_is_absent(cell);
    g_assert_cmpfloat(rafter_unit_seconds(cell) + rafter_unit_bytes(cell) + rafter_unit_bytes_per_second(cell), >=, 0);
    g_assert_cmpint(rafter_unit_level(cell), <, RAFTER_N_LEVELS);
}

static void check_table(RafterSlice text, char separator)
{
    g_autoptr(RafterTable) table = rafter_table_new(NULL, text, separator);

    while (rafter_table_next(table)) {
        for (int i = 0; i < rafter_table_n_cells(table); i++)
            check_cell(rafter_table_cell(table, i));
        rafter_table_is_cut_short(table);
        if (!rafter_table_repeats_header(table))
            rafter_table_take_header(table);
    }
}

static void check_javascript(RafterSlice text)
{
    g_autofree char *copy = rafter_slice_dup(text);
    g_autoptr(RafterJsonReader) json = rafter_json_reader_new_lenient(copy, text.length);

    rafter_json_skip(json);
    rafter_json_finish(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    RafterSlice text = {(const char *)data, size};

    check_table(text, ",;\t| "[size % 5]);
    rafter_table_find_header(text, RAFTER_COLUMNS("name", "ti*"), NULL);
    rafter_slice_find_line(text, "name");
    check_javascript(text);
    return 0;
}
