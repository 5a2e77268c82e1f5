#include "import/formats/advisor.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Times are printed to a millisecond, and sampled every ten. */
#define ROUNDING_SECONDS 0.0005
#define FIVE_SAMPLES_SECONDS 0.045

/* CPU time over elapsed time exceeds the threads by this much at most. */
#define THREADS_NOISE 0.05
#define MAX_THREADS 100000

static void set_location(RafterLoop *row, RafterSlice location)
{
    row->file = rafter_slice_dup(location);

    char *colon = strrchr(row->file, ':');
    guint64 line;
    if (colon != NULL && g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXINT, &line, NULL)) {
        *colon = '\0';
        row->line = (guint)line;
    }
}

void rafter_advisor_describe_row(RafterLoop *row, RafterSlice name, RafterSlice location)
{
    RafterSlice place = {0};

    row->kind = RAFTER_LOOP_KIND_FUNCTION;
    if (rafter_slice_take(&name, "[loop in ")) {
        row->kind = RAFTER_LOOP_KIND_LOOP;
        rafter_slice_take_end(&name, "]");
        rafter_slice_cut(name, " at ", &name, &place);
    }
    row->function = rafter_slice_dup(name);
    if (location.length > 0 || place.length > 0)
        set_location(row, location.length > 0 ? location : place);
}

void rafter_advisor_set_flops(RafterLoop *row, RafterFigure flops, RafterSlice types)
{
    gboolean has_single = rafter_slice_find(types, "Float32") != NULL;
    gboolean has_double = rafter_slice_find(types, "Float64") != NULL;
    gboolean has_other = rafter_slice_find(types, "Float16") != NULL || rafter_slice_find(types, "Float80") != NULL;

    row->counts.flops = flops;
    if (flops.value > 0 && has_single != has_double && !has_other) {
        RafterMixEntry entry = {.precision = has_double ? RAFTER_PRECISION_FP64 : RAFTER_PRECISION_FP32,
                                .operations = flops.value};

        rafter_loop_add_mix(row, &entry);
    }
}

/* The fewest threads that can have spent this CPU time in this elapsed time; 0 if the times do not tell. */
static guint least_threads(const RafterCounts *counts)
{
    if (counts == NULL || !(counts->seconds.value > 0) || !(counts->cpu_seconds.value > 0))
        return 0;

    double ratio = (counts->cpu_seconds.value - ROUNDING_SECONDS) / (counts->seconds.value + ROUNDING_SECONDS);
    double threads = ceil(ratio - THREADS_NOISE);
    return threads >= 1 ? (guint)MIN(threads, MAX_THREADS) : 1;
}

/* A row that ran alone for long enough to show it is serial. Any other may have had all the program's threads: its own
 * ratio falls short of their number as soon as they are unevenly loaded. */
void rafter_advisor_derive_threads(RafterReader *reader, guint program_threads)
{
    const GPtrArray *rows = reader->profile->loops;
    guint team = program_threads;
    gboolean derived = FALSE;

    if (reader->options->threads > 0)
        return;
    for (guint i = 0; program_threads == 0 && i < rows->len; i++) {
        const RafterLoop *row = g_ptr_array_index(rows, i);

        team = MAX(team, MAX(least_threads(&row->counts), least_threads(row->total)));
    }

    for (guint i = 0; team > 0 && i < rows->len; i++) {
        RafterLoop *row = g_ptr_array_index(rows, i);
        guint least = least_threads(&row->counts);
        if (row->threads > 0 && row->threads >= least)
            continue;

        row->threads = least == 1 && row->counts.seconds.value >= FIVE_SAMPLES_SECONDS ? 1 : MAX(team, least);
        derived |= row->threads != program_threads;
    }
    if (derived)
        rafter_reader_warn(reader, "threads-estimated",
                           N_("The rows' thread counts, which choose their roofs, are estimated from CPU time over "
                              "elapsed time. To set them, give --threads."));
}

void rafter_advisor_advise(RafterReader *reader, const char *report)
{
    g_autofree char *commands = g_strconcat(RAFTER_ADVISOR_COLLECT "\n", report, NULL);

    rafter_reader_advise(reader, RAFTER_NEED_FLOPS, commands);
    rafter_reader_advise(reader, RAFTER_NEED_BYTES, commands);
    rafter_reader_advise(reader, RAFTER_NEED_TIME, commands);
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS, RAFTER_ADVISOR_ROOFS);
}
