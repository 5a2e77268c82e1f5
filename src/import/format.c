#include "import/formats/formats.h"

/* Holds the header of nearly every file, so that a large one is not searched once for each format. */
#define START_BYTES ((gsize)256 * 1000)

/* Bounds the time that it takes to refuse a file. */
#define MOST_SEARCHED_BYTES ((gsize)16 * 1000 * 1000)

/* Profilers come before benchmarks, whose output may stand above a profiler's report. Of two formats that count the
 * same FLOPs, the earlier one's are used. */
/* clang-format off */
const RafterFormat *const rafter_formats[] = {
    &rafter_format_rafter_csv,

    /* Intel Advisor, ERT and NERSC */
    &rafter_format_advisor_page,
    &rafter_format_advisor_roofs,
    &rafter_format_advisor_summary,
    &rafter_format_advisor_survey,
    &rafter_format_ert,
    &rafter_format_nersc,

    /* Nsight Compute */
    &rafter_format_ncu,

    /* Other GPU profilers */
    &rafter_format_pytorch,
    &rafter_format_nvprof,
    &rafter_format_rocprof,

    /* CPU counters */
    &rafter_format_likwid_perfctr,
    &rafter_format_likwid_json,
    &rafter_format_likwid_bench,
    &rafter_format_sde,
    &rafter_format_vtune_summary,
    &rafter_format_vtune_events,
    &rafter_format_vtune_hotspots,
    &rafter_format_perf_stat,

    /* Benchmarks and machine files */
    &rafter_format_kerncraft,
    &rafter_format_carm_roofs,
    &rafter_format_carm_applications,
    &rafter_format_clpeak,
    &rafter_format_mixbench,
    &rafter_format_babelstream,
    &rafter_format_stream,

    /* Any table may look like this, so it is tried only when no other format takes any of the file. */
    &rafter_format_spreadsheet,
    NULL,
};
/* clang-format on */

static const RafterFormat *find_format(RafterSlice text, gboolean may_be_table)
{
    for (const RafterFormat *const *format = rafter_formats; *format != NULL; format++) {
        if ((may_be_table || *format != &rafter_format_spreadsheet) && (*format)->recognise(text))
            return *format;
    }
    return NULL;
}

/* In whole lines, unless the first is longer. */
static RafterSlice start_of(RafterSlice text, gsize most_bytes)
{
    const char *cut = text.length > most_bytes ? memrchr(text.data, '\n', most_bytes) : NULL;

    return cut != NULL && (gsize)(cut - text.data) > most_bytes / 2
               ? rafter_slice_until(text, cut + 1)
               : (RafterSlice){text.data, MIN(text.length, most_bytes)};
}

const RafterFormat *rafter_format_recognise(RafterSlice text)
{
    const RafterFormat *format = text.length > START_BYTES ? find_format(start_of(text, START_BYTES), FALSE) : NULL;

    /* A report may follow any amount of the program's own output. */
    if (format == NULL && text.length > MOST_SEARCHED_BYTES) {
        RafterSlice end = {text.data + text.length - MOST_SEARCHED_BYTES / 2, MOST_SEARCHED_BYTES / 2}, cut_line;

        rafter_slice_next_line(&end, &cut_line);
        format = find_format(end, FALSE);
    }
    return format != NULL ? format : find_format(start_of(text, MOST_SEARCHED_BYTES), TRUE);
}
