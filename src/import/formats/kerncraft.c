/* Kerncraft's machine files: nominal peaks, likwid-bench's bandwidths for each core count of a socket, and caches. */
#include "import/formats/best-roofs.h"
#include "import/formats/formats.h"
#include "import/formats/kerncraft-yaml.h"
#include "import/unit.h"

#include <glib/gi18n-lib.h>

#define COMMAND "likwid_bench_auto"
#define MOST_CORES 1024
#define LONGEST_KERNEL_NAME 64

typedef struct {
    RafterReader *reader;
    RafterBestRoofs *roofs;
    const RafterYamlNode *root;
    guint sockets, cores_per_socket, threads_per_core;
} Kerncraft;

/* What a unit multiplies by; 0 if it is of another kind. */
typedef double (*UnitFunction)(RafterSlice unit);

static gboolean has_key(RafterSlice text, const char *key)
{
    return rafter_slice_find_line(text, key).length > 0;
}

/* Keys are often sorted, so that a file which is cut short has only "FLOPs per cycle" and "benchmarks". */
static gboolean recognise(RafterSlice text)
{
    return has_key(text, "FLOPs per cycle:") + has_key(text, "memory hierarchy:") + has_key(text, "benchmarks:") +
               has_key(text, "kerncraft version:") + has_key(text, "cores per socket:") >=
           2;
}

static double no_unit(RafterSlice unit)
{
    return unit.length == 0 ? 1 : 0;
}

static double hertz(RafterSlice unit)
{
    if (!rafter_slice_take_end(&unit, "Hz") || unit.length > 1)
        return 0;
    return unit.length == 0 ? 1 : rafter_unit_prefix(unit.data[0]);
}

/* Cache sizes say kB and MB and mean KiB and MiB. */
static double binary_bytes(RafterSlice unit)
{
    double bytes = rafter_unit_bytes(unit);

    return bytes == 1e3 ? 0x1p10 : bytes == 1e6 ? 0x1p20 : bytes == 1e9 ? 0x1p30 : bytes;
}

/* 0 for what is missing, null or still to be filled in. */
static double read_value(const Kerncraft *kerncraft, const RafterYamlNode *node, UnitFunction unit_of)
{
    RafterReader *reader = kerncraft->reader;
    RafterSlice text = rafter_yaml_text(node);
    RafterNumber number;

    if (rafter_reader_failed(reader) || rafter_number_is_absent(text) ||
        rafter_slice_starts(text, "INFORMATION_REQUIRED"))
        return 0;
    if (rafter_number_scan(text, FALSE, &number) && number.doubtful != RAFTER_DECIMAL_COMMA && number.value >= 0 &&
        unit_of(number.rest) > 0)
        return number.value * unit_of(number.rest);
    rafter_reader_fail(reader, rafter_yaml_place(reader, node),
                       _("“%s” is not a value of the kind that belongs here. Write it like 8, 2.4 GHz, 32.00 kB or "
                         "117.82 GB/s."),
                       rafter_reader_quote(reader, text));
    return 0;
}

static double get_value(const Kerncraft *kerncraft, const RafterYamlNode *mapping, const char *key,
                        UnitFunction unit_of)
{
    return read_value(kerncraft, rafter_yaml_get(mapping, key), unit_of);
}

static guint get_count(const Kerncraft *kerncraft, const RafterYamlNode *mapping, const char *key)
{
    return rafter_whole_count(get_value(kerncraft, mapping, key, no_unit));
}

/* The machine */

static void read_cache(const Kerncraft *kerncraft, const RafterYamlNode *entry)
{
    const RafterYamlNode *layout = rafter_yaml_get(entry, "cache per group");
    GArray *caches = kerncraft->reader->profile->machine->caches;
    RafterCache cache = {
        .level = rafter_unit_level(rafter_yaml_text(rafter_yaml_get(entry, "level"))),
        .line_bytes = get_count(kerncraft, layout, "cl_size"),
        .ways = get_count(kerncraft, layout, "ways"),
        .instances = get_count(kerncraft, entry, "groups"),
    };
    double bytes = get_value(kerncraft, entry, "size per group", binary_bytes);

    if (bytes == 0)
        bytes = get_value(kerncraft, layout, "sets", no_unit) * cache.ways * cache.line_bytes;
    cache.size_bytes = rafter_whole_bytes(bytes);
    if (cache.level < RAFTER_LEVEL_DRAM && cache.size_bytes > 0 && caches->len < RAFTER_LEVEL_DRAM)
        g_array_append_val(caches, cache);
}

