#include "import/formats/named-roof.h"

#include "import/unit.h"

typedef struct {
    const char *word;
    int meaning;
} Word;

static const Word precisions[] = {
    {"DP", RAFTER_PRECISION_FP64},     {"FP64", RAFTER_PRECISION_FP64},   {"double", RAFTER_PRECISION_FP64},
    {"SP", RAFTER_PRECISION_FP32},     {"FP32", RAFTER_PRECISION_FP32},   {"single precision", RAFTER_PRECISION_FP32},
    {"HP", RAFTER_PRECISION_FP16},     {"FP16", RAFTER_PRECISION_FP16},   {"half", RAFTER_PRECISION_FP16},
    {"BF16", RAFTER_PRECISION_BF16},   {"TF32", RAFTER_PRECISION_TF32},   {"FP8", RAFTER_PRECISION_FP8},
    {"Int64", RAFTER_PRECISION_INT64}, {"Int32", RAFTER_PRECISION_INT32}, {"Int16", RAFTER_PRECISION_INT16},
    {"Int8", RAFTER_PRECISION_INT8},   {"Int4", RAFTER_PRECISION_INT4},   {"Int2", RAFTER_PRECISION_INT},
    {"Integer", RAFTER_PRECISION_INT}, {"Int", RAFTER_PRECISION_INT},     {NULL, RAFTER_PRECISION_UNKNOWN},
};

/* The first that matches counts. */
static const Word operations[] = {
    {"tile", RAFTER_OPERATION_MATRIX},    {"AMX", RAFTER_OPERATION_MATRIX},
    {"XMX", RAFTER_OPERATION_MATRIX},     {"DPAS", RAFTER_OPERATION_MATRIX},
    {"tensor", RAFTER_OPERATION_MATRIX},  {"matrix", RAFTER_OPERATION_MATRIX},
    {"dot", RAFTER_OPERATION_DOT},        {"no-FMA", RAFTER_OPERATION_UNKNOWN},
    {"no FMA", RAFTER_OPERATION_UNKNOWN}, {"non-FMA", RAFTER_OPERATION_UNKNOWN},
    {"no_FMA", RAFTER_OPERATION_UNKNOWN}, {"without FMA", RAFTER_OPERATION_UNKNOWN},
    {"FMA", RAFTER_OPERATION_FMA},        {"add", RAFTER_OPERATION_ADD},
    {NULL, RAFTER_OPERATION_UNKNOWN},
};

static gboolean has_word(const char *name, const char *word)
{
    gsize length = strlen(word);

    for (const char *at = name; *at != '\0'; at++) {
        if ((at == name || !g_ascii_isalnum(at[-1])) && g_ascii_strncasecmp(at, word, length) == 0 &&
            !g_ascii_isalnum(at[length]))
            return TRUE;
    }
    return FALSE;
}

static int find_meaning(const char *name, const Word *words)
{
    while (words->word != NULL && !has_word(name, words->word))
        words++;
    return words->meaning;
}

RafterRoof *rafter_named_roof_add(RafterReader *reader, RafterRoofKind kind, RafterSlice name, RafterFigure value)
{
    g_autofree char *text = rafter_slice_dup(name);

    if (kind == RAFTER_ROOF_MEMORY)
        return rafter_reader_add_memory_roof(reader, text, rafter_unit_level(name), value);

    RafterRoof *roof = rafter_reader_add_compute_roof(reader, text, find_meaning(text, precisions),
                                                      find_meaning(text, operations), value);
    roof->lanes = has_word(text, "scalar") ? 1 : 0;
    return roof;
}
