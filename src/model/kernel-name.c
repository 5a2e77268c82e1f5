#include "model/kernel-name.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* A longer word is taken apart at its underscores. */
#define LONGEST_WORD 36

static const char *skip_prefix(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

/* Takes an identifier that follows its length, as in "6native", off the start of *at. NULL if none stands there. */
static char *take_identifier(const char **at)
{
    char *start = NULL;
    guint64 length = g_ascii_isdigit(**at) ? g_ascii_strtoull(*at, &start, 10) : 0;
    if (length == 0 || length > G_MAXUINT16)
        return NULL;

    for (guint64 i = 0; i < length; i++) {
        if (!g_ascii_isgraph(start[i]))
            return NULL;
    }
    *at = start + length;
    return g_strndup(start, length);
}

/* "_ZN2at6native4fillIfEEvPT_" gives "at::native::fill". A first template argument that is a plain class stays. */
static char *demangle_roughly(const char *name)
{
    const char *at = skip_prefix(skip_prefix(name + strlen("_Z"), "N"), "L");
    gboolean nested = g_str_has_prefix(name, "_ZN");
    g_autoptr(GString) text = g_string_new(NULL);

    do {
        g_autofree char *identifier = take_identifier(&at);
        if (identifier == NULL)
            break;
        if (!g_str_has_prefix(identifier, "_GLOBAL__N"))
            g_string_append_printf(text, "%s%s", text->len > 0 ? "::" : "", identifier);
    } while (nested);
    if (text->len == 0)
        return g_strdup(name);

    g_autofree char *argument = *at++ == 'I' ? take_identifier(&at) : NULL;
    return argument != NULL ? g_strdup_printf("%s<%s>", text->str, argument) : g_strdup(text->str);
}

/* Every CUTLASS kernel is an instance of one template, whose argument names it. */
static char *unwrap_cutlass(const char *name)
{
    const char *wrapper = skip_prefix(name, "cutlass::");
    const char *argument = wrapper + strspn(wrapper, WORD_CHARACTERS);
    gboolean wraps = g_str_has_prefix(wrapper, "Kernel") || g_str_has_prefix(wrapper, "device_kernel");
    if (wrapper == name || !wraps || *argument++ != '<')
        return NULL;

    gsize length = strspn(argument, WORD_CHARACTERS ":");
    return length > 0 ? g_strndup(argument, length) : NULL;
}

/* Tensile names the layouts, the types and the macro tile, and then a hundred parameters. */
static char *cut_tensile(const char *name)
{
    const char *tile = g_str_has_prefix(name, "Cijk_") ? strstr(name, "_MT") : NULL;

    return tile != NULL ? g_strndup(name, tile + 1 + strcspn(tile + 1, "_") - name) : NULL;
}

char *rafter_kernel_name_simplify(const char *name)
{
    static const char *const suffixes[] = {" [clone .kd]", ".kd"};
    g_autofree char *plain = g_str_has_prefix(name, "_Z")
                                 ? demangle_roughly(name)
                                 : g_strdup(skip_prefix(skip_prefix(name, "void "), "unnamed>::"));

    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (g_str_has_suffix(plain, suffixes[i]))
            plain[strlen(plain) - strlen(suffixes[i])] = '\0';
    }

    char *shorter = unwrap_cutlass(plain);
    if (shorter == NULL)
        shorter = cut_tensile(plain);
    return shorter != NULL ? shorter : g_steal_pointer(&plain);
}

static GPtrArray *split_words(const char *name)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

    for (const char *at = name; *(at += strcspn(at, WORD_CHARACTERS)) != '\0';) {
        const char *end = at + strspn(at, WORD_CHARACTERS);
        gboolean is_long = end - at > LONGEST_WORD;

        while (at < end) {
            const char *underscore = is_long ? memchr(at, '_', end - at) : NULL;
            const char *stop = underscore != NULL ? underscore : end;

            if (stop > at)
                g_ptr_array_add(words, g_strndup(at, stop - at));
            at = underscore != NULL ? underscore + 1 : end;
        }
    }
    return words;
}

/* Raises the count of each of its words in `counts`, once. */
static void count_words(GHashTable *counts, const char *name)
{
    g_autoptr(GPtrArray) words = split_words(name);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < words->len; i++) {
        char *word = g_ptr_array_index(words, i);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));

        if (g_hash_table_add(seen, word))
            g_hash_table_insert(counts, g_strdup(word), GUINT_TO_POINTER(count + 1));
    }
}

char *rafter_kernel_name_distinguish(const char *name, const char *const *others)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) words = split_words(name);
    const char *rarest = NULL;
    guint fewest = 0;

    for (; others[fewest] != NULL; fewest++)
        count_words(counts, others[fewest]);
    for (guint i = 0; i < words->len; i++) {
        const char *word = g_ptr_array_index(words, i);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));

        /* A bare number says less than a name that is as rare. */
        gboolean says_more = count == fewest && rarest != NULL && g_ascii_isdigit(*rarest) && strlen(word) > 4;
        if (count < fewest || (says_more && !g_ascii_isdigit(*word))) {
            rarest = word;
            fewest = count;
        }
    }
    return g_strdup(rarest);
}