static void read_name(const Kerncraft *kerncraft, const char *key)
{
    RafterSlice name = rafter_yaml_text(rafter_yaml_get(kerncraft->root, key));

    if (!rafter_slice_starts(name, "INFORMATION_REQUIRED"))
        rafter_reader_name_machine(kerncraft->reader, name);
}

static void read_machine(Kerncraft *kerncraft)
{
    const RafterYamlNode *root = kerncraft->root, *hierarchy = rafter_yaml_get(root, "memory hierarchy");
    RafterTopology *topology = &kerncraft->reader->profile->machine->topology;

    read_name(kerncraft, "model name");
    read_name(kerncraft, "model type");
    kerncraft->sockets = get_count(kerncraft, root, "sockets");
    kerncraft->cores_per_socket = get_count(kerncraft, root, "cores per socket");
    kerncraft->threads_per_core = get_count(kerncraft, root, "threads per core");
    if (kerncraft->cores_per_socket > MOST_CORES) {
        rafter_reader_fail(kerncraft->reader,
                           rafter_yaml_place(kerncraft->reader, rafter_yaml_get(root, "cores per socket")),
                           _("A socket has at most %d cores. Correct the number."), MOST_CORES);
        kerncraft->cores_per_socket = 0;
    }

    topology->packages = kerncraft->sockets;
    topology->numa_nodes =
        rafter_whole_count(get_value(kerncraft, root, "numa domains per socket", no_unit) * kerncraft->sockets);
    topology->cores = rafter_whole_count((double)kerncraft->sockets * kerncraft->cores_per_socket);
    topology->hardware_threads = rafter_whole_count((double)topology->cores * kerncraft->threads_per_core);
    for (guint i = 0; i < rafter_yaml_length(hierarchy); i++)
        read_cache(kerncraft, rafter_yaml_item(hierarchy, i));
}

/* The threads that a result stands for, or 0 to pass over it. Programs fill the cores before their other hardware
 * threads, so 11 cores with two threads each say nothing of a run with 22 threads; only the full machine does. */
static guint threads_of(const Kerncraft *kerncraft, guint cores, guint threads_per_core)
{
    if (threads_per_core == 1)
        return cores;
    if (kerncraft->sockets == 1 && cores == kerncraft->cores_per_socket)
        return rafter_whole_count((double)cores * threads_per_core);
    return 0;
}

/* Peaks */

static void add_peak(const Kerncraft *kerncraft, RafterRoofResult result, const char *label, double per_core)
{
    g_autofree char *precision = rafter_precision_label(result.precision);
    g_autofree char *name = g_strjoin(" ", precision, label, NULL);

    result.roof = name;
    result.kind = RAFTER_ROOF_COMPUTE;
    result.packages = 1;
    for (guint cores = 1; cores <= kerncraft->cores_per_socket; cores++) {
        result.rate = rafter_figure_declared(per_core * cores);
        result.threads = cores;
        rafter_best_roofs_add(kerncraft->roofs, &result);
    }
    result.threads = threads_of(kerncraft, kerncraft->cores_per_socket, kerncraft->threads_per_core);
    if (result.threads > kerncraft->cores_per_socket)
        rafter_best_roofs_add(kerncraft->roofs, &result);
}

