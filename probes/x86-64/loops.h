/* The loops of the x86-64 kernels, in assembly so that no compiler or flag can change their work.
 *
 * An instruction set's file gives the instructions, as strings. In them \i is the number of an accumulator, and
 * registers 12, 13 and 14 hold one, two and a half; 15 is free. Only registers 0 to 15 are used, so these files need
 * no compiler flags, and the code around the assembly runs on every CPU. */
#pragma once

#include "probes/sets.h"

#include <stddef.h>

// clang-format off

/* Twelve independent chains fill two pipes of up to six cycles' latency. */
#define EACH_CHAIN(instructions) ".irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions "\n.endr\n"
#define CHAINS 12
#define ROUNDS 4

/* The FLOPs of one repeat, from those of one step in one lane. */
#define FLOPS(lanes, flops_per_step) (ROUNDS * CHAINS * (lanes) * (flops_per_step))

#define EACH_VECTOR(instructions) ".irp i,0,1,2,3,4,5,6,7\n" instructions "\n.endr\n"
#define VECTORS 8

/* The two encodings. Upper halves that are left dirty would slow the SSE code that follows. */
#define MOVE_sse "movups "
#define MOVE_vex "vmovups "
#define LEAVE_sse ""
#define LEAVE_vex "vzeroupper\n"

#define LOAD_REGISTERS(encoding, reg)                                                                                  \
    EACH_CHAIN(MOVE_##encoding "\\i*%c[stride](%[data]), %%" reg "\\i")                                                \
    MOVE_##encoding "%c[one](%[data]), %%" reg "12\n"                                                                  \
    MOVE_##encoding "%c[two](%[data]), %%" reg "13\n"                                                                  \
    MOVE_##encoding "%c[half](%[data]), %%" reg "14\n"

#define STORE_SUMS(encoding, reg)                                                                                      \
    EACH_CHAIN(MOVE_##encoding "%%" reg "\\i, \\i*%c[stride](%[data])")                                                \
    LEAVE_##encoding

#define DATA_OPERANDS                                                                                                  \
    [data] "r"(data), [stride] "i"(sizeof(RafterKernelVector)), [one] "i"(offsetof(RafterKernelData, one)),            \
    [two] "i"(offsetof(RafterKernelData, two)), [half] "i"(offsetof(RafterKernelData, half))

#define CLOBBERS                                                                                                       \
    "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",  \
    "xmm12", "xmm13", "xmm14", "xmm15"

G_STATIC_ASSERT(offsetof(RafterKernelData, sums) == 0);

/* Defines a function whose every repeat is ROUNDS times `step` on each chain. */
#define COMPUTE_KERNEL(function, encoding, reg, step)                                                                  \
    static void function(RafterKernelData *data, guint64 repeats)                                                      \
    {                                                                                                                  \
        __asm__ volatile(LOAD_REGISTERS(encoding, reg)                                                                 \
                         ".p2align 6\n"                                                                                \
                         "1:\n"                                                                                        \
                         ".rept " G_STRINGIFY(ROUNDS) "\n"                                                             \
                         EACH_CHAIN(step)                                                                              \
                         ".endr\n"                                                                                     \
                         "subq $1, %[repeats]\n"                                                                       \
                         "jnz 1b\n"                                                                                    \
                         STORE_SUMS(encoding, reg)                                                                     \
                         : [repeats] "+&r"(repeats)                                                                    \
                         : DATA_OPERANDS                                                                               \
                         : CLOBBERS);                                                                                  \
    }

/* The i-th vector of the current block of stream a, b, c or d. Each stream has a pointer of its own, because Intel's
 * cores issue fewer accesses a cycle with an index register. */
#define AT(stream) "\\i*%c[width](%[" #stream "])"
#define ADVANCE(stream) "addq %[block], %[" #stream "]\n"
#define REWIND(stream) "subq %[length], %[" #stream "]\n"
#define STREAMS_1(action) action(a)
#define STREAMS_2(action) action(b) STREAMS_1(action)
#define STREAMS_3(action) action(c) STREAMS_2(action)
#define STREAMS_4(action) action(d) STREAMS_3(action)

/* Defines a function whose every repeat is `step` on each vector of its streams. */
#define MEMORY_KERNEL(function, encoding, reg, vector_bytes, n_streams, step)                                          \
    static void function(RafterKernelData *data, guint64 repeats)                                                      \
    {                                                                                                                  \
        G_STATIC_ASSERT(RAFTER_KERNEL_BLOCK_BYTES % (VECTORS * (vector_bytes)) == 0);                                  \
        double *a = data->streams[0];                                                                                  \
        double *b = data->streams[1];                                                                                  \
        double *c = data->streams[2];                                                                                  \
        double *d = data->streams[3];                                                                                  \
        __asm__ volatile(LOAD_REGISTERS(encoding, reg)                                                                 \
                         ".p2align 6\n"                                                                                \
                         "1:\n"                                                                                        \
                         EACH_VECTOR(step)                                                                             \
                         STREAMS_##n_streams(ADVANCE)                                                                  \
                         "cmpq %[end], %[a]\n"                                                                         \
                         "jb 1b\n"                                                                                     \
                         STREAMS_##n_streams(REWIND)                                                                   \
                         "subq $1, %[repeats]\n"                                                                       \
                         "jnz 1b\n"                                                                                    \
                         STORE_SUMS(encoding, reg)                                                                     \
                         : [repeats] "+&r"(repeats), [a] "+&r"(a), [b] "+&r"(b), [c] "+&r"(c), [d] "+&r"(d)            \
                         : DATA_OPERANDS, [width] "i"(vector_bytes), [block] "i"(VECTORS * (vector_bytes)),            \
                           [length] "r"(data->stream_bytes), [end] "r"(a + data->stream_bytes / sizeof(double))        \
                         : CLOBBERS);                                                                                  \
    }

/* The mixes in three-operand form, which AVX and AVX-512 share. */
#define VEX_LOAD(reg)                                                                                                  \
    "vaddpd " AT(a) ", %%" reg "\\i, %%" reg "\\i\n"
#define VEX_STORE(reg)                                                                                                 \
    "vmovapd %%" reg "12, " AT(a) "\n"
#define VEX_COPY(reg)                                                                                                  \
    "vmovapd " AT(a) ", %%" reg "15\n"                                                                                 \
    "vmovapd %%" reg "15, " AT(b) "\n"
#define VEX_LOAD2_STORE(reg)                                                                                           \
    "vmovapd " AT(a) ", %%" reg "15\n"                                                                                 \
    "vaddpd " AT(b) ", %%" reg "15, %%" reg "15\n"                                                                     \
    "vmovapd %%" reg "15, " AT(c) "\n"
#define VEX_UPDATE(reg, stream)                                                                                        \
    "vaddpd " AT(stream) ", %%" reg "12, %%" reg "15\n"                                                                \
    "vmovapd %%" reg "15, " AT(stream) "\n"
#define VEX_UPDATE2(reg) VEX_UPDATE(reg, a) VEX_UPDATE(reg, b)
#define VEX_UPDATE4(reg) VEX_UPDATE(reg, a) VEX_UPDATE(reg, b) VEX_UPDATE(reg, c) VEX_UPDATE(reg, d)

// clang-format on
