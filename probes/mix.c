/* The read/write mixes. A store to a line that was not loaded moves it twice: write-allocate, then write-back. */
#include "probes/kernel.h"

static double load(double *elements) // NOLINT(readability-non-const-parameter): the other mixes write.
{
    return elements[0];
}

const RafterKernelMix rafter_mix_load = {
    .name = "load", .streams = 1, .loads = 1, .flops = 1, .lines = 1, .reference = load};

static double copy(double *elements)
{
    elements[1] = elements[0];
    return 0;
}

const RafterKernelMix rafter_mix_copy = {
    .name = "copy", .streams = 2, .loads = 1, .stores = 1, .lines = 3, .reference = copy};

static double load2_store(double *elements)
{
    elements[2] = elements[0] + elements[1];
    return 0;
}

const RafterKernelMix rafter_mix_load2_store = {
    .name = "load2-store", .streams = 3, .loads = 2, .stores = 1, .flops = 1, .lines = 4, .reference = load2_store};

static double update(double *elements)
{
    elements[0] += 1;
    return 0;
}

const RafterKernelMix rafter_mix_update = {
    .name = "update", .streams = 1, .loads = 1, .stores = 1, .flops = 1, .lines = 2, .reference = update};

static double update4(double *elements)
{
    for (int i = 0; i < 4; i++)
        elements[i] += 1;
    return 0;
}

const RafterKernelMix rafter_mix_update4 = {
    .name = "update4", .streams = 4, .loads = 4, .stores = 4, .flops = 4, .lines = 8, .reference = update4};
