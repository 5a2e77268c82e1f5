/* `perf stat`: the lines of its plain report, of -x and of -j, amid whatever the program printed. */
#include "import/formats/formats.h"
#include "import/formats/perf.h"
#include "import/table.h"
#include "import/unit.h"

#define TITLE "Performance counter stats for"
#define JSON_COUNT "\"counter-value\""
#define MOST_LEADING_CELLS 6 /* A stamp, a core, its number of CPUs, and a count split at its decimal comma. */
#define MOST_TRIES 50

/* -x prints no header, so a file must have an event with one of these in its name. */
static const char *const telling_words[] = {
    "fp_",   "cycles", "instructions", "-clock", "duration_time", "cas_c", "imc",
    "cache", "branch", "-faults",      "unc_",   "_retired",      "dram_", "c7",
};

/* A line's fields, before its numbers are read. */
typedef struct {
    RafterSlice stamp, place, count, unit, event, cgroup, variation, running;
} Fields;

static gboolean starts_with_digit(RafterSlice text)
{
    return text.length > 0 && g_ascii_isdigit(text.data[0]);
}

static gboolean starts_with_letter(RafterSlice text)
{
    return text.length > 0 && g_ascii_isalpha(text.data[0]);
}

static gsize count_digits(RafterSlice text)
{
    gsize digits = 0;
    while (digits < text.length && g_ascii_isdigit(text.data[digits]))
        digits++;
    return digits;
}

static gboolean is_digits(RafterSlice text)
{
    return text.length > 0 && count_digits(text) == text.length;
}

static gboolean is_number(RafterSlice text)
{
    RafterNumber number;
    return starts_with_digit(text) && rafter_number_scan(text, TRUE, &number) && number.rest.length == 0;
}

static gboolean is_count(RafterSlice text)
{
    return is_number(text) || rafter_slice_starts(text, "<not ");
}

static gboolean is_unit(RafterSlice word)
{
    return rafter_unit_seconds(word) > 0 || rafter_unit_bytes(word) > 0 || rafter_slice_is(word, "Joules") ||
           rafter_slice_is(word, "mWatts") || rafter_slice_is(word, "MHz");
}

/* From the start of one slice to the end of a later one of the same text. */
static RafterSlice span(RafterSlice first, RafterSlice last)
{
    return (RafterSlice){first.data, (gsize)(last.data + last.length - first.data)};
}

static void add_fields(RafterReader *reader, RafterPerfLog *log, const Fields *fields)
{
    RafterPerfCount count = {
        .place = fields->place, .unit = fields->unit, .event = fields->event, .cgroup = fields->cgroup};

    /* A stamp has a point in every locale, so it says nothing of the file's decimal mark. */
    RafterNumber stamp;
    if (fields->stamp.length > 0 && rafter_number_scan(fields->stamp, FALSE, &stamp))
        count.stamp = rafter_figure_imported(stamp.value);

    if (rafter_slice_starts(fields->count, "<"))
        count.count = (RafterFigure){0};
    else if (fields->unit.length == 0 || rafter_slice_is(fields->unit, "ns"))
        count.count = rafter_reader_count(reader, fields->count);
    else
        count.count = rafter_reader_number(reader, fields->count);

    RafterSlice variation = fields->variation, running = fields->running;
    count.count.spread = count.count.value * rafter_reader_take_number(reader, &variation).value / 100;
    RafterFigure percent = rafter_reader_take_number(reader, &running);
    count.shared = rafter_figure_is_known(percent) && percent.value < 100;
    rafter_perf_log_add(log, &count);
}

/* The plain report: [STAMP] [PLACE [CPUS]] COUNT [UNIT] EVENT [CGROUP] [# METRIC] [( +- N% )] [(N%)] */

static gboolean is_stamp(RafterSlice word)
{
    gsize whole = count_digits(word);
    return whole > 0 && word.length == whole + 10 && word.data[whole] == '.' &&
           is_digits(rafter_slice_from(word, word.data + whole + 1));
}

