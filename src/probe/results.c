#include "probe/results.h"

#include "probe/trial.h"

#include <math.h>

struct RafterResults {
    const RafterPlan *plan;
    GPtrArray *rates; /* For each measurement a GArray of double, the fastest first. */
};

RafterResults *rafter_results_new(const RafterPlan *plan)
{
    RafterResults *results = g_new0(RafterResults, 1);

    results->plan = plan;
    results->rates = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < plan->measurements->len; i++)
        g_ptr_array_add(results->rates, g_array_new(FALSE, FALSE, sizeof(double)));
    return results;
}

void rafter_results_free(RafterResults *results)
{
    g_ptr_array_unref(results->rates);
    g_free(results);
}

void rafter_results_add(RafterResults *results, guint measurement, double rate)
{
    GArray *rates = results->rates->pdata[measurement];
    guint place = 0;

    while (place < rates->len && g_array_index(rates, double, place) > rate)
        place++;
    g_array_insert_val(rates, place, rate);
}

static RafterFigure best_with_spread(const GArray *rates)
{
    RafterFigure best = rafter_figure_measured(g_array_index(rates, double, 0));
    guint count = MAX((rates->len + 1) / 2, 2);
    double mean = 0;
    double squares = 0;

    if (rates->len < count)
        return best;
    for (guint i = 0; i < count; i++)
        mean += g_array_index(rates, double, i) / count;
    for (guint i = 0; i < count; i++)
        squares += pow(g_array_index(rates, double, i) - mean, 2);
    best.spread = sqrt(squares / (count - 1));
    return best;
}

/* Adds the roof if it is new. */
static RafterRoof *obtain_roof(RafterMachine *machine, RafterRoofKind kind, const char *name, guint threads)
{
    for (guint i = 0; i < machine->roofs->len; i++) {
        RafterRoof *roof = machine->roofs->pdata[i];

        if (roof->threads == threads && g_str_equal(roof->name, name))
            return roof;
    }

    RafterRoof *roof = rafter_roof_new(kind, name);
    roof->threads = threads;
    g_ptr_array_add(machine->roofs, roof);
    return roof;
}

static void add_kernel(RafterRoof *roof, RafterRoofKernel kernel)
{
    g_array_append_val(roof->kernels, kernel);
    if (kernel.rate.value > roof->value.value)
        roof->value = kernel.rate;
}

static void add_to_memory_roof(RafterMachine *machine, const RafterMeasurement *measurement, RafterFigure rate)
{
    RafterRoof *roof =
        obtain_roof(machine, RAFTER_ROOF_MEMORY, rafter_level_name(measurement->level), measurement->threads);
    RafterKernelWork work = rafter_measurement_work(measurement, 0);
    double instruction_share = (double)work.instruction_bytes / (double)rafter_trial_counted_work(measurement, work);
    RafterRoofKernel kernel = {
        .name = g_strdup(measurement->kernel->name),
        .rate = rate,
        .instruction_bytes_per_second = rafter_figure_scale(rate, instruction_share),
        .loads = measurement->kernel->mix->loads,
        .stores = measurement->kernel->mix->stores,
    };

    for (guint i = 0; i < measurement->threads; i++)
        kernel.working_set_bytes += rafter_measurement_work(measurement, i).working_set_bytes;
    roof->level = measurement->level;
    add_kernel(roof, kernel);
}

static const char *operation_label(const RafterKernel *kernel)
{
    if (kernel->operation != RAFTER_OPERATION_FMA)
        return rafter_operation_name(kernel->operation);
    return kernel->is_unfused ? "multiply-add" : "FMA";
}

static void add_to_compute_roof(RafterMachine *machine, const RafterMeasurement *measurement, RafterFigure rate,
                                const char *width)
{
    const RafterKernel *kernel = measurement->kernel;
    g_autofree char *precision = g_ascii_strup(rafter_precision_name(kernel->precision), -1);
    g_autofree char *name = g_strjoin(" ", precision, width, operation_label(kernel), NULL);
    RafterRoof *roof = obtain_roof(machine, RAFTER_ROOF_COMPUTE, name, measurement->threads);

    roof->precision = kernel->precision;
    roof->operation = kernel->operation;
    roof->lanes = MAX(roof->lanes, kernel->lanes);
    add_kernel(roof, (RafterRoofKernel){.name = g_strdup(kernel->name), .rate = rate});
}

static gboolean has_wider_kernel(const RafterPlan *plan, const RafterKernel *kernel)
{
    for (guint i = 0; i < plan->measurements->len; i++) {
        const RafterKernel *other = g_array_index(plan->measurements, RafterMeasurement, i).kernel;

        if (other->precision == kernel->precision && other->operation == kernel->operation &&
            other->lanes > kernel->lanes)
            return TRUE;
    }
    return FALSE;
}

/* Every vector width counts towards the "vector" roof, because the widest may lower the clock and lose. */
static void add_to_roofs(RafterMachine *machine, const RafterPlan *plan, const RafterMeasurement *measurement,
                         RafterFigure rate)
{
    const RafterKernel *kernel = measurement->kernel;

    if (kernel->mix != NULL) {
        add_to_memory_roof(machine, measurement, rate);
        return;
    }
    add_to_compute_roof(machine, measurement, rate, kernel->lanes > 1 ? "vector" : "scalar");
    if (kernel->lanes > 1 && has_wider_kernel(plan, kernel)) {
        g_autofree char *width = g_strdup_printf("%u-bit", rafter_kernel_vector_bits(kernel));

        add_to_compute_roof(machine, measurement, rate, width);
    }
}

/* By threads; then the compute roofs by precision, from the top down; then the levels. */
static int compare_roofs(gconstpointer first, gconstpointer second)
{
    const RafterRoof *a = *(RafterRoof *const *)first;
    const RafterRoof *b = *(RafterRoof *const *)second;
    int differences[] = {
        (int)a->threads - (int)b->threads, (int)a->kind - (int)b->kind,           (int)a->precision - (int)b->precision,
        (int)b->lanes - (int)a->lanes,     (int)b->operation - (int)a->operation, (int)a->level - (int)b->level,
    };

    for (gsize i = 0; i < G_N_ELEMENTS(differences); i++) {
        if (differences[i] != 0)
            return differences[i];
    }
    return 0;
}

void rafter_results_set_roofs(const RafterResults *results, RafterMachine *machine)
{
    const RafterPlan *plan = results->plan;

    g_ptr_array_set_size(machine->roofs, 0);
    for (guint i = 0; i < plan->measurements->len; i++) {
        const GArray *rates = results->rates->pdata[i];

        if (rates->len > 0) {
            add_to_roofs(machine, plan, &g_array_index(plan->measurements, RafterMeasurement, i),
                         best_with_spread(rates));
        }
    }
    g_ptr_array_sort(machine->roofs, compare_roofs);
}
