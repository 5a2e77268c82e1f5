/* 256-bit vectors. AVX2 adds nothing that these kernels could use, so they serve CPUs with and without it. */
#include "probes/x86-64/loops.h"

// clang-format off
COMPUTE_KERNEL(avx_fp64_add, vex, "ymm", "vaddpd %%ymm12, %%ymm\\i, %%ymm\\i")
COMPUTE_KERNEL(avx_fp32_add, vex, "ymm", "vaddps %%ymm12, %%ymm\\i, %%ymm\\i")
COMPUTE_KERNEL(avx_fp64_multiply_add, vex, "ymm",
               "vmulpd %%ymm13, %%ymm14, %%ymm15\n"
               "vaddpd %%ymm15, %%ymm\\i, %%ymm\\i")
COMPUTE_KERNEL(avx_fp32_multiply_add, vex, "ymm",
               "vmulps %%ymm13, %%ymm14, %%ymm15\n"
               "vaddps %%ymm15, %%ymm\\i, %%ymm\\i")

MEMORY_KERNEL(avx_load, vex, "ymm", 32, 1, VEX_LOAD("ymm"))
MEMORY_KERNEL(avx_store, vex, "ymm", 32, 1, VEX_STORE("ymm"))
MEMORY_KERNEL(avx_copy, vex, "ymm", 32, 2, VEX_COPY("ymm"))
MEMORY_KERNEL(avx_load2_store, vex, "ymm", 32, 3, VEX_LOAD2_STORE("ymm"))
MEMORY_KERNEL(avx_update, vex, "ymm", 32, 1, VEX_UPDATE("ymm", a))
MEMORY_KERNEL(avx_update2, vex, "ymm", 32, 2, VEX_UPDATE2("ymm"))
MEMORY_KERNEL(avx_update4, vex, "ymm", 32, 4, VEX_UPDATE4("ymm"))
// clang-format on

static const RafterKernel kernels[] = {
    {"avx fp64 add", avx_fp64_add, RAFTER_PRECISION_FP64, 4, RAFTER_OPERATION_ADD, FLOPS(4, 1)},
    {"avx fp32 add", avx_fp32_add, RAFTER_PRECISION_FP32, 8, RAFTER_OPERATION_ADD, FLOPS(8, 1)},
    {"avx fp64 multiply-add", avx_fp64_multiply_add, RAFTER_PRECISION_FP64, 4, RAFTER_OPERATION_FMA, FLOPS(4, 2),
     .is_unfused = TRUE},
    {"avx fp32 multiply-add", avx_fp32_multiply_add, RAFTER_PRECISION_FP32, 8, RAFTER_OPERATION_FMA, FLOPS(8, 2),
     .is_unfused = TRUE},
    {"avx load", avx_load, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_load},
    {"avx store", avx_store, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_store},
    {"avx copy", avx_copy, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_copy},
    {"avx load2-store", avx_load2_store, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_load2_store},
    {"avx update", avx_update, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_update},
    {"avx update2", avx_update2, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_update2},
    {"avx update4", avx_update4, RAFTER_PRECISION_FP64, 4, .mix = &rafter_mix_update4},
};

/* The builtin also asks XGETBV whether the operating system saves the registers. */
static gboolean is_supported(void)
{
    return __builtin_cpu_supports("avx") != 0;
}

const RafterKernelSet rafter_kernels_avx = {kernels, G_N_ELEMENTS(kernels), is_supported};
