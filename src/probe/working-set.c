#include "probe/working-set.h"

#define KIB ((gsize)1024)
#define MIB (1024 * KIB)

/* Half of the smallest L1 of any 64-bit core. */
#define ASSUMED_L1_SET (8 * KIB)

/* Some memory controllers have a cache that no topology shows. */
#define LEAST_DRAM_SET (256 * MIB)
#define ASSUMED_DRAM_SET (1024 * MIB)
#define ASSUMED_DRAM_SET_PER_THREAD (64 * MIB)

enum {
    /* Multiples of the levels above. Caches that resist streaming keep a part of any set, at most one over this. */
    CACHE_MARGIN = 4,
    LEAST_CACHE_MARGIN = 2,
    DRAM_MARGIN = 8,

    /* Each number of threads may take this part of the free memory; up to three share one set of buffers. */
    MEMORY_DIVISOR = 4,
};

/* What one thread has of each cache while the others run. */
typedef struct {
    gsize bytes[RAFTER_LEVEL_DRAM]; /* 0 if unknown or absent. */
    gsize all_bytes;                /* With any L4. */
    gboolean is_complete;           /* There is an L2 or more, and every size is known. */
    gboolean l3_is_victim;          /* It holds what L2 does not. */
} Shares;

static guint count_sharers(const RafterHost *host, guint threads, hwloc_obj_t cache)
{
    guint sharers = 0;

    for (guint i = 0; i < threads; i++)
        sharers += hwloc_bitmap_isset(cache->cpuset, ((hwloc_obj_t)host->cpus->pdata[i])->os_index);
    return MAX(sharers, 1);
}

static Shares find_shares(const RafterHost *host, guint threads, hwloc_obj_t cpu)
{
    Shares shares = {.is_complete = TRUE};
    guint deepest = 0;

    for (hwloc_obj_t cache = cpu; cache != NULL; cache = cache->parent) {
        if (!hwloc_obj_type_is_dcache(cache->type))
            continue;

        gsize share = cache->attr->cache.size / count_sharers(host, threads, cache);
        deepest = cache->attr->cache.depth;
        if (deepest >= 1 && deepest <= G_N_ELEMENTS(shares.bytes))
            shares.bytes[deepest - 1] = share;
        if (cache->type == HWLOC_OBJ_L3CACHE)
            shares.l3_is_victim = g_strcmp0(hwloc_obj_get_info_by_name(cache, "Inclusive"), "0") == 0;
        shares.all_bytes += share;
        shares.is_complete = shares.is_complete && share > 0;
    }
    shares.is_complete = shares.is_complete && deepest >= 2;
    return shares;
}

static RafterFit fit_l1(const Shares *shares, gsize *bytes)
{
    *bytes = shares->bytes[RAFTER_LEVEL_L1] / 2;
    if (*bytes > 0)
        return RAFTER_FIT_FOUND;
    *bytes = ASSUMED_L1_SET;
    return RAFTER_FIT_ASSUMED;
}

/* The smallest set that is well beyond the level above: a guest may get only a part of the cache that it is shown. */
static RafterFit fit_cache(const Shares *shares, RafterLevel level, gsize *bytes)
{
    gsize above = shares->bytes[level - 1];
    gsize capacity = shares->bytes[level];

    if (capacity == 0 && shares->is_complete)
        return RAFTER_FIT_NO_SUCH_LEVEL;
    if (capacity == 0 || above == 0)
        return RAFTER_FIT_SIZE_UNKNOWN;

    if (level == RAFTER_LEVEL_L3 && shares->l3_is_victim)
        capacity += above;
    *bytes = MIN(CACHE_MARGIN * above, capacity / 4 * 3);
    return *bytes >= LEAST_CACHE_MARGIN * above ? RAFTER_FIT_FOUND : RAFTER_FIT_NOT_ISOLATED;
}

static RafterFit fit_dram(const Shares *shares, guint threads, gsize *bytes)
{
    *bytes = MAX(DRAM_MARGIN * shares->all_bytes, LEAST_DRAM_SET / threads);
    if (shares->is_complete)
        return RAFTER_FIT_FOUND;
    *bytes = MAX(*bytes, MAX(ASSUMED_DRAM_SET / threads, ASSUMED_DRAM_SET_PER_THREAD));
    return RAFTER_FIT_ASSUMED;
}

static RafterFit fit_level(const Shares *shares, guint threads, RafterLevel level, gsize *bytes)
{
    if (level == RAFTER_LEVEL_L1)
        return fit_l1(shares, bytes);
    if (level == RAFTER_LEVEL_DRAM)
        return fit_dram(shares, threads, bytes);
    return fit_cache(shares, level, bytes);
}

/* The set for DRAM may shrink to half; no other can. */
static gboolean fit_in_memory(const RafterHost *host, guint threads, RafterLevel level, gsize *bytes)
{
    guint64 budget = host->allowance.memory_bytes / MEMORY_DIVISOR;
    guint64 total = 0;

    for (guint i = 0; i < threads; i++)
        total += bytes[i];
    if (total <= budget)
        return TRUE;
    if (level != RAFTER_LEVEL_DRAM || total / 2 > budget)
        return FALSE;

    for (guint i = 0; i < threads; i++)
        bytes[i] = (gsize)((double)bytes[i] * (double)budget / (double)total);
    return TRUE;
}

RafterFit rafter_working_sets_plan(const RafterHost *host, guint threads, RafterLevel level, gsize *bytes)
{
    RafterFit worst = RAFTER_FIT_FOUND;
    guint without_level = 0;

    for (guint i = 0; i < threads; i++) {
        Shares shares = find_shares(host, threads, host->cpus->pdata[i]);
        RafterFit fit = fit_level(&shares, threads, level, &bytes[i]);

        without_level += fit == RAFTER_FIT_NO_SUCH_LEVEL;
        worst = MAX(worst, fit);
    }
    /* The low-power cores of some hybrid CPUs have no L3. */
    if (without_level > 0 && without_level < threads)
        return RAFTER_FIT_NOT_ISOLATED;
    if (worst <= RAFTER_FIT_ASSUMED && !fit_in_memory(host, threads, level, bytes))
        return RAFTER_FIT_OUT_OF_MEMORY;
    return worst;
}