/* Takes the percentages off the end of the line, and the comment before them. */
static RafterSlice take_remarks(RafterSlice line, Fields *fields)
{
    for (int i = 0; i < 2 && (rafter_slice_ends(line, ")") || rafter_slice_ends(line, "%]")); i++) {
        const char *open = line.data + line.length - 1;
        while (open > line.data && *open != '(' && *open != '[')
            open--;
        RafterSlice remark = rafter_slice_trim(rafter_slice_from(line, open + 1));
        if (rafter_slice_take(&remark, "+-"))
            fields->variation = remark;
        else if (starts_with_digit(remark) && rafter_slice_find(remark, "%") != NULL)
            fields->running = remark;
        line = rafter_slice_trim(rafter_slice_until(line, open));
    }
    const char *comment = rafter_slice_find(line, "#");
    return comment != NULL ? rafter_slice_until(line, comment) : line;
}

/* Some locales group digits with plain blanks. */
static RafterSlice take_count(RafterSlice *rest, RafterSlice count)
{
    RafterSlice after = *rest, word;
    while (rafter_slice_next_word(&after, &word) && word.data == count.data + count.length + 1 &&
           (count_digits(word) == 3 || rafter_slice_ends(word, ">"))) {
        count = span(count, word);
        *rest = after;
    }
    return count;
}

static gboolean split_plain(RafterSlice line, Fields *fields)
{
    RafterSlice rest = take_remarks(line, fields), word;
    if (!rafter_slice_next_word(&rest, &word))
        return FALSE;
    if (is_stamp(word)) {
        fields->stamp = word;
        if (!rafter_slice_next_word(&rest, &word))
            return FALSE;
    }
    if (!starts_with_digit(word) && !rafter_slice_is(word, "<not")) {
        fields->place = word;
        gboolean has_cpus = word.length > 1 && strchr("SN", word.data[0]) != NULL && g_ascii_isdigit(word.data[1]);
        gboolean is_place = has_cpus || g_ascii_isdigit(word.data[word.length - 1]);
        if (!is_place || (has_cpus && !rafter_slice_next_word(&rest, &word)) || !rafter_slice_next_word(&rest, &word))
            return FALSE;
    }
    if (!starts_with_digit(word) && !rafter_slice_is(word, "<not"))
        return FALSE;
    fields->count = take_count(&rest, word);

    if (!rafter_slice_next_word(&rest, &fields->event))
        return FALSE;
    RafterSlice after = rest;
    gboolean has_strange_unit = rafter_slice_next_word(&after, &word) && rafter_perf_is_known_event(word);
    if ((is_unit(fields->event) || has_strange_unit) && rafter_slice_next_word(&rest, &word)) {
        fields->unit = fields->event;
        fields->event = word;
    }
    while (rafter_slice_next_word(&rest, &word)) {
        if (rafter_slice_starts(word, "["))
            fields->event = span(fields->event, word); /* The PMU, with --no-merge. */
        else if (!rafter_slice_starts(word, "("))
            fields->cgroup = word;
    }
    return starts_with_letter(fields->event);
}

/* "0.15 +- 0.01 seconds time elapsed", "0.1 seconds user". */
static gboolean read_time(RafterReader *reader, RafterSlice line, RafterPerfReport *report)
{
    gboolean is_elapsed = rafter_slice_find(line, " seconds time elapsed") != NULL;
    if (!is_elapsed && !rafter_slice_ends(line, " seconds user") && !rafter_slice_ends(line, " seconds sys"))
        return FALSE;

    RafterFigure seconds = rafter_reader_take_number(reader, &line);
    line = rafter_slice_trim(line);
    if (rafter_slice_take(&line, "+-"))
        seconds.spread = rafter_reader_take_number(reader, &line).value;
    if (!is_elapsed)
        rafter_figure_accumulate(&report->user_and_system, seconds);
    else if (!rafter_figure_is_known(report->elapsed))
        report->elapsed = seconds;
    return TRUE;
}

