/* The instruction sets. A new one is a file, a line here and a row in kernel.c. */
#pragma once

#include "probes/kernel.h"

extern const RafterKernelSet rafter_kernels_portable;

#ifdef __x86_64__
extern const RafterKernelSet rafter_kernels_scalar;
extern const RafterKernelSet rafter_kernels_sse2;
extern const RafterKernelSet rafter_kernels_avx;
extern const RafterKernelSet rafter_kernels_avx_fma;
extern const RafterKernelSet rafter_kernels_avx512;
#endif
