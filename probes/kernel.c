#include "probes/sets.h"

static const RafterKernelSet *const native_sets[] = {
#ifdef __x86_64__
    &rafter_kernels_scalar,
    &rafter_kernels_sse2,
    &rafter_kernels_avx,
    &rafter_kernels_avx_fma,
    &rafter_kernels_avx512,
#endif
    NULL,
};

static void add_set(GPtrArray *kernels, const RafterKernelSet *set)
{
    if (set->is_supported != NULL && !set->is_supported())
        return;
    for (guint i = 0; i < set->n_kernels; i++)
        g_ptr_array_add(kernels, (gpointer)&set->kernels[i]);
}

static GPtrArray *list_kernels(gboolean always_portable)
{
    GPtrArray *kernels = g_ptr_array_new();

    for (const RafterKernelSet *const *set = native_sets; *set != NULL; set++)
        add_set(kernels, *set);
    if (always_portable || kernels->len == 0)
        add_set(kernels, &rafter_kernels_portable);
    return kernels;
}

GPtrArray *rafter_kernels_available(void)
{
    return list_kernels(TRUE);
}

GPtrArray *rafter_kernels_native(void)
{
    return list_kernels(FALSE);
}

guint rafter_kernel_vector_bits(const RafterKernel *kernel)
{
    return kernel->lanes * (kernel->precision == RAFTER_PRECISION_FP64 ? 64 : 32);
}

static gsize round_up_to_page(gsize bytes)
{
    return (bytes + RAFTER_KERNEL_PAGE_BYTES - 1) / RAFTER_KERNEL_PAGE_BYTES * RAFTER_KERNEL_PAGE_BYTES;
}

/* Streams that lie a large power of two apart compete for the same cache sets: four of them, 128 MiB apart, ran at a
 * third of their speed on Zen 3. */
static gsize gap_bytes(gsize bytes)
{
    return bytes >= 1024 * 1024 ? 17 * RAFTER_KERNEL_PAGE_BYTES : 0;
}

gsize rafter_kernel_buffer_bytes(gsize working_set_bytes)
{
    return round_up_to_page(working_set_bytes) +
           RAFTER_KERNEL_STREAMS * (RAFTER_KERNEL_PAGE_BYTES + gap_bytes(working_set_bytes));
}

static gsize stream_bytes(const RafterKernelMix *mix, gsize working_set_bytes)
{
    return MAX(working_set_bytes / mix->streams / RAFTER_KERNEL_BLOCK_BYTES, 1) * RAFTER_KERNEL_BLOCK_BYTES;
}

static void fill_vector(RafterKernelVector *vector, RafterPrecision precision, float value)
{
    if (precision == RAFTER_PRECISION_FP64) {
        for (gsize lane = 0; lane < G_N_ELEMENTS(vector->fp64); lane++)
            vector->fp64[lane] = value;
    } else {
        for (gsize lane = 0; lane < G_N_ELEMENTS(vector->fp32); lane++)
            vector->fp32[lane] = value;
    }
}

void rafter_kernel_prepare(const RafterKernel *kernel, RafterKernelData *data, void *buffer, gsize working_set_bytes)
{
    *data = (RafterKernelData){0};
    fill_vector(&data->one, kernel->precision, 1);
    fill_vector(&data->two, kernel->precision, 2);
    fill_vector(&data->half, kernel->precision, 0.5F);
    if (kernel->mix == NULL)
        return;

    /* A load waits for a recent store to the same offset in another page. Streams that all start on a page keep
     * their loads ahead of such stores. */
    data->stream_bytes = stream_bytes(kernel->mix, working_set_bytes);
    gsize stride_bytes = round_up_to_page(data->stream_bytes) + gap_bytes(data->stream_bytes);
    for (guint i = 0; i < kernel->mix->streams; i++)
        data->streams[i] = (double *)buffer + i * stride_bytes / sizeof(double);
}

RafterKernelWork rafter_kernel_work(const RafterKernel *kernel, gsize working_set_bytes)
{
    const RafterKernelMix *mix = kernel->mix;

    if (mix == NULL)
        return (RafterKernelWork){.flops = kernel->flops_per_repeat};

    guint64 bytes = stream_bytes(mix, working_set_bytes);
    return (RafterKernelWork){
        .flops = bytes / sizeof(double) * mix->flops,
        .instruction_bytes = bytes * (mix->loads + mix->stores),
        .line_bytes = bytes * mix->lines,
        .working_set_bytes = bytes * mix->streams,
    };
}
