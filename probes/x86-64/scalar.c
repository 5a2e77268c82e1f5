/* One lane at a time, on any x86-64 CPU. The scalar FMA is in avx-fma.c. */
#include "probes/x86-64/loops.h"

// clang-format off
COMPUTE_KERNEL(scalar_fp64_add, sse, "xmm", "addsd %%xmm12, %%xmm\\i")
COMPUTE_KERNEL(scalar_fp32_add, sse, "xmm", "addss %%xmm12, %%xmm\\i")
COMPUTE_KERNEL(scalar_fp64_multiply_add, sse, "xmm",
               "movaps %%xmm13, %%xmm15\n"
               "mulsd %%xmm14, %%xmm15\n"
               "addsd %%xmm15, %%xmm\\i")
COMPUTE_KERNEL(scalar_fp32_multiply_add, sse, "xmm",
               "movaps %%xmm13, %%xmm15\n"
               "mulss %%xmm14, %%xmm15\n"
               "addss %%xmm15, %%xmm\\i")
// clang-format on

static const RafterKernel kernels[] = {
    {"scalar fp64 add", scalar_fp64_add, RAFTER_PRECISION_FP64, 1, RAFTER_OPERATION_ADD, FLOPS(1, 1)},
    {"scalar fp32 add", scalar_fp32_add, RAFTER_PRECISION_FP32, 1, RAFTER_OPERATION_ADD, FLOPS(1, 1)},
    {"scalar fp64 multiply-add", scalar_fp64_multiply_add, RAFTER_PRECISION_FP64, 1, RAFTER_OPERATION_FMA, FLOPS(1, 2),
     .is_unfused = TRUE},
    {"scalar fp32 multiply-add", scalar_fp32_multiply_add, RAFTER_PRECISION_FP32, 1, RAFTER_OPERATION_FMA, FLOPS(1, 2),
     .is_unfused = TRUE},
};

const RafterKernelSet rafter_kernels_scalar = {kernels, G_N_ELEMENTS(kernels), NULL};
