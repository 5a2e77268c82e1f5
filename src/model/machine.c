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

static Neighbours find_neighbours(const RafterMachine *machine, const char *name, guint threads)
{
    Neighbours found = {0};

    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(machine->roofs, i);

        if (g_strcmp0(roof->name, name) != 0 || !rafter_figure_is_known(roof->value) || roof->value.value <= 0)
            continue;
        if (roof->threads == threads || roof->threads == 0) {
            if (found.exact == NULL || roof->threads > found.exact->threads)
                found.exact = roof;
        } else if (roof->threads < threads) {
            if (found.fewer == NULL || roof->threads > found.fewer->threads)
                found.fewer = roof;
        } else if (found.more == NULL || roof->threads < found.more->threads) {
            found.more = roof;
        }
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
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    if (threads == 0)
        threads = rafter_machine_most_threads(machine);
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(machine->roofs, i);
        if (!g_hash_table_add(names, roof->name))
            continue;

        Neighbours near = find_neighbours(machine, roof->name, threads);
        if (near.exact != NULL)
            g_ptr_array_add(roofs, rafter_roof_copy(near.exact));
        else if (near.fewer != NULL || near.more != NULL)
            g_ptr_array_add(roofs, estimate_roof(machine, near, threads));
    }
    return roofs;
}
