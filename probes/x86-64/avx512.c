/* 512-bit vectors, with instructions of AVX-512F alone. */
#include "probes/x86-64/loops.h"

// clang-format off
COMPUTE_KERNEL(avx512_fp64_add, vex, "zmm", "vaddpd %%zmm12, %%zmm\\i, %%zmm\\i")
COMPUTE_KERNEL(avx512_fp32_add, vex, "zmm", "vaddps %%zmm12, %%zmm\\i, %%zmm\\i")
COMPUTE_KERNEL(avx512_fp64_fma, vex, "zmm", "vfmadd231pd %%zmm13, %%zmm14, %%zmm\\i")
COMPUTE_KERNEL(avx512_fp32_fma, vex, "zmm", "vfmadd231ps %%zmm13, %%zmm14, %%zmm\\i")

MEMORY_KERNEL(avx512_load, vex, "zmm", 64, 1, VEX_LOAD("zmm"))
MEMORY_KERNEL(avx512_store, vex, "zmm", 64, 1, VEX_STORE("zmm"))
MEMORY_KERNEL(avx512_copy, vex, "zmm", 64, 2, VEX_COPY("zmm"))
MEMORY_KERNEL(avx512_load2_store, vex, "zmm", 64, 3, VEX_LOAD2_STORE("zmm"))
MEMORY_KERNEL(avx512_update, vex, "zmm", 64, 1, VEX_UPDATE("zmm", a))
MEMORY_KERNEL(avx512_update2, vex, "zmm", 64, 2, VEX_UPDATE2("zmm"))
MEMORY_KERNEL(avx512_update4, vex, "zmm", 64, 4, VEX_UPDATE4("zmm"))
// clang-format on

static const RafterKernel kernels[] = {
    {"avx512 fp64 add", avx512_fp64_add, RAFTER_PRECISION_FP64, 8, RAFTER_OPERATION_ADD, FLOPS(8, 1)},
    {"avx512 fp32 add", avx512_fp32_add, RAFTER_PRECISION_FP32, 16, RAFTER_OPERATION_ADD, FLOPS(16, 1)},
    {"avx512 fp64 fma", avx512_fp64_fma, RAFTER_PRECISION_FP64, 8, RAFTER_OPERATION_FMA, FLOPS(8, 2)},
    {"avx512 fp32 fma", avx512_fp32_fma, RAFTER_PRECISION_FP32, 16, RAFTER_OPERATION_FMA, FLOPS(16, 2)},
    {"avx512 load", avx512_load, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_load},
    {"avx512 store", avx512_store, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_store},
    {"avx512 copy", avx512_copy, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_copy},
    {"avx512 load2-store", avx512_load2_store, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_load2_store},
    {"avx512 update", avx512_update, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_update},
    {"avx512 update2", avx512_update2, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_update2},
    {"avx512 update4", avx512_update4, RAFTER_PRECISION_FP64, 8, .mix = &rafter_mix_update4},
};

/* The builtin also asks XGETBV whether the operating system saves the registers. */
static gboolean is_supported(void)
{
    return __builtin_cpu_supports("avx512f") != 0;
}

const RafterKernelSet rafter_kernels_avx512 = {kernels, G_N_ELEMENTS(kernels), is_supported};
