/* A heading is words, perhaps a level and perhaps a unit, in any order: "DRAM traffic (GB)", "time_ms", "GFLOP/s". One
 * word that is not known makes it a column to ignore, so "peak GFLOP/s" and "time %" are never taken for figures. */
#include "import/formats/spreadsheet-headings.h"

#include "import/unit.h"

#define MOST_HEADING_BYTES 80

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    RafterHeadingKind kind;
    const char *const *words;
} vocabulary[] = {
    {RAFTER_HEADING_NAME, WORDS("name", "label", "kernel", "loop", "function", "region", "routine", "operator", "layer",
                                "benchmark", "application", "app", "program", "workload", "test", "case", "variant",
                                "version", "implementation", "method", "algorithm", "phase", "code", "description")},
    {RAFTER_HEADING_THREADS, WORDS("threads", "thread", "nthreads", "cores")},
    {RAFTER_HEADING_PRECISION, WORDS("precision", "dtype", "datatype")},
    {RAFTER_HEADING_LEVEL, WORDS("level")},
    {RAFTER_HEADING_SECONDS, WORDS("time", "runtime", "walltime", "duration", "elapsed")},
    {RAFTER_HEADING_FLOPS, WORDS("operations", "ops", "work")},
    {RAFTER_HEADING_RATE, WORDS("performance", "perf", "rate", "speed")},
    {RAFTER_HEADING_INTENSITY, WORDS("intensity", "ai", "oi")},
    {RAFTER_HEADING_BANDWIDTH, WORDS("bandwidth", "bw")},
    {RAFTER_HEADING_BYTES, WORDS("traffic", "volume")},
    {RAFTER_HEADING_BYTES_READ, WORDS("read", "loaded")},
    {RAFTER_HEADING_BYTES_WRITTEN, WORDS("written", "write", "stored")},
};

static const char *const *const fillers =
    WORDS("total", "self", "achieved", "measured", "attained", "of", "at", "in", "number", "num", "count", "moved",
          "transferred", "accessed", "data", "arithmetic", "arith", "operational", "computational", "compute", "wall",
          "run", "execution", "exec", "floating", "point", "fp", "throughput", "cache", "memory", "mem");

/* From 1; 0 if it is not there. */
static guint find_word(const char *const *words, RafterSlice word)
{
    for (guint i = 0; words[i] != NULL; i++) {
        if (rafter_slice_is(word, words[i]))
            return i + 1;
    }
    return 0;
}

/* Of "FLOP", "GFLOPs" and the like. */
static double scale_of_flops(RafterSlice unit)
{
    if (!rafter_slice_take_end(&unit, "flops") && !rafter_slice_take_end(&unit, "flop"))
        return 0;
    if (unit.length == 0)
        return 1;
    return unit.length == 1 ? rafter_unit_prefix(unit.data[0]) : 0;
}

/* What kind of figure a unit is of, and its scale. */
static RafterHeading parse_unit(RafterSlice unit)
{
    RafterSlice above = unit, below = {0};
    gboolean is_ratio = rafter_slice_cut(unit, "/", &above, &below);
    double flops = scale_of_flops(above);
    double scale = 0;

    if (flops > 0 && !is_ratio)
        return (RafterHeading){rafter_slice_ends(unit, "s") ? RAFTER_HEADING_FLOPS_OR_RATE : RAFTER_HEADING_FLOPS,
                               flops};
    if (flops > 0 && (scale = rafter_unit_seconds(below)) > 0)
        return (RafterHeading){RAFTER_HEADING_RATE, flops / scale};
    if (is_ratio && (flops > 0 || rafter_slice_is(above, "F")) && (scale = rafter_unit_bytes(below)) > 0)
        return (RafterHeading){RAFTER_HEADING_INTENSITY, MAX(flops, 1) / scale};
    if ((scale = rafter_unit_bytes_per_second(unit)) > 0)
        return (RafterHeading){RAFTER_HEADING_BANDWIDTH, scale};
    if ((scale = rafter_unit_bytes(unit)) > 0)
        return (RafterHeading){RAFTER_HEADING_BYTES, scale};
    if ((scale = rafter_unit_seconds(unit)) > 0)
        return (RafterHeading){RAFTER_HEADING_SECONDS, scale};
    return (RafterHeading){RAFTER_HEADING_OTHER};
}

