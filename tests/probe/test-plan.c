#include "hosts.h"
#include "probe/plan.h"

static RafterPlan *plan_all_threads(const RafterHost *host)
{
    g_autoptr(GPtrArray) kernels = rafter_kernels_native();

    return rafter_plan_new(host, kernels, rafter_host_threads(host));
}

/* That of the last thread; 0 if the level is left out. */
static gsize working_set(const RafterPlan *plan, guint threads, RafterLevel level)
{
    for (guint i = 0; i < plan->measurements->len; i++) {
        const RafterMeasurement *measurement = &g_array_index(plan->measurements, RafterMeasurement, i);

        if (measurement->kernel->mix != NULL && measurement->threads == threads && measurement->level == level)
            return measurement->working_set_bytes[threads - 1];
    }
    return 0;
}

static void check_sets(const RafterPlan *plan, guint threads, gsize l1, gsize l2, gsize l3, gsize dram)
{
    g_assert_cmpuint(working_set(plan, threads, RAFTER_LEVEL_L1), ==, l1);
    g_assert_cmpuint(working_set(plan, threads, RAFTER_LEVEL_L2), ==, l2);
    g_assert_cmpuint(working_set(plan, threads, RAFTER_LEVEL_L3), ==, l3);
    g_assert_cmpuint(working_set(plan, threads, RAFTER_LEVEL_DRAM), ==, dram);
}

static void check_warning(const RafterPlan *plan, const char *code, const char *detail)
{
    const RafterWarning *warning = rafter_warnings_find(plan->warnings, code);

    if (warning == NULL)
        g_error("There is no warning “%s”", code);
    g_assert_cmpstr(warning->detail, ==, detail);
}

static void check_order(const RafterHost *host, const char *expected)
{
    g_autoptr(GString) order = g_string_new(NULL);

    for (guint i = 0; i < host->cpus->len; i++)
        g_string_append_printf(order, "%s%u", i > 0 ? " " : "", ((hwloc_obj_t)host->cpus->pdata[i])->os_index);
    g_assert_cmpstr(order->str, ==, expected);
}

static hwloc_topology_t restricted_topology(const char *description, const char *cpus)
{
    hwloc_topology_t topology = test_topology_new(description);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();

    hwloc_bitmap_list_sscanf(set, cpus);
    g_assert_cmpint(hwloc_topology_restrict(topology, set, 0), ==, 0);
    hwloc_bitmap_free(set);
    return topology;
}

static void test_desktop(void)
{
    g_autoptr(RafterHost) host = test_host_new(DESKTOP);
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    check_sets(plan, 1, 16 * KIB, 128 * KIB, 2 * MIB, 8 * (32 * MIB + 544 * KIB));
    check_sets(plan, 8, 16 * KIB, 128 * KIB, 2 * MIB, 8 * (4 * MIB + 544 * KIB));
    check_sets(plan, 16, 8 * KIB, 64 * KIB, 1 * MIB, 8 * (2 * MIB + 272 * KIB));
    g_assert_null(plan->warnings);
    g_assert_cmpuint(rafter_plan_buffer_bytes(plan, 0), >=, working_set(plan, 1, RAFTER_LEVEL_DRAM));
    g_assert_cmpuint(rafter_plan_buffer_bytes(plan, 15), <, 20 * MIB);
}

static void test_server(void)
{
    g_autoptr(RafterHost) host = test_host_new(SERVER);
    g_autoptr(RafterPlan) plan = plan_all_threads(host);
    g_autoptr(RafterMachine) machine = rafter_host_describe(host);

    /* One thread has only its own L3 to overflow. */
    check_sets(plan, 1, 16 * KIB, 128 * KIB, 4 * MIB, 8 * (33 * MIB + 32 * KIB));
    check_sets(plan, 256, 16 * KIB, 128 * KIB, 3 * MIB, 8 * (5 * MIB + 32 * KIB));
    g_assert_cmpuint(rafter_plan_threads(plan), ==, 512);

    g_assert_cmpuint(machine->topology.packages, ==, 2);
    g_assert_cmpuint(machine->topology.numa_nodes, ==, 2);
    g_assert_cmpuint(machine->topology.cores, ==, 256);
    g_assert_cmpuint(machine->topology.hardware_threads, ==, 512);
    g_assert_cmpuint(machine->caches->len, ==, 3);
    g_assert_cmpuint(g_array_index(machine->caches, RafterCache, 2).size_bytes, ==, 32 * MIB);
    g_assert_cmpuint(g_array_index(machine->caches, RafterCache, 2).instances, ==, 32);
}

static void test_order(void)
{
    g_autoptr(RafterHost) host = test_host_new("pack:2 core:2 pu:2");

    check_order(host, "0 4 2 6 1 5 3 7");
}

static void test_affinity_mask(void)
{
    hwloc_topology_t topology = restricted_topology("pack:3 [numa] l2:2(size=1MiB) core:1 pu:2", "0-1,4,7");
    g_autoptr(RafterHost) host = rafter_host_new(topology, RAFTER_ALLOWANCE_UNLIMITED);
    g_autoptr(RafterMachine) machine = rafter_host_describe(host);

    check_order(host, "0 4 7 1");
    g_assert_cmpstr(machine->topology.cpu_set, ==, "0-1,4,7");
    g_assert_cmpuint(machine->topology.cores, ==, 3);
    g_assert_cmpuint(machine->topology.packages, ==, 2);
    g_assert_cmpuint(machine->topology.numa_nodes, ==, 2);
}

static void add_kind_of_core(hwloc_topology_t topology, const char *cpus, int speed)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();

    hwloc_bitmap_list_sscanf(set, cpus);
    g_assert_cmpint(hwloc_cpukinds_register(topology, set, speed, 0, NULL, 0), ==, 0);
    hwloc_bitmap_free(set);
}

