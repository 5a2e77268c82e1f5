/* STREAM in C and Fortran, with OpenMP or MPI, and the copy of it inside HPC Challenge. */
#include "import/formats/best-roofs.h"
#include "import/formats/formats.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define COMMAND "cc -O3 -march=native -fopenmp -DSTREAM_ARRAY_SIZE=80000000 stream.c -o stream && ./stream > stream.txt"

static const struct {
    const char *name, *old_name, *roof;
    guint loads;
} kernels[] = {
    {"Copy", "Assignment", "DRAM (Copy)", 1},
    {"Scale", "Scaling", "DRAM (Scale)", 1},
    {"Add", "Summing", "DRAM (Add)", 2},
    {"Triad", "SAXPYing", "DRAM (Triad)", 2},
};

#define N_KERNELS ((int)G_N_ELEMENTS(kernels))

/* What a run prints before its results. 0 is unknown. */
typedef enum {
    WORD_BYTES,
    ELEMENTS, /* Of one array in one rank. */
    RANKS,
    THREADS, /* Of one rank. */
    N_SETTINGS,
} Setting;

/* The number follows the line's "=", or else the prefix. A later line overrides an earlier one. */
static const struct {
    const char *prefix;
    Setting setting;
} setting_lines[] = {
    {"This system uses", WORD_BYTES}, {"Assuming", WORD_BYTES},        {"Array size", ELEMENTS},
    {"STREAM_VectorSize", ELEMENTS},  {"Number of processors", RANKS}, {"Data is distributed across", RANKS},
    {"CommWorldProcs", RANKS},        {"Number of Threads", THREADS},  {"STREAM_Threads", THREADS},
};

typedef struct {
    RafterReader *reader;
    RafterBestRoofs *roofs;
    double settings[N_SETTINGS];
    double unit;           /* Bytes a second, under a table's header; else 0. */
    int rows;              /* Of the last table. */
    gboolean in_challenge; /* Its tables are of one rank; its summary has all the figures. */
} Stream;

static int find_kernel(RafterSlice name)
{
    for (int i = 0; i < N_KERNELS; i++) {
        if (rafter_slice_is(name, kernels[i].name) || rafter_slice_is(name, kernels[i].old_name))
            return i;
    }
    return -1;
}

/* The unit of "Function  Best Rate MB/s …" or "Function  Rate (GB/s) …"; 0 for another line. */
static double header_unit(RafterSlice line)
{
    const char *rate = rafter_slice_starts(line, "Function") ? rafter_slice_find(line, "Rate") : NULL;
    RafterSlice word;

    if (rate == NULL)
        return 0;
    line = rafter_slice_from(line, rate + strlen("Rate"));
    if (!rafter_slice_next_word(&line, &word))
        return 0;
    rafter_slice_take(&word, "(");
    rafter_slice_take_end(&word, ")");
    return rafter_unit_bytes_per_second(word);
}

static gboolean recognise(RafterSlice text)
{
    RafterSlice line;

    while (rafter_slice_next_line(&text, &line)) {
        line = rafter_slice_trim(line);
        if (header_unit(line) > 0 || rafter_slice_starts(line, "STREAM version") ||
            rafter_slice_starts(line, "StarSTREAM_") ||
            rafter_slice_starts(line, "This is the DARPA/DOE HPC Challenge"))
            return TRUE;
    }
    return FALSE;
}

static double array_bytes(const Stream *stream, double ranks)
{
    double word_bytes = stream->settings[WORD_BYTES] > 0 ? stream->settings[WORD_BYTES] : 8;

    return word_bytes * stream->settings[ELEMENTS] * MAX(ranks, 1);
}

static void add_result(Stream *stream, int kernel, const char *label, double ranks, RafterFigure rate)
{
    double threads = stream->settings[THREADS];
    RafterRoofResult result = {
        .roof = kernels[kernel].roof,
        .kind = RAFTER_ROOF_MEMORY,
        .threads = rafter_whole_count(ranks > 0 ? ranks * MAX(threads, 1) : threads),
        .level = RAFTER_LEVEL_DRAM,
        .omits_write_allocate = TRUE,
        .kernel = label,
        .rate = rate,
        .instruction_bytes_per_second = rate,
        .working_set_bytes = (kernels[kernel].loads + 1) * array_bytes(stream, ranks),
        .loads = kernels[kernel].loads,
        .stores = 1,
        .largest_set_counts = TRUE,
    };

    if (result.threads == 0) {
        rafter_reader_warn(stream->reader, "threads-unknown",
                           N_("STREAM printed no thread count, so its roofs are used for any number of threads. A "
                              "build without OpenMP runs on one."));
    }
    rafter_best_roofs_add(stream->roofs, &result);
}

/* Fortran prints stars for 100,000 MB/s and more. The shortest time, which follows the mean, gives a few digits. */
static RafterFigure rate_from_time(Stream *stream, int kernel, RafterSlice times)
{
    double bytes = (kernels[kernel].loads + 1) * array_bytes(stream, stream->settings[RANKS]);

    rafter_reader_take_number(stream->reader, &times);
    rafter_reader_warn(stream->reader, "rate-overflow",
                       N_("A rate was too wide for STREAM's table. It is estimated from the rounded time, or left out "
                          "if that is 0."));
    return rafter_figure_divide(rafter_figure_estimated(bytes), rafter_reader_take_number(stream->reader, &times));
}