static gboolean unit_suits(RafterHeadingKind unit, RafterHeadingKind kind)
{
    if (unit == RAFTER_HEADING_FLOPS_OR_RATE && (kind == RAFTER_HEADING_FLOPS || kind == RAFTER_HEADING_RATE))
        return TRUE;
    return unit == kind || (unit == RAFTER_HEADING_BYTES && kind > RAFTER_HEADING_BYTES);
}

double rafter_heading_scale_of_unit(RafterHeadingKind kind, RafterSlice unit)
{
    RafterHeading parsed = parse_unit(unit);

    return unit_suits(parsed.kind, kind) ? parsed.scale : 0;
}

/* With a blank between words, "per" as a slash, and no blanks around that. */
static GString *spell_plainly(RafterSlice text)
{
    GString *plain = g_string_new(" ");

    for (gsize i = 0; i < text.length; i++) {
        char character = text.data[i];
        gboolean ends_word = strchr("_-.:#()[]{} \t\n", character) != NULL;
        gboolean starts_word = g_ascii_isupper(character) && i >= 3 && g_ascii_islower(text.data[i - 1]) &&
                               g_ascii_islower(text.data[i - 2]);

        if ((ends_word || starts_word) && plain->str[plain->len - 1] != ' ')
            g_string_append_c(plain, ' ');
        if (!ends_word)
            g_string_append_c(plain, g_ascii_tolower(character));
    }
    g_string_append_c(plain, ' ');

    static const char *const changes[][2] = {
        {" per ", "/"},
        {" /", "/"},
        {"/ ", "/"},
        {"flop s ", "flop/s "},
        {"flops s ", "flop/s "},
        {"flop byte", "flop/byte"},
        {"flops byte", "flop/byte"},
        {"b s ", "b/s "},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++)
        g_string_replace(plain, changes[i][0], changes[i][1], 0);
    return plain;
}

/* FALSE if the word is unknown, or does not go with those before it. */
static gboolean add_word(RafterHeading *heading, RafterHeading *unit, RafterSlice word)
{
    for (gsize i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        guint place = find_word(vocabulary[i].words, word);
        if (place == 0)
            continue;

        /* "Kernel time" is a time. */
        RafterHeadingKind kind = vocabulary[i].kind;
        if (kind == RAFTER_HEADING_NAME && heading->kind <= RAFTER_HEADING_NAME)
            heading->preference = heading->kind == kind ? MIN(heading->preference, place) : place;
        else if (heading->kind > RAFTER_HEADING_NAME && heading->kind != kind)
            return FALSE;
        heading->kind = kind;
        return TRUE;
    }
    if (find_word(fillers, word) > 0)
        return TRUE;

    RafterLevel level = rafter_unit_level(word);
    if (level != RAFTER_LEVEL_OTHER && memchr(word.data, '/', word.length) == NULL) {
        heading->level = level;
        return TRUE;
    }

    /* "Bytes (GB)", "FLOPs (GFLOP/s)": the later unit says more. */
    RafterHeading parsed = parse_unit(word);
    if (parsed.kind == RAFTER_HEADING_OTHER || (unit->kind != RAFTER_HEADING_OTHER && unit->scale != 1))
        return FALSE;
    *unit = parsed;
    return TRUE;
}

RafterHeading rafter_heading_parse(RafterSlice text)
{
    const RafterHeading other = {RAFTER_HEADING_OTHER};
    RafterHeading heading = {.level = RAFTER_LEVEL_OTHER}, unit = other;
    if (text.length > MOST_HEADING_BYTES)
        return other;

    /* East Asian keyboards type brackets and letters of their own. */
    g_autofree char *narrow =
        text.length > 0 ? g_utf8_normalize(text.data, (gssize)text.length, G_NORMALIZE_NFKC) : NULL;
    g_autoptr(GString) plain = spell_plainly(rafter_slice_of(narrow));
    RafterSlice rest = rafter_slice_of(plain->str), word;
    while (rafter_slice_next_word(&rest, &word)) {
        if (!add_word(&heading, &unit, word))
            return other;
    }

    /* "FLOP rate" */
    if (heading.kind == RAFTER_HEADING_RATE && unit.kind == RAFTER_HEADING_FLOPS)
        unit = unit.scale > 1 ? (RafterHeading){RAFTER_HEADING_RATE, unit.scale} : other;
    if (unit.kind == RAFTER_HEADING_OTHER)
        return heading;
    if (heading.kind <= RAFTER_HEADING_NAME)
        heading.kind = unit.kind;
    heading.scale = unit.scale;
    return unit_suits(unit.kind, heading.kind) ? heading : other;
}
