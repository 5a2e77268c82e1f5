/* BabelStream, once GPU-STREAM: its table, its CSV and the short report of --triad-only. */
#include "import/formats/best-roofs.h"
#include "import/formats/formats.h"
#include "import/table.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define CSV_COLUMNS RAFTER_COLUMNS("num_times", "function", "max_*")
#define COLUMN_WIDTH 12
#define LONGEST_DEVICE_LINE 256

typedef struct {
    const char *name, *roof;
    guint loads, stores, arrays;
} Kernel;

static const Kernel kernels[] = {
    {"Triad", "DRAM (Triad)", 2, 1, 3}, {"Copy", "DRAM (Copy)", 1, 1, 2}, {"Mul", "DRAM (Mul)", 1, 1, 2},
    {"Add", "DRAM (Add)", 2, 1, 3},     {"Dot", "DRAM (Dot)", 2, 0, 2},   {"Nstream", "DRAM (Nstream)", 3, 1, 3},
};

typedef struct {
    RafterSlice implementation, device;
    double array_bytes;
} Run;

typedef struct {
    Run run;
    const Kernel *kernel;
    RafterFigure rate;
} Result;

typedef struct {
    RafterReader *reader;
    GArray *results; /* Result */
    Run run;
    double unit; /* Bytes a second, under a header; else 0. */

    char separator; /* 0 unless the header is that of the CSV. */
    int function_column, rate_column, elements_column, size_column;
} Babel;

static const Kernel *find_kernel(RafterSlice name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(kernels); i++) {
        if (rafter_slice_is(name, kernels[i].name))
            return &kernels[i];
    }
    return NULL;
}

/* The unit of "Function  MBytes/sec  Min (sec) …"; 0 for another line. */
static double header_unit(RafterSlice line)
{
    RafterSlice unit;

    if (!rafter_slice_take(&line, "Function") || !rafter_slice_next_word(&line, &unit) ||
        !rafter_slice_starts(rafter_slice_trim(line), "Min"))
        return 0;
    return rafter_unit_bytes_per_second(unit);
}

static gboolean is_banner(RafterSlice line)
{
    return rafter_slice_is(line, "BabelStream") || rafter_slice_is(line, "GPU-STREAM");
}

static gboolean recognise(RafterSlice text)
{
    RafterSlice rest = text, line;
    gboolean has_banner = FALSE;

    while (rafter_slice_next_line(&rest, &line)) {
        line = rafter_slice_trim(line);
        if (header_unit(line) > 0 || (has_banner && rafter_slice_starts(line, "Implementation:")))
            return TRUE;
        has_banner = has_banner || is_banner(line);
    }
    return rafter_table_find_header(text, CSV_COLUMNS, NULL) != NULL;
}

static void add_result(Babel *babel, const Kernel *kernel, RafterSlice cell, double unit)
{
    Result result = {babel->run, kernel, rafter_figure_scale(rafter_reader_number(babel->reader, cell), unit)};

    g_array_append_val(babel->results, result);
}

static void fail_cut_short(RafterReader *reader, RafterSlice line)
{
    rafter_reader_fail(reader, line.data, _("The row is cut short. Run BabelStream again."));
}

static void read_text_row(Babel *babel, RafterSlice line)
{
    RafterSlice rest = line, name, rate;
    const Kernel *kernel = rafter_slice_next_word(&rest, &name) ? find_kernel(name) : NULL;

    if (kernel == NULL)
        return;
    if (!rafter_slice_next_word(&rest, &rate) || rest.length == 0) {
        fail_cut_short(babel->reader, line);
        return;
    }
    /* From 10 TB/s, the rate fills its column and the time follows without a blank. */
    if (rate.length > COLUMN_WIDTH + 1 && rate.data[COLUMN_WIDTH - 4] == '.' && rate.data[COLUMN_WIDTH + 1] == '.')
        rate.length = COLUMN_WIDTH;
    add_result(babel, kernel, rate, babel->unit);
    while (rafter_slice_next_word(&rest, &name))
        rafter_reader_observe(babel->reader, name);
}

static gboolean read_csv_header(Babel *babel, RafterSlice line)
{
    g_autoptr(RafterTable) table = rafter_table_open(babel->reader, line, CSV_COLUMNS);

    if (table == NULL)
        return FALSE;
    babel->unit = 0;
    for (int i = 0; i < rafter_table_n_columns(table); i++) {
        RafterSlice unit = rafter_table_heading(table, i);

        if (rafter_slice_take(&unit, "max_") && rafter_slice_take_end(&unit, "_per_sec")) {
            babel->unit = rafter_unit_bytes(unit);
            babel->rate_column = i;
        }
    }
    if (babel->unit == 0) {
        rafter_reader_fail(babel->reader, line.data,
                           _("No column such as “max_mbytes_per_sec” gives the bandwidth and its unit. Keep the header "
                             "that BabelStream writes."));
    }
    babel->separator = rafter_table_get_separator(table);
    babel->function_column = rafter_table_column(table, "function");
    babel->elements_column = rafter_table_column(table, "n_elements");
    babel->size_column = rafter_table_column(table, "sizeof");
    return TRUE;
}