/* Four slow cores around one L2, and then two fast ones with an L2 each. */
static void test_hybrid(void)
{
    hwloc_topology_t topology =
        restricted_topology("l3:1(size=36MiB) l2:3(size=256KiB) l1d:4(size=32KiB) core:1 pu:1", "0-4,8");
    add_kind_of_core(topology, "0-3", 0);
    add_kind_of_core(topology, "4,8", 1);
    g_autoptr(RafterHost) host = rafter_host_new(topology, RAFTER_ALLOWANCE_UNLIMITED);
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    check_order(host, "4 8 0 1 2 3");
    g_assert_cmpuint(working_set(plan, 1, RAFTER_LEVEL_L3), ==, 1 * MIB);
    g_assert_cmpuint(working_set(plan, 6, RAFTER_LEVEL_L3), ==, 256 * KIB);
    check_warning(plan, "level-not-isolated", "L2 ×6");
}

static void test_no_l3(void)
{
    g_autoptr(RafterHost) host = test_host_new("l2:1(size=1MiB) l1d:4(size=32KiB) core:1 pu:1");
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    check_sets(plan, 1, 16 * KIB, 128 * KIB, 0, 256 * MIB);
    check_sets(plan, 4, 16 * KIB, 128 * KIB, 0, 64 * MIB);
    g_assert_null(plan->warnings);
}

static void test_small_l3(void)
{
    g_autoptr(RafterHost) host = test_host_new("l3:1(size=8MiB) l2:4(size=1MiB) l1d:1(size=32KiB) core:1 pu:1");
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    g_assert_cmpuint(working_set(plan, 1, RAFTER_LEVEL_L3), ==, 4 * MIB);
    g_assert_cmpuint(working_set(plan, 4, RAFTER_LEVEL_L3), ==, 0);
    check_warning(plan, "level-not-isolated", "L3 ×4");

    hwloc_obj_add_info(hwloc_get_obj_by_type(host->topology, HWLOC_OBJ_L3CACHE, 0), "Inclusive", "0");
    g_autoptr(RafterPlan) with_victim_cache = plan_all_threads(host);
    g_assert_cmpuint(working_set(with_victim_cache, 4, RAFTER_LEVEL_L3), ==, 2304 * KIB);
}

static void test_no_caches_known(void)
{
    g_autoptr(RafterHost) host = test_host_new("core:2 pu:1");
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    check_sets(plan, 1, 8 * KIB, 0, 0, 1024 * MIB);
    check_sets(plan, 2, 8 * KIB, 0, 0, 512 * MIB);
    check_warning(plan, "level-size-unknown", "L2 ×1, L3 ×1, L2 ×2, L3 ×2");
    check_warning(plan, "cache-sizes-unknown", "L1 ×1, DRAM ×1, L1 ×2, DRAM ×2");
}

static void test_one_size_unknown(void)
{
    g_autoptr(RafterHost) host = test_host_new("l3:1(size=8MiB) l2:1 l1d:1(size=32KiB) core:1 pu:1");
    hwloc_obj_t l2 = hwloc_get_obj_by_type(host->topology, HWLOC_OBJ_L2CACHE, 0);
    g_assert(l2 != NULL);
    l2->attr->cache.size = 0;
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    check_sets(plan, 1, 16 * KIB, 0, 0, 1024 * MIB);
    check_warning(plan, "level-size-unknown", "L2 ×1, L3 ×1");
}

static void test_cpu_quota(void)
{
    g_autoptr(RafterHost) host = rafter_host_new(test_topology_new(DESKTOP), (RafterAllowance){3, G_MAXUINT64});
    g_autoptr(RafterPlan) plan = plan_all_threads(host);

    g_assert_cmpuint(rafter_plan_threads(plan), ==, 3);
    check_warning(plan, "cpu-quota", NULL);
}

static void test_memory_limit(void)
{
    g_autoptr(RafterHost) host = rafter_host_new(test_topology_new(DESKTOP), (RafterAllowance){G_MAXUINT, 800 * MIB});
    g_autoptr(RafterPlan) plan = plan_all_threads(host);
    gsize total = 0;

    for (guint i = 0; i < 16; i++)
        total += rafter_plan_buffer_bytes(plan, i);
    g_assert_cmpuint(working_set(plan, 1, RAFTER_LEVEL_DRAM), ==, 200 * MIB);
    g_assert_cmpuint(total, <, 600 * MIB);
    g_assert_null(plan->warnings);

    host->allowance.memory_bytes = 400 * MIB;
    g_autoptr(RafterPlan) smaller = plan_all_threads(host);
    check_sets(smaller, 1, 16 * KIB, 128 * KIB, 2 * MIB, 0);
    check_warning(smaller, "too-little-memory", "DRAM ×1, DRAM ×8, DRAM ×16");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/desktop", test_desktop);
    g_test_add_func("/plan/server", test_server);
    g_test_add_func("/plan/order", test_order);
    g_test_add_func("/plan/affinity-mask", test_affinity_mask);
    g_test_add_func("/plan/hybrid", test_hybrid);
    g_test_add_func("/plan/no-l3", test_no_l3);
    g_test_add_func("/plan/small-l3", test_small_l3);
    g_test_add_func("/plan/no-caches-known", test_no_caches_known);
    g_test_add_func("/plan/one-size-unknown", test_one_size_unknown);
    g_test_add_func("/plan/cpu-quota", test_cpu_quota);
    g_test_add_func("/plan/memory-limit", test_memory_limit);
    return g_test_run();
}
