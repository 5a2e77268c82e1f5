/* The fused multiply-add that came with AVX2, at each width up to 256 bits. */
#include "probes/x86-64/loops.h"

// clang-format off
COMPUTE_KERNEL(scalar_fp64_fma, vex, "xmm", "vfmadd231sd %%xmm13, %%xmm14, %%xmm\\i")
COMPUTE_KERNEL(scalar_fp32_fma, vex, "xmm", "vfmadd231ss %%xmm13, %%xmm14, %%xmm\\i")
COMPUTE_KERNEL(avx128_fp64_fma, vex, "xmm", "vfmadd231pd %%xmm13, %%xmm14, %%xmm\\i")
COMPUTE_KERNEL(avx128_fp32_fma, vex, "xmm", "vfmadd231ps %%xmm13, %%xmm14, %%xmm\\i")
COMPUTE_KERNEL(avx256_fp64_fma, vex, "ymm", "vfmadd231pd %%ymm13, %%ymm14, %%ymm\\i")
COMPUTE_KERNEL(avx256_fp32_fma, vex, "ymm", "vfmadd231ps %%ymm13, %%ymm14, %%ymm\\i")
// clang-format on

static const RafterKernel kernels[] = {
    {"avx-fma fp64 scalar fma", scalar_fp64_fma, RAFTER_PRECISION_FP64, 1, RAFTER_OPERATION_FMA, FLOPS(1, 2)},
    {"avx-fma fp32 scalar fma", scalar_fp32_fma, RAFTER_PRECISION_FP32, 1, RAFTER_OPERATION_FMA, FLOPS(1, 2)},
    {"avx-fma fp64 128-bit fma", avx128_fp64_fma, RAFTER_PRECISION_FP64, 2, RAFTER_OPERATION_FMA, FLOPS(2, 2)},
    {"avx-fma fp32 128-bit fma", avx128_fp32_fma, RAFTER_PRECISION_FP32, 4, RAFTER_OPERATION_FMA, FLOPS(4, 2)},
    {"avx-fma fp64 256-bit fma", avx256_fp64_fma, RAFTER_PRECISION_FP64, 4, RAFTER_OPERATION_FMA, FLOPS(4, 2)},
    {"avx-fma fp32 256-bit fma", avx256_fp32_fma, RAFTER_PRECISION_FP32, 8, RAFTER_OPERATION_FMA, FLOPS(8, 2)},
};

/* The builtin also asks XGETBV whether the operating system saves the registers. */
static gboolean is_supported(void)
{
    return __builtin_cpu_supports("avx") && __builtin_cpu_supports("fma");
}

const RafterKernelSet rafter_kernels_avx_fma = {kernels, G_N_ELEMENTS(kernels), is_supported};