/* After the title's words: 'COMMAND' (5 runs): or 'system wide': or process id '12': */
static RafterSlice find_command(RafterSlice title)
{
    title = rafter_slice_trim(title);
    if (!rafter_slice_take(&title, "'") || rafter_slice_starts(title, "system wide'") ||
        rafter_slice_starts(title, "CPU(s) "))
        return rafter_slice_of("");
    RafterSlice command = title;
    while (command.length > 0 && command.data[command.length - 1] != '\'')
        command.length--;
    return rafter_slice_take_end(&command, "'") ? command : title;
}

/* -x: [STAMP] [PLACE [CPUS]] COUNT UNIT EVENT [CGROUP] [VARIATION] RUNTIME RUNNING [METRIC ...] */

static char guess_separator(RafterSlice line)
{
    for (const char *usual = ";\t|"; *usual != '\0'; usual++) {
        if (memchr(line.data, *usual, line.length) != NULL)
            return *usual;
    }
    if (memchr(line.data, ',', line.length) != NULL && rafter_slice_find(line, "=") == NULL)
        return ',';
    for (gsize i = 0; i < line.length; i++) {
        if (g_ascii_ispunct(line.data[i]) && strchr(".<>-_/\"", line.data[i]) == NULL)
            return line.data[i];
    }
    return ' ';
}

/* The number in two cells, where the separator is also the decimal mark. perf never quotes, so they are neighbours. */
static RafterSlice rejoin(const RafterTable *row, int column)
{
    RafterSlice line = rafter_table_row(row);
    RafterSlice first = rafter_table_cell(row, column), second = rafter_table_cell(row, column + 1);
    return memchr(line.data, '"', line.length) == NULL && first.length > 0 && second.length > 0 ? span(first, second)
                                                                                                : first;
}

static int find_unit_column(const RafterTable *row)
{
    for (int column = 1; column <= MOST_LEADING_CELLS; column++) {
        RafterSlice unit = rafter_table_cell(row, column);
        if (is_count(rafter_table_cell(row, column - 1)) && (unit.length == 0 || is_unit(unit)) &&
            starts_with_letter(rafter_table_cell(row, column + 1)))
            return column;
    }
    return -1;
}

/* An event may hold the separator: "cpu/event=0xc7,umask=0x01/", or "cycles:u". Returns the column after it. */
static int take_event(const RafterTable *row, int column, Fields *fields)
{
    RafterSlice line = rafter_table_row(row);
    fields->event = rafter_table_cell(row, column++);
    const char *slash = rafter_slice_find(fields->event, "/");
    if (slash == NULL || rafter_slice_find(rafter_slice_from(fields->event, slash + 1), "/") != NULL ||
        memchr(line.data, '"', line.length) != NULL)
        return column;
    for (int last = column; last < rafter_table_n_cells(row); last++) {
        if (rafter_slice_find(rafter_table_cell(row, last), "/") != NULL) {
            fields->event = span(fields->event, rafter_table_cell(row, last));
            return last + 1;
        }
    }
    return column;
}

