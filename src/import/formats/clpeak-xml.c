/* clpeak's XML. Version 2 has <run>, <test name unit> and <metric name>; version 1 has <platform> and <device>, and
 * names its elements after the tests and metrics. */
#include "import/formats/clpeak.h"

#include <glib/gi18n-lib.h>

#define MOST_DEPTH 16

typedef struct {
    RafterReader *reader;
    RafterClpeak *clpeak;
    guint depth, test_depth; /* The latter is 0 outside a test. */
    gboolean ended;
    char *platform, *test, *test_unit;
    char *metric, *metric_unit, *status;
    GString *value;
} Parser;

gboolean rafter_clpeak_is_xml(RafterSlice text)
{
    return rafter_slice_find_line(text, "<clpeak").length > 0 ||
           (rafter_slice_starts(rafter_slice_trim(text), "<?xml") && rafter_slice_find(text, "<clpeak") != NULL);
}

static const char *attribute(const char **names, const char **values, const char *name)
{
    for (gsize i = 0; names[i] != NULL; i++) {
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return values[i];
    }
    return NULL;
}

/* Cut short, because each result is matched against it again. */
static void replace(char **place, const char *text)
{
    g_free(*place);
    *place = text != NULL ? g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 200)) : NULL;
}

static void start_element(GMarkupParseContext *context, const char *element, const char **names, const char **values,
                          gpointer data, GError **error)
{
    Parser *parser = data;
    const char *name = attribute(names, values, "name"), *unit = attribute(names, values, "unit");

    if (++parser->depth > MOST_DEPTH) {
        g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, _("Elements are nested too deeply"));
    } else if (parser->test_depth > 0) {
        replace(&parser->metric, name != NULL ? name : element);
        replace(&parser->metric_unit, unit != NULL ? unit : parser->test_unit);
        replace(&parser->status, attribute(names, values, "status"));
        g_string_truncate(parser->value, 0);
    } else if (g_ascii_strcasecmp(element, "run") == 0) {
        rafter_clpeak_start_run(parser->clpeak, rafter_slice_of(attribute(names, values, "backend")),
                                rafter_slice_of(attribute(names, values, "platform")),
                                rafter_slice_of(attribute(names, values, "device")));
    } else if (g_ascii_strcasecmp(element, "platform") == 0) {
        replace(&parser->platform, name);
    } else if (g_ascii_strcasecmp(element, "device") == 0) {
        rafter_clpeak_start_run(parser->clpeak, (RafterSlice){0}, rafter_slice_of(parser->platform),
                                rafter_slice_of(name));
    } else if (unit != NULL) {
        replace(&parser->test, name != NULL ? name : element);
        replace(&parser->test_unit, unit);
        parser->test_depth = parser->depth;
    }
}

static void take_text(GMarkupParseContext *context, const char *text, gsize length, gpointer data, GError **error)
{
    Parser *parser = data;

    if (parser->metric != NULL)
        g_string_append_len(parser->value, text, (gssize)length);
}

static void end_metric(Parser *parser, GError **error)
{
    RafterSlice test = rafter_slice_of(parser->test), metric = rafter_slice_of(parser->metric);
    RafterSlice unit = rafter_slice_of(parser->metric_unit), status = rafter_slice_of(parser->status);
    RafterSlice value = rafter_slice_trim(rafter_slice_of(parser->value->str));
    RafterNumber number;

    if (!rafter_clpeak_is_roof(test, metric, unit))
        return;
    if (status.length > 0 && !rafter_slice_is(status, "ok")) {
        if (rafter_slice_is(status, "error"))
            rafter_clpeak_add(parser->clpeak, test, metric, unit, (RafterFigure){0});
    } else if (rafter_number_is_absent(value)) {
        rafter_clpeak_add(parser->clpeak, test, metric, unit, (RafterFigure){0});
    } else if (rafter_number_scan(value, FALSE, &number) && number.rest.length == 0 &&
               number.doubtful != RAFTER_DECIMAL_COMMA) {
        rafter_clpeak_add(parser->clpeak, test, metric, unit, rafter_figure_imported(number.value));
    } else {
        g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, _("“%s” is not a number"),
                    rafter_reader_quote(parser->reader, value));
    }
}

static void end_element(GMarkupParseContext *context, const char *element, gpointer data, GError **error)
{
    Parser *parser = data;

    if (parser->metric != NULL)
        end_metric(parser, error);
    replace(&parser->metric, NULL);
    if (parser->depth == parser->test_depth)
        parser->test_depth = 0;
    parser->ended = --parser->depth == 0;
}

/* Fed by lines, so that a fault has its place and other output may stand around the documents. */
static void parse(Parser *parser)
{
    static const GMarkupParser callbacks = {start_element, end_element, take_text, NULL, NULL};
    RafterReader *reader = parser->reader;
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&callbacks, 0, parser, NULL);
    g_autoptr(GError) error = NULL;
    RafterSlice rest = reader->text, line;

    parser->ended = TRUE;
    while (rafter_reader_next_line(reader, &rest, &line)) {
        const char *start = parser->ended ? rafter_slice_find(line, "<clpeak") : line.data;

        if (start == NULL)
            continue;
        parser->ended = FALSE;
        if (!g_markup_parse_context_parse(context, start, rest.data - start, &error)) {
            rafter_reader_fail(reader, line.data, _("The XML is damaged: %s. Run clpeak again."),
                               rafter_reader_quote(reader, rafter_slice_of(error->message)));
        }
    }
    if (!parser->ended)
        rafter_reader_fail(reader, NULL, _("The XML is cut short. Let clpeak finish, and copy the whole file."));
}

void rafter_clpeak_read_xml(RafterReader *reader, RafterClpeak *clpeak)
{
    g_autoptr(GString) value = g_string_new(NULL);
    Parser parser = {.reader = reader, .clpeak = clpeak, .value = value};

    parse(&parser);
    g_free(parser.platform);
    g_free(parser.test);
    g_free(parser.test_unit);
    g_free(parser.metric);
    g_free(parser.metric_unit);
    g_free(parser.status);
}
