/* The data.txt that people type for NERSC's plotting scripts: lines of a keyword and a list. */
#include "import/formats/formats.h"
#include "import/formats/named-roof.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define GIGA 1e9

typedef enum {
    MEMORY_ROOFS,
    MEMORY_NAMES,
    COMPUTE_ROOFS,
    COMPUTE_NAMES,
    RATES,
    LABELS,
    INTENSITIES, /* At a level that the line does not name. */
    N_LISTS,
} List;

static const char *const keywords[N_LISTS] = {"memroofs", "mem_roof_names", "comproofs", "comp_roof_names",
                                              "FLOPS",    "labels",         "AI"};

/* What follows each keyword; absent without its line. */
typedef struct {
    RafterSlice lists[N_LISTS];
    RafterSlice intensities[RAFTER_N_LEVELS];
} Lines;

static gboolean recognise(RafterSlice text)
{
    return rafter_slice_find_line(text, "memroofs").length > 0 || rafter_slice_find_line(text, "comproofs").length > 0;
}

/* Of the quote that `text` starts with, as typed or as a word processor curls it; 0 if there is none. */
static gsize quote_length(RafterSlice text)
{
    static const char *const quotes[] = {"'", "\"", "‘", "’", "“", "”"};

    for (gsize i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (rafter_slice_starts(text, quotes[i]))
            return strlen(quotes[i]);
    }
    return 0;
}

/* A # inside quotes is part of a name, unless the quote is never closed. */
static RafterSlice strip_comment(RafterSlice line)
{
    gboolean quoted = FALSE;
    const char *hash = NULL;

    for (const char *at = line.data; at < line.data + line.length; at++) {
        if (quote_length(rafter_slice_from(line, at)) > 0) {
            quoted = !quoted;
            hash = NULL;
        } else if (*at == '#' && hash == NULL) {
            hash = at;
            if (!quoted)
                break;
        }
    }
    return hash != NULL ? rafter_slice_until(line, hash) : line;
}

/* NULL for a line that is none of the format's. */
static RafterSlice *find_list(RafterReader *reader, Lines *lines, RafterSlice keyword)
{
    for (List list = 0; list < N_LISTS; list++) {
        if (rafter_slice_is(keyword, keywords[list]))
            return &lines->lists[list];
    }
    if (rafter_slice_is(keyword, "GFLOPS"))
        return &lines->lists[RATES];
    if (!rafter_slice_starts(keyword, "AI_"))
        return NULL;

    RafterLevel level = rafter_unit_level(keyword);
    if (level != RAFTER_LEVEL_OTHER)
        return &lines->intensities[level];

    RafterWarning *warning =
        rafter_reader_warn(reader, "level-unknown", N_("Intensities at a memory level of unknown name were left out."));
    if (warning->detail == NULL)
        warning->detail = rafter_slice_dup(keyword);
    return NULL;
}

static Lines find_lines(RafterReader *reader)
{
    Lines lines = {0};
    RafterSlice rest = reader->text;
    RafterSlice line, keyword;

    while (rafter_reader_next_line(reader, &rest, &line)) {
        line = strip_comment(line);

        RafterSlice *list = rafter_slice_next_word(&line, &keyword) ? find_list(reader, &lines, keyword) : NULL;
        if (list != NULL && list->length > 0)
            rafter_reader_fail(reader, keyword.data,
                               _("An earlier line gives “%s” already. Join the two, or start one with #."),
                               rafter_reader_quote(reader, keyword));
        else if (list != NULL)
            *list = rafter_slice_trim(line);
    }
    return lines;
}

/* Unknown at the end of the list. */
static RafterFigure take_number(RafterReader *reader, RafterSlice *list, double factor)
{
    RafterSlice word;

    if (!rafter_slice_next_word(list, &word))
        return (RafterFigure){0};
    rafter_slice_take_end(&word, ",");
    return rafter_figure_scale(rafter_reader_number(reader, word), factor);
}

/* Cutting at every quote copes with names that touch or lack one. Without any quotes, the names are the words. */
static GArray *split_names(RafterSlice list)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(RafterSlice));
    const char *start = list.data;
    RafterSlice name;

    for (gsize i = 0; i < list.length; i++) {
        gsize length = quote_length(rafter_slice_from(list, list.data + i));
        if (length == 0)
            continue;

        name = rafter_slice_trim((RafterSlice){start, (gsize)(list.data + i - start)});
        if (name.length > 0 && !rafter_slice_is(name, ","))
            g_array_append_val(names, name);
        start = list.data + i + length;
    }

    if (start == list.data) {
        while (rafter_slice_next_word(&list, &name))
            g_array_append_val(names, name);
        return names;
    }
    name = rafter_slice_trim(rafter_slice_from(list, start));
    if (name.length > 0)
        g_array_append_val(names, name);
    return names;
}

