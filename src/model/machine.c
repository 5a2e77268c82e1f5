#include "model/machine.h"

static GPtrArray *roofs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)rafter_roof_free);
}

RafterMachine *rafter_machine_new(void)
{
    RafterMachine *machine = g_new0(RafterMachine, 1);

    machine->caches = g_array_new(FALSE, TRUE, sizeof(RafterCache));
    machine->roofs = roofs_new();
    return machine;
}

RafterMachine *rafter_machine_copy(const RafterMachine *machine)
{
    RafterMachine *copy = rafter_machine_new();

    copy->name = g_strdup(machine->name);
    copy->architecture = g_strdup(machine->architecture);
    copy->date = g_strdup(machine->date);
    copy->topology = machine->topology;
    copy->topology.cpu_set = g_strdup(machine->topology.cpu_set);
    g_array_append_vals(copy->caches, machine->caches->data, machine->caches->len);
    for (guint i = 0; i < machine->roofs->len; i++)
        g_ptr_array_add(copy->roofs, rafter_roof_copy(g_ptr_array_index(machine->roofs, i)));
    rafter_warnings_extend(&copy->warnings, machine->warnings);
    return copy;
}

void rafter_machine_free(RafterMachine *machine)
{
    if (machine == NULL)
        return;
    g_free(machine->name);
    g_free(machine->architecture);
    g_free(machine->date);
    g_free(machine->topology.cpu_set);
    g_array_unref(machine->caches);
    g_ptr_array_unref(machine->roofs);
    g_clear_pointer(&machine->warnings, g_ptr_array_unref);
    g_free(machine);
}

guint rafter_machine_most_threads(const RafterMachine *machine)
{
    guint most = 0;

    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(machine->roofs, i);

        most = MAX(most, roof->threads);
    }
    return most;
}

/* The measurements of one roof that lie nearest to a number of threads. */
typedef struct {
    const RafterRoof *exact, *fewer, *more;
} Neighbours;

static gboolean is_usable(const RafterRoof *roof)
{
    return rafter_figure_is_known(roof->value) && roof->value.value > 0;
}

static void keep_nearer(const RafterRoof **kept, const RafterRoof *roof, gboolean most_threads)
{
    if (*kept == NULL)
        *kept = roof;
    else if (roof->threads == (*kept)->threads)
        *kept = roof->value.value > (*kept)->value.value ? roof : *kept;
    else
        *kept = (roof->threads > (*kept)->threads) == most_threads ? roof : *kept;
}

static void add_neighbour(Neighbours *near, const RafterRoof *roof, guint threads)
{
    if (roof->threads == threads || roof->threads == 0)
        keep_nearer(&near->exact, roof, TRUE);
    else if (roof->threads < threads)
        keep_nearer(&near->fewer, roof, TRUE);
    else
        keep_nearer(&near->more, roof, FALSE);
}

static void find_measured_classes(const RafterMachine *machine, gboolean measured[RAFTER_N_ROOF_CLASSES])
{
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(machine->roofs, i);
        RafterOrigin origin = roof->value.origin;

        if (is_usable(roof) && (origin == RAFTER_ORIGIN_MEASURED || origin == RAFTER_ORIGIN_IMPORTED))
            measured[rafter_roof_get_class(roof)] = TRUE;
    }
    measured[RAFTER_LEVEL_OTHER] = FALSE; /* These have nothing in common. */
}

/* Neighbours for each name, in the order of the machine's roofs. */
static GPtrArray *find_neighbours(const RafterMachine *machine, guint threads)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean measured[RAFTER_N_ROOF_CLASSES] = {FALSE};

    find_measured_classes(machine, measured);
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(machine->roofs, i);
        if (!is_usable(roof) || (roof->value.origin == RAFTER_ORIGIN_DECLARED && measured[rafter_roof_get_class(roof)]))
            continue;

        Neighbours *near = g_hash_table_lookup(by_name, roof->name);
        if (near == NULL) {
            near = g_new0(Neighbours, 1);
            g_ptr_array_add(found, near);
            g_hash_table_insert(by_name, roof->name, near);
        }
        add_neighbour(near, roof, threads);
    }
    return found;
}

/* Threads scale at best linearly, and only while there are cores for them. More threads are at worst no faster. */
static RafterRoof *estimate_roof(const RafterMachine *machine, Neighbours near, guint threads)
{
    RafterRoof *roof = rafter_roof_copy(near.fewer != NULL ? near.fewer : near.more);

    if (near.fewer != NULL) {
        guint cores = machine->topology.cores > 0 ? machine->topology.cores : machine->topology.hardware_threads;
        guint useful = near.more == NULL && cores > 0 ? MIN(threads, cores) : threads;

        roof->value = rafter_figure_scale(roof->value, MAX(1.0, (double)useful / near.fewer->threads));
        if (near.more != NULL && near.more->value.value < roof->value.value)
            roof->value = near.more->value.value > near.fewer->value.value ? near.more->value : near.fewer->value;
    }
    roof->value.origin = RAFTER_ORIGIN_ESTIMATED;
    roof->threads = threads;
    g_array_set_size(roof->kernels, 0);
    return roof;
}

GPtrArray *rafter_machine_roofs_for_threads(const RafterMachine *machine, guint threads)
{
    GPtrArray *roofs = roofs_new();

    if (threads == 0)
        threads = rafter_machine_most_threads(machine);

    g_autoptr(GPtrArray) neighbours = find_neighbours(machine, threads);
    for (guint i = 0; i < neighbours->len; i++) {
        const Neighbours *near = g_ptr_array_index(neighbours, i);

        if (near->exact != NULL)
            g_ptr_array_add(roofs, rafter_roof_copy(near->exact));
        else if (near->fewer != NULL || near->more != NULL)
            g_ptr_array_add(roofs, estimate_roof(machine, *near, threads));
    }
    return roofs;
}

/* The words of a name that say which processor it is, in lower case. */
static GHashTable *find_model_words(const char *name)
{
    g_autoptr(GRegex) filler = g_regex_new(
        "\\((r|tm)\\)|\\b(cpu|gpu|processor|\\d{1,4}-cores?|\\d[.,]\\d{1,3} ?ghz)\\b", G_REGEX_RAW, 0, NULL);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *plain = g_regex_replace_literal(filler, lower, -1, 0, " ", 0, NULL);
    g_auto(GStrv) words =
        g_strsplit(g_strcanon(plain != NULL ? plain : lower, G_CSET_a_2_z G_CSET_DIGITS, ' '), " ", -1);
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            g_hash_table_add(set, g_strdup(*word));
    }
    return set;
}

static gboolean is_missing_from(gpointer word, gpointer value, gpointer words)
{
    return !g_hash_table_contains(words, word);
}

gboolean rafter_machine_names_differ(const RafterMachine *first, const RafterMachine *second)
{
    if (first->name == NULL || second->name == NULL)
        return FALSE;

    g_autoptr(GHashTable) first_words = find_model_words(first->name);
    g_autoptr(GHashTable) second_words = find_model_words(second->name);
    return g_hash_table_find(first_words, is_missing_from, second_words) != NULL &&
           g_hash_table_find(second_words, is_missing_from, first_words) != NULL;
}
