#include "probe/allowance.h"
#include "support/support.h"

static void put(TestScratch *root, const char *name, const char *contents)
{
    g_autofree char *folder = g_path_get_dirname(test_scratch_file(root, name));

    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    test_scratch_write(root, name, contents);
}

static void check(TestScratch *root, guint cpus, guint64 memory_bytes)
{
    RafterAllowance allowance = rafter_allowance_read(root->path);

    g_assert_cmpuint(allowance.cpus, ==, cpus);
    g_assert_cmpuint(allowance.memory_bytes, ==, memory_bytes);
}

static void test_system(void)
{
    g_autoptr(TestScratch) root = test_scratch_new();

    check(root, G_MAXUINT, G_MAXUINT64);
    put(root, "proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    2000 kB\n");
    put(root, "proc/self/status", "VmSize:\t   100 kB\n");
    put(root, "proc/self/limits", "Max address space         unlimited            unlimited            bytes\n");
    check(root, G_MAXUINT, 2048000);
    put(root, "proc/self/limits", "Max address space         1102400              unlimited            bytes\n");
    check(root, G_MAXUINT, 1000000);
}

static void test_version_2(void)
{
    g_autoptr(TestScratch) root = test_scratch_new();

    put(root, "proc/self/cgroup", "0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    put(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    check(root, G_MAXUINT, G_MAXUINT64);

    put(root, "sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    put(root, "sys/fs/cgroup/job/memory.max", "1000\n");
    put(root, "sys/fs/cgroup/job/memory.current", "700\n");
    put(root, "sys/fs/cgroup/job/memory.stat", "active_file 50\ninactive_file 200\n");
    check(root, 3, 500);

    put(root, "sys/fs/cgroup/job/step/cpu.max", "1000 100000\n");
    put(root, "sys/fs/cgroup/job/memory.high", "400\n");
    check(root, 1, 0);
}

/* The container's own group is mounted, and its path is still that of the host. */
static void test_version_1_in_container(void)
{
    g_autoptr(TestScratch) root = test_scratch_new();

    put(root, "proc/self/cgroup", "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\nnonsense\n");
    put(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
    put(root, "sys/fs/cgroup/memory/memory.usage_in_bytes", "300\n");
    put(root, "sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 100\n");
    check(root, G_MAXUINT, 800);
    put(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    check(root, 2, 800);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/allowance/system", test_system);
    g_test_add_func("/allowance/version-2", test_version_2);
    g_test_add_func("/allowance/version-1-in-container", test_version_1_in_container);
    return g_test_run();
}
