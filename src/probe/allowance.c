#include "probe/allowance.h"

#include <math.h>
#include <string.h>

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* The number that starts the text. "max" and "-1", which mean no limit, give 0 as a missing file does. */
static guint64 parse_number(const char *text)
{
    text += strspn(text, " \t");
    return g_ascii_isdigit(*text) ? g_ascii_strtoull(text, NULL, 10) : 0;
}

/* The number after `key` at the start of a line, or 0. */
static guint64 read_number(const char *folder, const char *name, const char *key)
{
    g_autofree char *text = read_text(folder, name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        if (g_str_has_prefix(*line, key))
            return parse_number(*line + strlen(key));
    }
    return 0;
}

static void limit_cpus(RafterAllowance *allowance, guint64 quota, guint64 period)
{
    if (quota > 0 && period > 0)
        allowance->cpus = (guint)MIN(allowance->cpus, ceil((double)quota / (double)period));
}

static void limit_memory(RafterAllowance *allowance, guint64 limit, guint64 used, guint64 reclaimable)
{
    used -= MIN(used, reclaimable);
    if (limit > 0)
        allowance->memory_bytes = MIN(allowance->memory_bytes, limit - MIN(limit, used));
}

static void read_version_1(RafterAllowance *allowance, const char *group)
{
    limit_cpus(allowance, read_number(group, "cpu.cfs_quota_us", ""), read_number(group, "cpu.cfs_period_us", ""));
    limit_memory(allowance, read_number(group, "memory.limit_in_bytes", ""),
                 read_number(group, "memory.usage_in_bytes", ""),
                 read_number(group, "memory.stat", "total_inactive_file "));
}

static void read_version_2(RafterAllowance *allowance, const char *group)
{
    g_autofree char *cpu = read_text(group, "cpu.max");
    guint64 used = read_number(group, "memory.current", "");
    guint64 reclaimable = read_number(group, "memory.stat", "inactive_file ");

    limit_cpus(allowance, parse_number(cpu), parse_number(cpu + strcspn(cpu, " ")));
    limit_memory(allowance, read_number(group, "memory.max", ""), used, reclaimable);
    limit_memory(allowance, read_number(group, "memory.high", ""), used, reclaimable);
}

/* Every ancestor's limit holds too. In a container the mount may be the group itself, and the path lead nowhere. */
static void read_group_and_ancestors(RafterAllowance *allowance, const char *root, const char *controllers,
                                     const char *path)
{
    g_autofree char *rest = g_strdup(path);

    for (;;) {
        g_autofree char *group = g_build_filename(root, "sys/fs/cgroup", controllers, rest, NULL);

        if (controllers[0] == '\0')
            read_version_2(allowance, group);
        else
            read_version_1(allowance, group);

        char *slash = strrchr(rest, '/');
        if (slash == NULL)
            return;
        *slash = '\0';
    }
}

RafterAllowance rafter_allowance_read(const char *root)
{
    RafterAllowance allowance = RAFTER_ALLOWANCE_UNLIMITED;
    g_autofree char *groups = read_text(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(groups, "\n", -1);

    limit_memory(&allowance, read_number(root, "proc/meminfo", "MemAvailable:") * 1024, 0, 0);
    limit_memory(&allowance, read_number(root, "proc/self/limits", "Max address space"),
                 read_number(root, "proc/self/status", "VmSize:") * 1024, 0);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);

        if (g_strv_length(fields) == 3)
            read_group_and_ancestors(&allowance, root, fields[1], fields[2]);
    }
    return allowance;
}
