#include "import/option-group.h"

#include "import/unit.h"
#include "model/file-layout.h"

#include <glib/gi18n-lib.h>

#define MOST_THREADS 1000000

struct RafterOptionGroup {
    RafterImportOptions options;
    GArray *given; /* RafterGiven */
    GStringChunk *strings;
};

static gboolean refuse(GError **error, const char *option, const char *expected, const char *value)
{
    /* Translators: an option such as --seconds, a description of its values, and the wrong value. */
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _("%s takes %s, not “%s”."), option, expected, value);
    return FALSE;
}

/* A command line is the same in every locale, so only a point is a decimal mark. */
static gboolean parse_amount(RafterSlice text, double (*scale_of)(RafterSlice), double *amount)
{
    RafterNumber number;
    if (memchr(text.data, ',', text.length) != NULL || !rafter_number_scan(text, FALSE, &number) ||
        number.proves == RAFTER_DECIMAL_COMMA)
        return FALSE;

    *amount = number.value * (number.rest.length > 0 ? scale_of(number.rest) : 1);
    return *amount >= 1 / RAFTER_FILE_LARGEST_NUMBER && *amount <= RAFTER_FILE_LARGEST_NUMBER;
}

static double scale_of_count(RafterSlice unit)
{
    if (rafter_slice_take_end(&unit, "flop") && unit.length == 0)
        return 1;
    return unit.length == 1 && !rafter_slice_is(unit, "e") ? rafter_unit_prefix(unit.data[0]) : 0;
}

/* Takes "ROW=" off the value. Names may hold "=", and numbers do not. */
static RafterSlice take_row(RafterOptionGroup *import, const char *value, RafterGiven *given)
{
    const char *equals = strrchr(value, '=');

    if (equals != NULL && equals > value)
        given->row = g_string_chunk_insert_len(import->strings, value, equals - value);
    return rafter_slice_of(given->row != NULL ? equals + 1 : value);
}

static gboolean add_given(RafterOptionGroup *import, RafterGiven given)
{
    g_array_append_val(import->given, given);
    import->options.given = (const RafterGiven *)import->given->data;
    import->options.n_given = import->given->len;
    return TRUE;
}

static gboolean parse_seconds(const char *option, const char *value, gpointer import, GError **error)
{
    RafterGiven given = {RAFTER_GIVEN_SECONDS};

    if (!parse_amount(take_row(import, value, &given), rafter_unit_seconds, &given.value))
        return refuse(error, option, _("a time such as 2.5, 40ms or triad=40ms"), value);
    return add_given(import, given);
}

static gboolean parse_flops(const char *option, const char *value, gpointer import, GError **error)
{
    RafterGiven given = {RAFTER_GIVEN_FLOPS};

    if (!parse_amount(take_row(import, value, &given), scale_of_count, &given.value))
        return refuse(error, option, _("a count such as 2e9, 2G or triad=2G"), value);
    return add_given(import, given);
}

static gboolean parse_bytes(const char *option, const char *value, gpointer import, GError **error)
{
    RafterGiven given = {RAFTER_GIVEN_BYTES, .level = RAFTER_LEVEL_DRAM};
    RafterSlice amount = take_row(import, value, &given), level;

    if (rafter_slice_cut(amount, ":", &level, &amount))
        given.level = rafter_unit_level(level);

    /* "DRAM=24GB" is a likelier slip than a row of that name. */
    for (RafterLevel named = 0; given.row != NULL && named < RAFTER_N_ROW_LEVELS; named++) {
        if (g_str_equal(given.row, rafter_level_name(named)))
            given = (RafterGiven){RAFTER_GIVEN_BYTES, .level = named};
    }
    if (given.level == RAFTER_LEVEL_OTHER || !parse_amount(amount, rafter_unit_bytes, &given.value))
        return refuse(error, option, _("an amount such as 24e9, 24GB, L2:24GB or triad=L2:24GB"), value);
    return add_given(import, given);
}

