/* A parallel loop, which the compiler moves into a function of its own making. */
#include "sizes.h"

#include <stdio.h>

__attribute__((noinline)) static void brighten(double *pixels, int count)
{
#pragma omp parallel for num_threads(THREADS) schedule(static)
    for (int i = 0; i < count; i++) /* [parallel] */
        pixels[i] = pixels[i] * 1.5 + 2;
}

int main(void)
{
    static double pixels[STEPS];
    volatile int count = STEPS;
    for (int call = 0; call < CALLS; call++)
        brighten(pixels, count);
    printf("%g\n", pixels[STEPS - 1]);
    return 0;
}