static gboolean split_separated(const RafterTable *row, Fields *fields)
{
    int unit = find_unit_column(row);
    if (unit < 0)
        return FALSE;
    fields->unit = rafter_table_cell(row, unit);

    int column = take_event(row, unit + 1, fields);
    RafterSlice cell = rafter_table_cell(row, column);
    if (!is_number(cell) && !rafter_slice_ends(cell, "%"))
        fields->cgroup = rafter_table_cell(row, column++);
    if (is_digits(rafter_table_cell(row, column)) && count_digits(rafter_table_cell(row, column + 1)) == 2 &&
        rafter_slice_ends(rafter_table_cell(row, column + 1), "%") && rafter_table_get_separator(row) == ',') {
        fields->variation = rejoin(row, column);
        column += 2;
    } else if (rafter_slice_ends(rafter_table_cell(row, column), "%")) {
        fields->variation = rafter_table_cell(row, column++);
    }
    fields->running = rafter_table_cell(row, column + 1);
    if (!is_number(rafter_table_cell(row, column)) || !is_number(fields->running))
        return FALSE;

    int first = unit - 1;
    fields->count = rafter_table_cell(row, first);
    RafterSlice hundredths = rafter_table_cell(row, column + 2);
    if (rafter_table_get_separator(row) == ',' && is_digits(fields->running) && hundredths.length == 2 &&
        is_digits(hundredths)) {
        fields->running = rejoin(row, column + 1);
        if (first > 0 && fields->unit.length > 0 && fields->count.length == 2 && !rafter_slice_is(fields->unit, "ns"))
            fields->count = rejoin(row, --first);
    }

    int leading = 0;
    if (first > 0 && is_number(rafter_table_cell(row, 0)))
        fields->stamp = rafter_table_cell(row, leading++);
    else if (rafter_slice_is(rafter_table_cell(row, 0), "summary"))
        leading++;
    if (leading < first)
        fields->place = rafter_table_cell(row, leading);
    return TRUE;
}

/* With -x " ", two blanks hold an empty cell, whereas a table takes them for padding. */
static char *blanks_to_tabs(RafterSlice line)
{
    char *copy = rafter_slice_dup(line);
    for (gsize i = 0; i < line.length; i++) {
        if (copy[i] == ' ' && !rafter_slice_ends(rafter_slice_until(line, line.data + i), "<not"))
            copy[i] = '\t';
    }
    return copy;
}

/* `reader` and `log` are NULL while the format is being recognised. */
static gboolean read_separated(RafterReader *reader, RafterPerfLog *log, RafterSlice line)
{
    Fields fields = {0};
    char separator = guess_separator(line);
    g_autofree char *tabbed = separator == ' ' ? blanks_to_tabs(line) : NULL;
    g_autoptr(RafterTable) row = tabbed != NULL ? rafter_table_new(NULL, rafter_slice_of(tabbed), '\t')
                                                : rafter_table_new(NULL, line, separator);
    if (!rafter_table_next(row) || !split_separated(row, &fields))
        return FALSE;
    if (log != NULL)
        add_fields(reader, log, &fields);
    return TRUE;
}

/* -j. Its lines are often not JSON: numbers follow the locale, and some versions leave out commas. */

static RafterSlice find_member(RafterSlice line, const char *quoted_name)
{
    const char *at = rafter_slice_find(line, quoted_name);
    RafterSlice name, value;
    if (at == NULL || !rafter_slice_cut(rafter_slice_from(line, at), ":", &name, &value))
        return (RafterSlice){0};

    gboolean is_text = rafter_slice_take(&value, "\"");
    gsize length = 0;
    while (length < value.length && strchr(is_text ? "\"" : "\"} ", value.data[length]) == NULL)
        length++;
    value.length = length;
    if (!is_text)
        rafter_slice_take_end(&value, ",");
    return value;
}

static gboolean split_json(RafterSlice line, Fields *fields)
{
    static const char *const places[] = {"\"cpu\"",    "\"core\"", "\"cache\"", "\"cluster\"",
                                         "\"socket\"", "\"die\"",  "\"node\"",  "\"thread\""};
    fields->stamp = find_member(line, "\"interval\"");
    for (gsize i = 0; i < G_N_ELEMENTS(places) && fields->place.length == 0; i++)
        fields->place = find_member(line, places[i]);
    fields->count = find_member(line, JSON_COUNT);
    fields->unit = find_member(line, "\"unit\"");
    fields->event = find_member(line, "\"event\"");
    fields->cgroup = find_member(line, "\"cgroup\"");
    fields->variation = find_member(line, "\"variance\"");
    fields->running = find_member(line, "\"pcnt-running\"");
    return fields->event.length > 0 && rafter_slice_find(line, "}") != NULL;
}

