/* Checks a kernel's results against its declaration. All values are small integers, so they must match exactly. */
#include "probes/kernel.h"

enum {
    REPEATS = 3,
    WORKING_SET_BYTES = 14 * RAFTER_KERNEL_BLOCK_BYTES, /* Several blocks a stream, with gaps between the streams. */
};

static double lane_value(const RafterKernelVector *vector, RafterPrecision precision, guint lane)
{
    return precision == RAFTER_PRECISION_FP64 ? vector->fp64[lane] : vector->fp32[lane];
}

/* Adds up the sums. FALSE if a lane beyond those that the kernel declares was touched. */
static gboolean total_of_sums(const RafterKernel *kernel, const RafterKernelData *data, double *total)
{
    guint all_lanes = RAFTER_KERNEL_VECTOR_BYTES / (kernel->precision == RAFTER_PRECISION_FP64 ? 8 : 4);

    *total = 0;
    for (guint sum = 0; sum < RAFTER_KERNEL_SUMS; sum++) {
        for (guint lane = 0; lane < all_lanes; lane++) {
            double value = lane_value(&data->sums[sum], kernel->precision, lane);

            if (lane >= kernel->lanes && value != 0)
                return FALSE;
            *total += value;
        }
    }
    return TRUE;
}

static gboolean verify_compute(const RafterKernel *kernel)
{
    guint flops_per_step = kernel->operation == RAFTER_OPERATION_FMA ? 2 : 1;
    RafterKernelData data;
    double steps;

    rafter_kernel_prepare(kernel, &data, NULL, 0);
    kernel->run(&data, REPEATS);
    return total_of_sums(kernel, &data, &steps) && steps * flops_per_step == (double)kernel->flops_per_repeat * REPEATS;
}

static double run_reference(const RafterKernelMix *mix, const RafterKernelData *data)
{
    double total = 0;

    for (gsize i = 0; i < data->stream_bytes / sizeof(double); i++) {
        double elements[RAFTER_KERNEL_STREAMS];

        for (guint stream = 0; stream < mix->streams; stream++)
            elements[stream] = data->streams[stream][i];
        for (guint repeat = 0; repeat < REPEATS; repeat++)
            total += mix->reference(elements);
        for (guint stream = 0; stream < mix->streams; stream++)
            data->streams[stream][i] = elements[stream];
    }
    return total;
}

static double *new_numbered_buffer(gsize bytes)
{
    double *buffer = g_aligned_alloc(1, bytes, RAFTER_KERNEL_PAGE_BYTES);

    for (gsize i = 0; i < bytes / sizeof(double); i++)
        buffer[i] = (double)(i + 2);
    return buffer;
}

/* The whole buffer is compared, so a store beyond a stream shows too. */
static gboolean verify_memory(const RafterKernel *kernel)
{
    gsize bytes = rafter_kernel_buffer_bytes(WORKING_SET_BYTES);
    double *expected = new_numbered_buffer(bytes);
    double *actual = new_numbered_buffer(bytes);
    RafterKernelData data;
    double total;

    rafter_kernel_prepare(kernel, &data, expected, WORKING_SET_BYTES);
    double expected_total = run_reference(kernel->mix, &data);

    rafter_kernel_prepare(kernel, &data, actual, WORKING_SET_BYTES);
    kernel->run(&data, REPEATS);
    gboolean is_right = total_of_sums(kernel, &data, &total) && total == expected_total;
    for (gsize i = 0; i < bytes / sizeof(double); i++)
        is_right = is_right && actual[i] == expected[i];

    g_aligned_free(expected);
    g_aligned_free(actual);
    return is_right;
}

gboolean rafter_kernel_verify(const RafterKernel *kernel)
{
    return kernel->mix != NULL ? verify_memory(kernel) : verify_compute(kernel);
}