static void warn_of_lengths(RafterReader *reader)
{
    rafter_reader_warn(reader, "lists-differ",
                       N_("The file's lists of names and numbers differ in length. They were paired from the start."));
}

static void read_roofs(RafterReader *reader, RafterRoofKind kind, RafterSlice values, RafterSlice name_list)
{
    g_autoptr(GArray) names = split_names(name_list);
    guint count = 0;

    for (; values.length > 0 && !rafter_reader_failed(reader); count++) {
        g_autofree char *numbered = g_strdup_printf(kind == RAFTER_ROOF_MEMORY ? "Bandwidth %u" : "Peak %u", count + 1);
        RafterSlice name = count < names->len ? g_array_index(names, RafterSlice, count) : rafter_slice_of(numbered);
        RafterFigure value = take_number(reader, &values, GIGA);

        rafter_named_roof_add(reader, kind, name, value);
    }
    if (count != names->len)
        warn_of_lengths(reader);
}

/* That of the only memory roof, if there is just one. */
static RafterLevel find_plain_level(RafterReader *reader, guint memory_roofs)
{
    RafterRoof *only = memory_roofs == 1 ? g_ptr_array_index(reader->profile->machine->roofs, 0) : NULL;

    if (only != NULL && only->level != RAFTER_LEVEL_OTHER && !reader->options->has_level)
        return only->level;

    RafterLevel level = rafter_reader_assume_level(reader, RAFTER_LEVEL_DRAM);
    if (only != NULL && only->level == RAFTER_LEVEL_OTHER)
        only->level = level;
    return level;
}

static guint count_lists_left(const Lines *lines)
{
    guint count = lines->lists[RATES].length > 0;

    for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++)
        count += lines->intensities[level].length > 0;
    return count;
}

static void read_points(RafterReader *reader, Lines *lines)
{
    g_autoptr(GArray) labels = split_names(lines->lists[LABELS]);
    guint lists = count_lists_left(lines);

    for (guint i = 0; (i < labels->len || count_lists_left(lines) > 0) && !rafter_reader_failed(reader); i++) {
        g_autofree char *numbered = g_strdup_printf("Point %u", i + 1);
        RafterSlice name = i < labels->len ? g_array_index(labels, RafterSlice, i) : rafter_slice_of(numbered);
        RafterLoop *row = rafter_reader_add_row(reader, RAFTER_LOOP_KIND_REGION, name);

        if (count_lists_left(lines) != lists || (i >= labels->len && labels->len > 0))
            warn_of_lengths(reader);
        if (count_lists_left(lines) == 0)
            continue;

        RafterRates *rates = rafter_loop_ensure_rates(row);
        rates->flops_per_second = take_number(reader, &lines->lists[RATES], GIGA);
        for (RafterLevel level = 0; level < RAFTER_N_LEVELS; level++)
            rates->intensity[level] = take_number(reader, &lines->intensities[level], 1);
    }
}

static void read_file(RafterReader *reader)
{
    Lines lines = find_lines(reader);

    read_roofs(reader, RAFTER_ROOF_MEMORY, lines.lists[MEMORY_ROOFS], lines.lists[MEMORY_NAMES]);
    if (lines.lists[INTENSITIES].length > 0) {
        RafterLevel level = find_plain_level(reader, reader->profile->machine->roofs->len);

        if (lines.intensities[level].length > 0)
            rafter_reader_fail(reader, lines.lists[INTENSITIES].data,
                               _("Another line gives the intensities at %s already. Name this one's level, as in "
                                 "AI_L1, or start it with #."),
                               rafter_level_name(level));
        lines.intensities[level] = lines.lists[INTENSITIES];
    }
    read_roofs(reader, RAFTER_ROOF_COMPUTE, lines.lists[COMPUTE_ROOFS], lines.lists[COMPUTE_NAMES]);
    read_points(reader, &lines);
}

const RafterFormat rafter_format_nersc = {
    .name = "nersc",
    .title = "NERSC roofline data",
    .recognise = recognise,
    .read = read_file,
};
