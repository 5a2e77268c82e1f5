/* Runs each loop of instructions.S that this processor has the instructions for. */
#include <stdalign.h>
#include <string.h>

typedef void Kernel(void *page);
Kernel scalar, sse, across_lanes, no_arithmetic, x87, avx, fused, integer, vector_integer, accesses, caller,
    masked_moves, changing_mask, gathers, strings, string_searches, avx512, avx512_masks, nest;

static void run(Kernel *const *kernels)
{
    static alignas(64) char page[4096];
    for (; *kernels != NULL; kernels++) {
        memset(page, 0, sizeof page);
        (*kernels)(page);
    }
}

int main(void)
{
    run((Kernel *[]){scalar, sse, x87, integer, accesses, caller, strings, string_searches, nest, NULL});
    if (__builtin_cpu_supports("avx"))
        run((Kernel *[]){across_lanes, no_arithmetic, avx, NULL});
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        run((Kernel *[]){fused, vector_integer, masked_moves, changing_mask, gathers, NULL});
    if (__builtin_cpu_supports("avx512f"))
        run((Kernel *[]){avx512, avx512_masks, NULL});
    return 0;
}