/* Files disagree on whether "FMA" counts an FMA once or twice, so it is no roof beside "total". */
static void read_peaks(const Kerncraft *kerncraft, const char *key, RafterPrecision precision)
{
    const RafterYamlNode *entries = rafter_yaml_get(rafter_yaml_get(kerncraft->root, "flops per cycle"), key);
    double clock = get_value(kerncraft, kerncraft->root, "clock", hertz);
    RafterOperation top =
        get_value(kerncraft, entries, "fma", no_unit) > 0 ? RAFTER_OPERATION_FMA : RAFTER_OPERATION_UNKNOWN;
    const struct {
        const char *key, *label;
        RafterOperation operation;
    } peaks[] = {
        {"total", "peak", top},
        {"fma", "peak", top},
        {"add", "vector add", RAFTER_OPERATION_ADD},
        {"mul", "vector multiply", RAFTER_OPERATION_MULTIPLY},
    };

    if (get_value(kerncraft, entries, "total", no_unit) == 0)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(peaks); i++) {
        add_peak(kerncraft,
                 (RafterRoofResult){.precision = precision, .operation = peaks[i].operation, .kernel = peaks[i].key},
                 peaks[i].label, clock * get_value(kerncraft, entries, peaks[i].key, no_unit));
    }
}

/* Bandwidths */

static const RafterYamlNode *kernels_of(const Kerncraft *kerncraft)
{
    return rafter_yaml_get(rafter_yaml_get(kerncraft->root, "benchmarks"), "kernels");
}

/* Main memory comes last, so a file that ends early lacks some of its results. */
static void warn_cut_short(RafterReader *reader)
{
    rafter_reader_warn(reader, "cut-short",
                       N_("The machine file lacks measurements of main memory. It may be cut short."));
}

/* Fills in the kernel's mix, and returns what turns its bytes into the level's traffic: a line that is written and not
 * read is first loaded. */
static double describe_kernel(const Kerncraft *kerncraft, RafterRoofResult *result)
{
    g_autofree char *key = g_ascii_strdown(result->kernel, -1);
    const RafterYamlNode *kernel = rafter_yaml_get(kernels_of(kerncraft), key);
    const RafterYamlNode *reads = rafter_yaml_get(kernel, "read streams");
    const RafterYamlNode *writes = rafter_yaml_get(kernel, "write streams");
    double read = get_value(kerncraft, reads, "bytes", rafter_unit_bytes);
    double written = get_value(kerncraft, writes, "bytes", rafter_unit_bytes);
    double both = get_value(kerncraft, rafter_yaml_get(kernel, "read+write streams"), "bytes", rafter_unit_bytes);

    result->loads = get_count(kerncraft, reads, "streams");
    result->stores = get_count(kerncraft, writes, "streams");
    if (result->level == RAFTER_LEVEL_L1 ||
        rafter_slice_is(rafter_yaml_text(rafter_yaml_get(kerncraft->root, "write-allocate")), "false"))
        return 1;
    if (read + written == 0 || both > written) {
        result->omits_write_allocate = !g_str_has_prefix(key, "load");
        return 1;
    }
    return (read + 2 * written - both) / (read + written);
}

static void read_kernel(const Kerncraft *kerncraft, RafterRoofResult result, const RafterYamlNode *series,
                        guint threads_per_core, const RafterYamlNode *rates)
{
    const RafterYamlNode *cores = rafter_yaml_get(series, "cores"), *sizes = rafter_yaml_get(series, "total size");
    double factor = describe_kernel(kerncraft, &result);

    if (rafter_yaml_length(rates) != rafter_yaml_length(cores) && !rafter_reader_failed(kerncraft->reader)) {
        rafter_reader_fail(kerncraft->reader, rafter_yaml_place(kerncraft->reader, rates),
                           _("The list has %u results for %u core counts. Give each count one, or run %s again."),
                           rafter_yaml_length(rates), rafter_yaml_length(cores), COMMAND);
    }
    for (guint i = 0; i < rafter_yaml_length(rates); i++) {
        guint count = rafter_whole_count(read_value(kerncraft, rafter_yaml_item(cores, i), no_unit));
        double rate = read_value(kerncraft, rafter_yaml_item(rates, i), rafter_unit_bytes_per_second);

        result.threads = threads_of(kerncraft, count, threads_per_core);
        result.packages = count <= kerncraft->cores_per_socket ? 1 : 0;
        result.instruction_bytes_per_second = rafter_figure_imported(rate);
        result.rate = factor == 1 ? rafter_figure_imported(rate) : rafter_figure_estimated(rate * factor);
        result.working_set_bytes = read_value(kerncraft, rafter_yaml_item(sizes, i), rafter_unit_bytes);
        if (result.threads > 0)
            rafter_best_roofs_add(kerncraft->roofs, &result);
    }
}