/* Files */

static gboolean is_interval_header(RafterSlice line)
{
    return rafter_slice_take(&line, "#") && rafter_slice_starts(rafter_slice_trim(line), "time ") &&
           rafter_slice_find(line, " counts ") != NULL;
}

static gboolean recognise(RafterSlice text)
{
    if (rafter_slice_find(text, TITLE " ") != NULL || rafter_slice_find(text, JSON_COUNT) != NULL)
        return TRUE;
    const char *header = rafter_slice_find(text, " counts unit events");
    if (header != NULL && is_interval_header(rafter_slice_trim(rafter_slice_line_at(text, header))))
        return TRUE;

    for (gsize i = 0; i < G_N_ELEMENTS(telling_words); i++) {
        RafterSlice rest = text;
        const char *at = NULL;
        for (int tries = 0; tries < MOST_TRIES && (at = rafter_slice_find(rest, telling_words[i])) != NULL; tries++) {
            RafterSlice line = rafter_slice_line_at(rest, at);
            Fields fields = {0};
            if (read_separated(NULL, NULL, rafter_slice_trim(line)) ||
                (split_plain(rafter_slice_trim(line), &fields) && fields.stamp.length > 0 && is_count(fields.count) &&
                 rafter_perf_is_known_event(fields.event)))
                return TRUE;
            rest = rafter_slice_from(rest, line.data + line.length);
        }
    }
    return FALSE;
}

/* A line that could not be read, names an event for FLOPs or bytes, and is no comment or echoed command. */
static gboolean is_damaged_count(RafterSlice line)
{
    return !rafter_slice_starts(line, "#") && rafter_slice_find(line, " -e") == NULL && rafter_perf_names_figure(line);
}

static void read_line(RafterReader *reader, RafterPerfLog *log, RafterSlice line)
{
    RafterPerfReport *report = rafter_perf_log_current_report(log);
    gboolean is_in_report = report->has_title && !rafter_figure_is_known(report->elapsed);
    Fields fields = {0};

    if (report->has_title && read_time(reader, line, report))
        return;
    if (rafter_slice_find(line, JSON_COUNT) != NULL) {
        if (report->has_title)
            report = rafter_perf_log_start_report(log);
        if (split_json(line, &fields))
            add_fields(reader, log, &fields);
        else
            report->damaged = TRUE;
        return;
    }
    if (!is_in_report && read_separated(NULL, NULL, line)) {
        if (report->has_title)
            rafter_perf_log_start_report(log);
        read_separated(reader, log, line);
    } else if (split_plain(line, &fields) &&
               (is_in_report || (fields.stamp.length > 0 && is_count(fields.count) && !report->has_title))) {
        add_fields(reader, log, &fields);
    } else if (!rafter_figure_is_known(report->elapsed) && is_damaged_count(line)) {
        report->damaged = TRUE;
    }
}

static void read_reports(RafterReader *reader)
{
    g_autoptr(RafterPerfLog) log = rafter_perf_log_new();
    RafterSlice rest = reader->text, line;
    while (rafter_reader_next_line(reader, &rest, &line)) {
        line = rafter_slice_trim(line);
        const char *title = rafter_slice_find(line, TITLE);
        if (title != NULL) {
            RafterPerfReport *report = rafter_perf_log_start_report(log);
            report->has_title = TRUE;
            report->command = find_command(rafter_slice_from(line, title + strlen(TITLE)));
        } else if (rafter_slice_starts(line, "# started on") ||
                   (is_interval_header(line) && rafter_perf_log_current_report(log)->has_title)) {
            rafter_perf_log_start_report(log);
        } else if (line.length > 0) {
            read_line(reader, log, line);
        }
    }
    rafter_perf_log_add_rows(log, reader);
}

const RafterFormat rafter_format_perf_stat = {
    .name = "perf-stat",
    .title = "perf stat",
    .recognise = recognise,
    .read = read_reports,
    .ends_lines = TRUE,
};
