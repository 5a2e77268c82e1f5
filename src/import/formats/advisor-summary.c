/* The metrics.advisum in Intel Advisor's project folder: the roofs and the whole program's figures, as XML. */
#include "import/formats/advisor.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define MAX_DEPTH 64

typedef struct {
    RafterReader *reader;
    RafterAdvisorRoofs *roofs;
    guint depth;
    gboolean is_closed;
    const char *line; /* The one being parsed. */

    char *roof_name; /* Of the open roofItem. */
    RafterFigure roof_value;

    RafterCounts counts;
    guint threads;
} Summary;

static gboolean recognise(RafterSlice text)
{
    return rafter_slice_find(text, "<bag") != NULL &&
           (rafter_slice_find(text, "<roofItem") != NULL || rafter_slice_find(text, "TotalGFLOPCount=") != NULL);
}

/* Without the type in front: "double:bandwidth". */
static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');

    return colon != NULL ? colon + 1 : name;
}

static const char *find_attribute(const char **names, const char **values, const char *name)
{
    for (gsize i = 0; names[i] != NULL; i++) {
        if (g_ascii_strcasecmp(local_name(names[i]), name) == 0)
            return values[i];
    }
    return NULL;
}

static RafterFigure read_number(const Summary *summary, const char *text, double factor)
{
    RafterSlice cell = rafter_slice_of(text);
    RafterNumber number;

    if (text == NULL || rafter_number_is_absent(cell))
        return (RafterFigure){0};
    if (rafter_number_scan(cell, FALSE, &number) && number.rest.length == 0)
        return rafter_figure_imported(number.value * factor);
    rafter_reader_fail(summary->reader, summary->line, _("“%s” is not a number. Copy the file again."),
                       rafter_reader_quote(summary->reader, cell));
    return (RafterFigure){0};
}

static void read_metrics(Summary *summary, const char **names, const char **values)
{
    RafterCounts *counts = &summary->counts;
    double threads = read_number(summary, find_attribute(names, values, "CPUThreads"), 1).value;

    summary->threads = threads >= 1 && threads <= G_MAXUINT16 ? (guint)threads : 0;
    counts->seconds = read_number(summary, find_attribute(names, values, "ElapsedTime"), 1);
    counts->cpu_seconds = read_number(summary, find_attribute(names, values, "TotalCPUTime"), 1);

    /* A survey alone leaves 0 for the operations. */
    if (g_strcmp0(find_attribute(names, values, "FLOPSfeatureOn"), "false") == 0)
        return;
    counts->flops = read_number(summary, find_attribute(names, values, "TotalGFLOPCount"), RAFTER_ADVISOR_GIGA);
    counts->intops = read_number(summary, find_attribute(names, values, "TotalGINTOPCount"), RAFTER_ADVISOR_GIGA);
}

static void read_traffic(Summary *summary, const char **names, const char **values)
{
    for (gsize i = 0; names[i] != NULL; i++) {
        RafterLevel level = rafter_unit_level(rafter_slice_of(local_name(names[i])));
        if (level == RAFTER_LEVEL_OTHER)
            continue;

        RafterFigure bytes = read_number(summary, values[i], RAFTER_ADVISOR_GIGA);
        if (bytes.value != 0)
            summary->counts.bytes[level] = bytes;
    }
}

static void start_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error)
{
    Summary *summary = data;

    if (++summary->depth > MAX_DEPTH) {
        g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, _("nested more than %d levels deep"),
                    MAX_DEPTH);
    } else if (g_str_equal(element, "roofItem")) {
        g_free(summary->roof_name);
        summary->roof_name = g_strdup(find_attribute(names, values, "name"));
        summary->roof_value = read_number(summary, find_attribute(names, values, "bandwidth"), RAFTER_ADVISOR_GIGA);
    } else if (g_str_equal(element, "types") && summary->roof_name != NULL) {
        gboolean is_memory = g_strcmp0(find_attribute(names, values, "memory"), "true") == 0;

        rafter_advisor_roofs_note(summary->roofs, is_memory ? RAFTER_ROOF_MEMORY : RAFTER_ROOF_COMPUTE,
                                  rafter_slice_of(summary->roof_name), summary->roof_value);
        g_clear_pointer(&summary->roof_name, g_free);
    } else if (g_str_equal(element, "level")) {
        read_traffic(summary, names, values);
    } else if (g_str_equal(element, "Metrics")) {
        read_metrics(summary, names, values);
    }
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *element, void *data,
                        G_GNUC_UNUSED GError **error)
{
    Summary *summary = data;

    summary->is_closed = --summary->depth == 0;
}

/* Line by line, so that a fault names its line and text after the document is left alone. */
static void parse(Summary *summary)
{
    static const GMarkupParser parser = {.start_element = start_element, .end_element = end_element};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, summary, NULL);
    RafterReader *reader = summary->reader;
    RafterSlice rest = rafter_slice_from(reader->text, rafter_slice_find(reader->text, "<bag"));
    RafterSlice line;
    gboolean is_sound = TRUE;

    while (is_sound && !summary->is_closed && rafter_reader_next_line(reader, &rest, &line)) {
        summary->line = line.data;
        is_sound = g_markup_parse_context_parse(context, line.data, rest.data - line.data, NULL);
    }
    if (!summary->is_closed)
        rafter_reader_fail(reader, summary->line, _("The XML is damaged or cut short. Copy the file again."));
}

static void read_file(RafterReader *reader)
{
    g_autoptr(RafterAdvisorRoofs) roofs = rafter_advisor_roofs_new();
    Summary summary = {.reader = reader, .roofs = roofs};

    parse(&summary);
    g_free(summary.roof_name);
    rafter_advisor_roofs_add(roofs, reader);
    if (rafter_figure_is_known(summary.counts.seconds) || rafter_figure_is_known(summary.counts.flops)) {
        RafterLoop *row = rafter_reader_add_row(reader, RAFTER_LOOP_KIND_PROGRAM, rafter_slice_of("Whole program"));

        row->counts = summary.counts;
        row->threads = summary.threads;
    } else if (reader->profile->machine->roofs->len == 0) {
        rafter_reader_fail(reader, NULL, _("It holds no roofs. To measure them, run: %s"), RAFTER_ADVISOR_COLLECT);
    }
    rafter_advisor_advise(reader, RAFTER_ADVISOR_PAGE);
}

const RafterFormat rafter_format_advisor_summary = {
    .name = "advisor-summary",
    .title = RAFTER_ADVISOR_TITLE,
    .recognise = recognise,
    .read = read_file,
    .file_names = (const char *const[]){"metrics.advisum", NULL},
};