static void read_level(const Kerncraft *kerncraft, RafterLevel level, const RafterYamlNode *all_series)
{
    for (guint i = 0; i < rafter_yaml_length(all_series); i++) {
        const RafterYamlNode *series = rafter_yaml_item(all_series, i), *results = rafter_yaml_get(series, "results");
        guint threads_per_core = rafter_whole_count(g_ascii_strtod(rafter_yaml_key(all_series, i).data, NULL));

        if (level == RAFTER_LEVEL_DRAM && threads_per_core == 1 &&
            rafter_yaml_length(results) < rafter_yaml_length(kernels_of(kerncraft)))
            warn_cut_short(kerncraft->reader);
        for (guint j = 0; j < rafter_yaml_length(results); j++) {
            RafterSlice kernel = rafter_yaml_key(results, j);
            RafterRoofResult result = {
                .roof = rafter_level_name(level), .kind = RAFTER_ROOF_MEMORY, .level = level, .kernel = kernel.data};

            if (kernel.length > 0 && kernel.length <= LONGEST_KERNEL_NAME)
                read_kernel(kerncraft, result, series, threads_per_core, rafter_yaml_item(results, j));
        }
    }
}

static void read_bandwidths(const Kerncraft *kerncraft)
{
    const RafterYamlNode *levels = rafter_yaml_get(rafter_yaml_get(kerncraft->root, "benchmarks"), "measurements");

    for (guint i = 0; i < rafter_yaml_length(levels); i++) {
        RafterLevel level = rafter_unit_level(rafter_yaml_key(levels, i));

        if (level <= RAFTER_LEVEL_DRAM)
            read_level(kerncraft, level, rafter_yaml_item(levels, i));
    }
}

static void explain_roofs(RafterReader *reader)
{
    const GPtrArray *roofs = reader->profile->machine->roofs;
    gboolean has_peak = FALSE, has_memory = FALSE, is_corrected = FALSE;

    for (guint i = 0; i < roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(roofs, i);

        has_peak = has_peak || roof->kind == RAFTER_ROOF_COMPUTE;
        has_memory = has_memory || (roof->kind == RAFTER_ROOF_MEMORY && roof->level == RAFTER_LEVEL_DRAM);
        is_corrected = is_corrected || roof->value.origin == RAFTER_ORIGIN_ESTIMATED;
    }
    if (has_peak) {
        rafter_reader_warn(reader, "nominal-peak",
                           N_("The compute roofs are not measured: they are the machine file's clock times its FLOPs "
                              "per cycle."));
    } else {
        rafter_reader_warn(reader, "no-peak",
                           N_("The machine file gives no peak. Fill in its “clock”, “cores per socket” and the “total” "
                              "of “FLOPs per cycle”."));
    }
    if (is_corrected) {
        rafter_reader_warn(reader, "write-allocate-added",
                           N_("Bandwidths marked as estimated include write-allocate traffic, which is worked out from "
                              "the kernel's streams as Kerncraft does."));
    }
    if (!has_memory)
        warn_cut_short(reader);
}

static void read_kerncraft(RafterReader *reader)
{
    g_autoptr(RafterYaml) yaml = rafter_yaml_read(reader);
    g_autoptr(RafterBestRoofs) roofs = rafter_best_roofs_new(reader);

    if (yaml == NULL)
        return;

    Kerncraft kerncraft = {.reader = reader, .roofs = roofs, .root = rafter_yaml_root(yaml)};
    read_machine(&kerncraft);
    read_peaks(&kerncraft, "dp", RAFTER_PRECISION_FP64);
    read_peaks(&kerncraft, "sp", RAFTER_PRECISION_FP32);
    read_bandwidths(&kerncraft);
    if (rafter_best_roofs_is_empty(roofs))
        rafter_reader_fail(reader, NULL, _("It holds neither a peak nor bandwidths. Measure them: %s"), COMMAND);
    explain_roofs(reader);
    rafter_reader_advise(reader, RAFTER_NEED_ROOFS, "rafter probe -o machine.rafter");
}

const RafterFormat rafter_format_kerncraft = {
    .name = "kerncraft",
    .title = "Kerncraft machine file",
    .recognise = recognise,
    .read = read_kerncraft,
};
