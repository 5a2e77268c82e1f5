/* 128-bit vectors, on any x86-64 CPU. */
#include "probes/x86-64/loops.h"

// clang-format off
COMPUTE_KERNEL(sse2_fp64_add, sse, "xmm", "addpd %%xmm12, %%xmm\\i")
COMPUTE_KERNEL(sse2_fp32_add, sse, "xmm", "addps %%xmm12, %%xmm\\i")
COMPUTE_KERNEL(sse2_fp64_multiply_add, sse, "xmm",
               "movaps %%xmm13, %%xmm15\n"
               "mulpd %%xmm14, %%xmm15\n"
               "addpd %%xmm15, %%xmm\\i")
COMPUTE_KERNEL(sse2_fp32_multiply_add, sse, "xmm",
               "movaps %%xmm13, %%xmm15\n"
               "mulps %%xmm14, %%xmm15\n"
               "addps %%xmm15, %%xmm\\i")

#define UPDATE(stream)                                                                                                 \
    "movapd " AT(stream) ", %%xmm15\n"                                                                                 \
    "addpd %%xmm12, %%xmm15\n"                                                                                         \
    "movapd %%xmm15, " AT(stream) "\n"

MEMORY_KERNEL(sse2_load, sse, "xmm", 16, 1, "addpd " AT(a) ", %%xmm\\i")
MEMORY_KERNEL(sse2_store, sse, "xmm", 16, 1, "movapd %%xmm12, " AT(a))
MEMORY_KERNEL(sse2_copy, sse, "xmm", 16, 2,
              "movapd " AT(a) ", %%xmm15\n"
              "movapd %%xmm15, " AT(b))
MEMORY_KERNEL(sse2_load2_store, sse, "xmm", 16, 3,
              "movapd " AT(a) ", %%xmm15\n"
              "addpd " AT(b) ", %%xmm15\n"
              "movapd %%xmm15, " AT(c))
MEMORY_KERNEL(sse2_update, sse, "xmm", 16, 1, UPDATE(a))
MEMORY_KERNEL(sse2_update2, sse, "xmm", 16, 2, STREAMS_2(UPDATE))
MEMORY_KERNEL(sse2_update4, sse, "xmm", 16, 4, STREAMS_4(UPDATE))
// clang-format on

static const RafterKernel kernels[] = {
    {"sse2 fp64 add", sse2_fp64_add, RAFTER_PRECISION_FP64, 2, RAFTER_OPERATION_ADD, FLOPS(2, 1)},
    {"sse2 fp32 add", sse2_fp32_add, RAFTER_PRECISION_FP32, 4, RAFTER_OPERATION_ADD, FLOPS(4, 1)},
    {"sse2 fp64 multiply-add", sse2_fp64_multiply_add, RAFTER_PRECISION_FP64, 2, RAFTER_OPERATION_FMA, FLOPS(2, 2),
     .is_unfused = TRUE},
    {"sse2 fp32 multiply-add", sse2_fp32_multiply_add, RAFTER_PRECISION_FP32, 4, RAFTER_OPERATION_FMA, FLOPS(4, 2),
     .is_unfused = TRUE},
    {"sse2 load", sse2_load, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_load},
    {"sse2 store", sse2_store, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_store},
    {"sse2 copy", sse2_copy, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_copy},
    {"sse2 load2-store", sse2_load2_store, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_load2_store},
    {"sse2 update", sse2_update, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_update},
    {"sse2 update2", sse2_update2, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_update2},
    {"sse2 update4", sse2_update4, RAFTER_PRECISION_FP64, 2, .mix = &rafter_mix_update4},
};

const RafterKernelSet rafter_kernels_sse2 = {kernels, G_N_ELEMENTS(kernels), NULL};
