#include "import/formats/best-roofs.h"

#include <glib/gi18n-lib.h>

/* A Kerncraft file of a 256-core socket has 2,600. */
#define MOST_ROOFS 8192

/* Twice the last-level cache of a large desktop CPU, and twice a core's share of it in a server. */
#define SMALL_SET_BYTES (128.0 * 1024 * 1024)
#define SMALL_SET_BYTES_PER_THREAD (8.0 * 1024 * 1024)

typedef struct {
    RafterRoof *roof;
    double working_set_bytes; /* Of the result that gave the value. */
} Best;

struct RafterBestRoofs {
    RafterReader *reader;
    GHashTable *by_key; /* "THREADS NAME" to Best. */
};

RafterBestRoofs *rafter_best_roofs_new(RafterReader *reader)
{
    RafterBestRoofs *roofs = g_new0(RafterBestRoofs, 1);

    roofs->reader = reader;
    roofs->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return roofs;
}

void rafter_best_roofs_free(RafterBestRoofs *roofs)
{
    g_hash_table_unref(roofs->by_key);
    g_free(roofs);
}

static Best *obtain_best(RafterBestRoofs *roofs, const RafterRoofResult *result)
{
    g_autofree char *key = g_strdup_printf("%u %s", result->threads, result->roof);
    Best *best = g_hash_table_lookup(roofs->by_key, key);

    if (best != NULL)
        return best;
    if (g_hash_table_size(roofs->by_key) >= MOST_ROOFS) {
        rafter_reader_fail(roofs->reader, NULL, _("It holds more than %d roofs. Keep the runs that you need."),
                           MOST_ROOFS);
        return NULL;
    }

    best = g_new0(Best, 1);
    best->roof = result->kind == RAFTER_ROOF_MEMORY
                     ? rafter_reader_add_memory_roof(roofs->reader, result->roof, result->level, result->rate)
                     : rafter_reader_add_compute_roof(roofs->reader, result->roof, result->precision, result->operation,
                                                      result->rate);
    best->roof->threads = result->threads;
    best->roof->packages = result->packages;
    best->roof->lanes = result->lanes;
    g_hash_table_insert(roofs->by_key, g_steal_pointer(&key), best);
    return best;
}

static gboolean is_better(const RafterRoofResult *result, const Best *best)
{
    if (best->roof->kernels->len == 0)
        return TRUE;
    if (result->largest_set_counts && result->working_set_bytes != best->working_set_bytes)
        return result->working_set_bytes > best->working_set_bytes;
    return result->rate.value > best->roof->value.value;
}

void rafter_best_roofs_add(RafterBestRoofs *roofs, const RafterRoofResult *result)
{
    if (!rafter_figure_is_known(result->rate) || result->rate.value == 0)
        return;
    if (result->rate.value < 0) {
        rafter_reader_fail(roofs->reader, NULL, _("The rate of “%s” is negative. Run the benchmark again."),
                           rafter_reader_quote(roofs->reader, rafter_slice_of(result->kernel)));
        return;
    }

    Best *best = obtain_best(roofs, result);
    if (best == NULL)
        return;
    if (is_better(result, best)) {
        best->roof->value = result->rate;
        best->roof->omits_write_allocate = result->omits_write_allocate;
        best->working_set_bytes = result->working_set_bytes;
    }

    RafterRoofKernel kernel = {
        .name = g_strdup(result->kernel),
        .rate = result->rate,
        .instruction_bytes_per_second = result->instruction_bytes_per_second,
        .working_set_bytes = rafter_whole_bytes(result->working_set_bytes),
        .loads = result->loads,
        .stores = result->stores,
    };
    g_array_append_val(best->roof->kernels, kernel);
}

gboolean rafter_best_roofs_is_empty(const RafterBestRoofs *roofs)
{
    return g_hash_table_size(roofs->by_key) == 0;
}

void rafter_best_roofs_check_working_sets(const RafterBestRoofs *roofs)
{
    GHashTableIter iterator;
    gpointer value;

    g_hash_table_iter_init(&iterator, roofs->by_key);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const Best *best = value;

        if (best->working_set_bytes > 0 &&
            best->working_set_bytes < MAX(SMALL_SET_BYTES, SMALL_SET_BYTES_PER_THREAD * best->roof->threads)) {
            rafter_reader_warn(roofs->reader, "small-arrays",
                               N_("The benchmark's arrays may fit a cache, so the DRAM roofs may be too high. Make "
                                  "each array four times as large as all last-level caches together."));
            return;
        }
    }
}

guint64 rafter_whole_bytes(double bytes)
{
    return bytes > 0 && bytes < 1e15 ? (guint64)(bytes + 0.5) : 0;
}

guint rafter_whole_count(double count)
{
    return count > 0 && count <= 1e9 ? (guint)(count + 0.5) : 0;
}

char *rafter_precision_label(RafterPrecision precision)
{
    return g_ascii_strup(rafter_precision_name(precision), -1);
}
