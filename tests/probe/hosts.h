/* Synthetic machines, in hwloc's notation. */
#pragma once

#include "probe/host.h"

#define KIB ((gsize)1024)
#define MIB (1024 * KIB)

/* One socket of eight cores with two hardware threads each. */
#define DESKTOP "pack:1 l3:1(size=32MiB) l2:8(size=512KiB) l1d:1(size=32KiB) core:1 pu:2"

/* Two sockets of 128 such cores, in groups of eight around an L3. */
#define SERVER "pack:2 [numa] l3:16(size=32MiB) l2:8(size=1MiB) l1d:1(size=32KiB) core:1 pu:2"

static inline hwloc_topology_t test_topology_new(const char *description)
{
    hwloc_topology_t topology = NULL;

    g_assert_cmpint(hwloc_topology_init(&topology), ==, 0);
    g_assert_cmpint(hwloc_topology_set_synthetic(topology, description), ==, 0);
    g_assert_cmpint(hwloc_topology_load(topology), ==, 0);
    return topology;
}

static inline RafterHost *test_host_new(const char *description)
{
    return rafter_host_new(test_topology_new(description), RAFTER_ALLOWANCE_UNLIMITED);
}

static inline const RafterRoof *test_find_roof(const RafterMachine *machine, const char *name, guint threads)
{
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = machine->roofs->pdata[i];

        if (roof->threads == threads && g_str_equal(roof->name, name))
            return roof;
    }
    g_error("There is no roof “%s” for %u threads", name, threads);
}