/* Line by line, because the program's other output stands between the tables of appended runs. */
static void read_csv_row(Babel *babel, RafterSlice line)
{
    RafterReader *reader = babel->reader;
    g_autoptr(RafterTable) table = rafter_table_new(NULL, line, babel->separator);
    const Kernel *kernel =
        rafter_table_next(table) ? find_kernel(rafter_table_cell(table, babel->function_column)) : NULL;

    if (kernel == NULL)
        return;
    if (rafter_table_n_cells(table) <= MAX(babel->rate_column, 5)) {
        fail_cut_short(reader, line);
        return;
    }
    babel->run.array_bytes = rafter_reader_count(reader, rafter_table_cell(table, babel->elements_column)).value *
                             rafter_reader_count(reader, rafter_table_cell(table, babel->size_column)).value;
    add_result(babel, kernel, rafter_table_cell(table, babel->rate_column), babel->unit);
    for (int i = 0; i < rafter_table_n_cells(table); i++)
        rafter_reader_observe(reader, rafter_table_cell(table, i));
}

static void read_line(Babel *babel, RafterSlice line)
{
    RafterSlice before, after;

    if (is_banner(line)) {
        babel->run = (Run){0};
        babel->unit = 0;
    } else if (rafter_slice_take(&line, "Implementation:")) {
        babel->run.implementation = rafter_slice_trim(line);
    } else if (line.length < LONGEST_DEVICE_LINE && rafter_slice_starts(line, "Using ") &&
               rafter_slice_cut(line, " device", &before, &after)) {
        rafter_slice_take(&after, ":");
        babel->run.device = rafter_slice_trim(after);
    } else if (rafter_slice_take(&line, "Array size:")) {
        double size = rafter_reader_take_number(babel->reader, &line).value;

        babel->run.array_bytes = rafter_slice_next_word(&line, &after) ? size * rafter_unit_bytes(after) : 0;
    } else if (rafter_slice_take(&line, "Bandwidth (") && rafter_slice_cut(line, "):", &before, &after)) {
        add_result(babel, &kernels[0], after, rafter_unit_bytes_per_second(before));
    } else if (rafter_slice_starts(line, "Validation failed") || rafter_slice_starts(line, "FAILED validation")) {
        rafter_reader_warn(babel->reader, "failed-validation",
                           N_("The benchmark's own check of its results failed, so its rates may be wrong."));
    } else if (header_unit(line) > 0) {
        babel->unit = header_unit(line);
        babel->separator = 0;
    } else if (!read_csv_header(babel, line) && babel->unit > 0) {
        (babel->separator != 0 ? read_csv_row : read_text_row)(babel, line);
    }
}

static char *describe_run(RafterReader *reader, const Run *run)
{
    if (run->device.length == 0 && run->implementation.length == 0)
        return g_strdup("BabelStream");
    return g_strdup(rafter_reader_quote(reader, run->device.length > 0 ? run->device : run->implementation));
}

/* The runs of one device are read together, whichever implementations they used. */
static RafterSlice pick_device(RafterReader *reader, const GArray *results)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(RafterSlice));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < results->len; i++) {
        const Run *run = &g_array_index(results, Result, i).run;

        if (g_hash_table_add(seen, rafter_slice_dup(run->device))) {
            g_ptr_array_add(names, describe_run(reader, run));
            g_array_append_val(devices, run->device);
        }
    }
    return g_array_index(devices, RafterSlice, rafter_reader_pick(reader, names, 0));
}

static void add_roof(RafterBestRoofs *roofs, const Result *result)
{
    const Kernel *kernel = result->kernel;
    RafterSlice implementation = result->run.implementation;
    /* A GPU writes whole lines without reading them first. */
    gboolean is_gpu = rafter_slice_starts(implementation, "CUDA") || rafter_slice_starts(implementation, "HIP");

    rafter_best_roofs_add(roofs, &(RafterRoofResult){
                                     .roof = kernel->roof,
                                     .kind = RAFTER_ROOF_MEMORY,
                                     .level = RAFTER_LEVEL_DRAM,
                                     .omits_write_allocate = !is_gpu && kernel->arrays > kernel->loads,
                                     .kernel = kernel->name,
                                     .rate = result->rate,
                                     .instruction_bytes_per_second = result->rate,
                                     .working_set_bytes = kernel->arrays * result->run.array_bytes,
                                     .loads = kernel->loads,
                                     .stores = kernel->stores,
                                     .largest_set_counts = TRUE,
                                 });
}

static void add_roofs(RafterReader *reader, RafterBestRoofs *roofs, const GArray *results)
{
    RafterSlice device = pick_device(reader, results);

    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);

        if (rafter_slice_equal(result->run.device, device))
            add_roof(roofs, result);
    }
    rafter_reader_name_machine(reader, device);
    rafter_best_roofs_check_working_sets(roofs);
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS,
                         device.length > 0 ? "clpeak > clpeak.txt" : "rafter probe -o machine.rafter");
}

static void read_babelstream(RafterReader *reader)
{
    g_autoptr(RafterBestRoofs) roofs = rafter_best_roofs_new(reader);
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(Result));
    Babel babel = {.reader = reader, .results = results};
    RafterSlice rest = reader->text, line;

    while (rafter_reader_next_line(reader, &rest, &line))
        read_line(&babel, rafter_slice_trim(line));
    if (results->len > 0)
        add_roofs(reader, roofs, results);
    if (rafter_best_roofs_is_empty(roofs)) {
        const char *model = rafter_slice_is(babel.run.implementation, "CUDA")  ? "cuda"
                            : rafter_slice_is(babel.run.implementation, "HIP") ? "hip"
                                                                               : "omp";

        rafter_reader_fail(reader, NULL,
                           _("It holds no results of BabelStream. Let the benchmark finish: "
                             "./%s-stream > babelstream.txt"),
                           model);
    }
}

const RafterFormat rafter_format_babelstream = {
    .name = "babelstream",
    .title = "BabelStream",
    .recognise = recognise,
    .read = read_babelstream,
};