static void read_row(Stream *stream, int kernel, RafterSlice cells)
{
    RafterReader *reader = stream->reader;
    RafterSlice word;

    if (!rafter_slice_next_word(&cells, &word) || cells.data == reader->text.data + reader->text.length) {
        rafter_reader_fail(reader, cells.data, _("The row is cut short. Run STREAM again: %s"), COMMAND);
        return;
    }

    RafterFigure rate = rafter_slice_starts(word, "***")
                            ? rate_from_time(stream, kernel, cells)
                            : rafter_figure_scale(rafter_reader_number(reader, word), stream->unit);
    while (rafter_slice_next_word(&cells, &word))
        rafter_reader_observe(reader, word);
    add_result(stream, kernel, kernels[kernel].name, stream->settings[RANKS], rate);
    stream->rows++;
}

static void end_table(Stream *stream)
{
    if (stream->unit == 0)
        return;
    if (stream->rows < N_KERNELS)
        rafter_reader_warn(stream->reader, "cut-short", N_("A table of STREAM lacks some of its four kernels."));
    stream->unit = 0;
    memset(stream->settings, 0, sizeof stream->settings);
}

static void read_setting(Stream *stream, RafterSlice line)
{
    for (gsize i = 0; i < G_N_ELEMENTS(setting_lines); i++) {
        RafterSlice before;

        if (!rafter_slice_take(&line, setting_lines[i].prefix))
            continue;
        rafter_slice_cut(line, "=", &before, &line);
        rafter_slice_cut(line, ", ", &line, &before);

        RafterFigure value = rafter_reader_take_number(stream->reader, &line);
        if (value.value > 0) {
            end_table(stream);
            stream->settings[setting_lines[i].setting] = value.value;
        }
        return;
    }
}

/* "StarSTREAM_Triad=3.03606" is in GB/s for each rank while all run; "SingleSTREAM_…" is one rank alone. */
static void read_summary_line(Stream *stream, RafterSlice line)
{
    RafterReader *reader = stream->reader;
    gboolean star = rafter_slice_take(&line, "StarSTREAM_");
    RafterSlice name, value;

    if (!(star || rafter_slice_take(&line, "SingleSTREAM_")) || !rafter_slice_cut(line, "=", &name, &value))
        return;

    int kernel = find_kernel(name);
    double ranks = star ? stream->settings[RANKS] : 1;
    RafterFigure rate = rafter_reader_number(reader, value);
    if (kernel < 0 || rate.value <= 0) /* -1 stands for a test that was not run. */
        return;
    if (ranks == 0) {
        rafter_reader_fail(reader, line.data,
                           _("This rate is for each rank, and the line “CommWorldProcs” with their number is missing. "
                             "Open the whole of hpccoutf.txt."));
        return;
    }

    g_autofree char *label = star ? g_strdup_printf("StarSTREAM %s, %s GB/s a rank", kernels[kernel].name,
                                                    rafter_reader_quote(reader, value))
                                  : g_strdup_printf("SingleSTREAM %s", kernels[kernel].name);
    add_result(stream, kernel, label, ranks, rafter_figure_scale(rate, 1e9 * ranks));
}

static void read_line(Stream *stream, RafterSlice line)
{
    double unit = header_unit(line);
    RafterSlice name, cells;

    if (unit > 0 && !stream->in_challenge) {
        end_table(stream);
        stream->unit = unit;
        stream->rows = 0;
    } else if (stream->unit > 0 && rafter_slice_cut(line, ":", &name, &cells) && find_kernel(name) >= 0) {
        read_row(stream, find_kernel(name), cells);
    } else if (rafter_slice_starts(line, "Begin of StarSTREAM") || rafter_slice_starts(line, "Begin of Summary")) {
        stream->in_challenge = TRUE;
    } else if (rafter_slice_starts(line, "End of Summary")) {
        stream->in_challenge = FALSE;
        memset(stream->settings, 0, sizeof stream->settings);
    } else if (rafter_slice_starts(line, "Failed Validation")) {
        rafter_reader_warn(stream->reader, "failed-validation",
                           N_("The benchmark's own check of its results failed, so its rates may be wrong."));
    } else {
        read_setting(stream, line);
        read_summary_line(stream, line);
    }
}

static void read_stream(RafterReader *reader)
{
    g_autoptr(RafterBestRoofs) roofs = rafter_best_roofs_new(reader);
    Stream stream = {.reader = reader, .roofs = roofs};
    RafterSlice rest = reader->text, line;

    while (rafter_reader_next_line(reader, &rest, &line))
        read_line(&stream, rafter_slice_trim(line));
    end_table(&stream);

    if (rafter_best_roofs_is_empty(roofs)) {
        rafter_reader_fail(reader, NULL, _("It holds no results of STREAM. Let the benchmark finish: %s"),
                           stream.in_challenge ? "mpirun hpcc" : COMMAND);
    } else if (stream.in_challenge) {
        rafter_reader_warn(reader, "cut-short", N_("The summary of a run of HPC Challenge is missing or cut short."));
    }
    rafter_best_roofs_check_working_sets(roofs);
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS, "rafter probe -o machine.rafter");
}

const RafterFormat rafter_format_stream = {
    .name = "stream",
    .title = "STREAM",
    .recognise = recognise,
    .read = read_stream,
};