static gboolean parse_threads(const char *option, const char *value, gpointer data, GError **error)
{
    RafterOptionGroup *import = data;
    guint64 threads = 0;

    if (!g_ascii_string_to_unsigned(value, 10, 1, MOST_THREADS, &threads, NULL))
        return refuse(error, option, _("a whole number from 1"), value);
    import->options.threads = threads;
    return TRUE;
}

static gboolean parse_decimal(const char *option, const char *value, gpointer data, GError **error)
{
    RafterOptionGroup *import = data;
    gboolean is_point = g_str_equal(value, "point") || g_str_equal(value, ".");

    if (!is_point && !g_str_equal(value, "comma") && !g_str_equal(value, ","))
        return refuse(error, option, _("“point” or “comma”"), value);
    import->options.decimal_mark = is_point ? RAFTER_DECIMAL_POINT : RAFTER_DECIMAL_COMMA;
    return TRUE;
}

static gboolean parse_pick(const char *option, const char *value, gpointer data, GError **error)
{
    RafterOptionGroup *import = data;

    import->options.pick = g_string_chunk_insert(import->strings, value);
    return TRUE;
}

static gboolean parse_level(const char *option, const char *value, gpointer data, GError **error)
{
    RafterOptionGroup *import = data;

    import->options.has_level = TRUE;
    import->options.level = rafter_unit_level(rafter_slice_of(value));
    return import->options.level != RAFTER_LEVEL_OTHER || refuse(error, option, "L1|L2|L3|L4|DRAM|shared", value);
}

static gboolean parse_tensor_flops(const char *option, const char *value, gpointer data, GError **error)
{
    RafterOptionGroup *import = data;

    return parse_amount(rafter_slice_of(value), scale_of_count, &import->options.tensor_flops) ||
           refuse(error, option, _("a count such as 4096"), value);
}

#define CALLBACK(name, function) name, 0, 0, G_OPTION_ARG_CALLBACK, (gpointer)(function)

static const GOptionEntry entries[] = {
    {CALLBACK("seconds", parse_seconds), N_("The time of the program, or of one row"), N_("[ROW=]TIME")},
    {CALLBACK("flops", parse_flops), N_("Its FLOPs"), N_("[ROW=]COUNT")},
    {CALLBACK("bytes", parse_bytes), N_("Its bytes at a level (default: DRAM)"), N_("[ROW=][LEVEL:]AMOUNT")},
    {CALLBACK("threads", parse_threads), N_("The threads that ran the rows"), "N"},
    {CALLBACK("pick", parse_pick), N_("Which of a file’s devices or runs to read"), N_("NUMBER|NAME")},
    {CALLBACK("assume-level", parse_level), N_("The memory level, where a file names none"), N_("LEVEL")},
    {CALLBACK("tensor-flops", parse_tensor_flops), N_("The FLOPs of one tensor instruction"), N_("COUNT")},
    {CALLBACK("decimal", parse_decimal), N_("The decimal mark, where the numbers do not show it"), "point|comma"},
    G_OPTION_ENTRY_NULL,
};

RafterOptionGroup *rafter_option_group_new(GOptionContext *context)
{
    RafterOptionGroup *import = g_new0(RafterOptionGroup, 1);
    GOptionGroup *group = g_option_group_new("import", N_("What other tools’ files do not say:"),
                                             N_("Show the options for other tools’ files"), import, NULL);

    import->given = g_array_new(FALSE, FALSE, sizeof(RafterGiven));
    import->strings = g_string_chunk_new(64);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, entries);

    /* `rafter import` has it as its main group, so that --help shows it. */
    if (g_option_context_get_main_group(context) == NULL)
        g_option_context_set_main_group(context, group);
    else
        g_option_context_add_group(context, group);
    return import;
}

void rafter_option_group_free(RafterOptionGroup *import)
{
    g_array_unref(import->given);
    g_string_chunk_free(import->strings);
    g_free(import);
}

const RafterImportOptions *rafter_option_group_get(const RafterOptionGroup *import)
{
    return &import->options;
}
