/* Loops of known instructions. Each function gets a zeroed, aligned page in %rdi. The comments give what an
 * instruction adds: F for FLOPs, I for INTOPs, B for bytes. */
#include "sizes.h"

.macro function name
    .globl \name
    .type \name, @function
\name:
.endm

.macro return name
    ret
    .size \name, . - \name
.endm

.macro each_round
    mov $ROUNDS, %r8d
1:
.endm

/* Adds two instructions and one INTOP to a round. */
.macro end_rounds name
    dec %r8d
    jnz 1b
    return \name
.endm

    .section .rodata
    .balign 32
three_of_four: .quad -1, -1, 0, -1
five_of_eight: .long -1, 0, -1, -1, 0, 0, -1, -1

    .text

function scalar
each_round
    movsd (%rdi), %xmm0                         /* 8 B */
    addsd 8(%rdi), %xmm0                        /* 1 F, 8 B */
    mulsd %xmm0, %xmm1                          /* 1 F */
    subss %xmm0, %xmm2                          /* 1 F */
    divss 16(%rdi), %xmm3                       /* 1 F, 4 B */
    sqrtsd %xmm0, %xmm4                         /* 1 F */
    movsd %xmm0, 24(%rdi)                       /* 8 B */
end_rounds scalar

function sse
each_round
    movaps (%rdi), %xmm0                        /* 16 B */
    addps 16(%rdi), %xmm0                       /* 4 F, 16 B */
    mulpd %xmm0, %xmm1                          /* 2 F */
    divps %xmm0, %xmm2                          /* 4 F */
    sqrtpd %xmm0, %xmm3                         /* 2 F */
    rcpps %xmm0, %xmm4                          /* 4 F */
    movups %xmm0, 33(%rdi)                      /* 16 B */
end_rounds sse

function across_lanes
each_round
    haddpd %xmm0, %xmm1                         /* 2 F */
    haddps %xmm0, %xmm2                         /* 4 F */
    addsubpd %xmm0, %xmm3                       /* 2 F */
    dppd $0x31, %xmm0, %xmm4                    /* Two terms: 3 F */
    dpps $0xf1, %xmm0, %xmm5                    /* Four terms: 7 F */
    dpps $0x71, %xmm0, %xmm6                    /* Three terms: 5 F */
end_rounds across_lanes

function no_arithmetic
each_round
    maxpd %xmm0, %xmm1
    minss %xmm0, %xmm2
    cmpltpd %xmm0, %xmm3
    ucomisd %xmm0, %xmm4
    roundsd $1, %xmm0, %xmm5
    cvtsi2sd %r8d, %xmm6
    cvtpd2ps %xmm6, %xmm7
    andpd %xmm0, %xmm1
    xorps %xmm0, %xmm2
    shufps $0x1b, %xmm0, %xmm3
end_rounds no_arithmetic

function x87
each_round
    fldl (%rdi)                                 /* 8 B */
    fadds 8(%rdi)                               /* 1 F, 4 B */
    fmul %st(0), %st                            /* 1 F */
    fldt 16(%rdi)                               /* 10 B */
    faddp                                       /* 1 F */
    fsqrt                                       /* 1 F */
    fabs
    fchs
    fstpl 32(%rdi)                              /* 8 B */
end_rounds x87

function avx
each_round
    vmovapd (%rdi), %ymm0                       /* 32 B */
    vaddpd %ymm0, %ymm0, %ymm1                  /* 4 F */
    vmulps 32(%rdi), %ymm0, %ymm2               /* 8 F, 32 B */
    vsubsd %xmm0, %xmm1, %xmm3                  /* 1 F */
    vaddss 64(%rdi), %xmm0, %xmm4               /* 1 F, 4 B */
    vmulpd %xmm0, %xmm1, %xmm5                  /* 2 F */
    vbroadcastsd 72(%rdi), %ymm6                /* 8 B */
    vextractf128 $1, %ymm1, 96(%rdi)            /* 16 B */
end_rounds avx

function fused
each_round
    vfmadd231pd %ymm0, %ymm0, %ymm1             /* 8 F */
    vfnmsub132ps (%rdi), %ymm0, %ymm2           /* 16 F, 32 B */
    vfmadd213sd 32(%rdi), %xmm0, %xmm3          /* 2 F, 8 B */
    vfmsub231ss %xmm0, %xmm0, %xmm4             /* 2 F */
    vfmaddsub231pd %xmm0, %xmm0, %xmm5          /* 4 F */
end_rounds fused

function integer
    mov $3, %r9d
each_round
    add %r8, %rsi                               /* 1 I */
    sub $5, %ecx                                /* 1 I */
    imul %r9, %rsi                              /* 1 I */
    inc %r10                                    /* 1 I */
    shl $2, %rsi                                /* 1 I */
    ror $3, %ecx                                /* 1 I */
    lea 4(%rsi, %rcx, 2), %r11
    cmp %rsi, %r11
    test %ecx, %ecx
    and %rsi, %r11
    or %rcx, %r11
    mov %r11, %rax
    xor %edx, %edx
    div %r9                                     /* 1 I */
end_rounds integer

function vector_integer
each_round
    vpaddd %ymm0, %ymm1, %ymm1                  /* 8 I */
    vpsubb %xmm0, %xmm2, %xmm2                  /* 16 I */
    vpmullw %ymm0, %ymm3, %ymm3                 /* 16 I */
    vpsllq $3, %ymm4, %ymm4                     /* 4 I */
    vpaddq (%rdi), %ymm5, %ymm5                 /* 4 I, 32 B */
    vpand %ymm0, %ymm6, %ymm6
    vpcmpeqd %ymm0, %ymm7, %ymm7
end_rounds vector_integer

function accesses
each_round
    movzbl (%rdi), %eax                         /* 1 B */
    mov %ax, 2(%rdi)                            /* 2 B */
    addl %r8d, 4(%rdi)                          /* 1 I, 4 + 4 B */
    push %rax                                   /* 8 B */
    pop %rcx                                    /* 8 B */
    xchg %rcx, 8(%rdi)                          /* 8 + 8 B */
    lock incq 16(%rdi)                          /* 1 I, 8 + 8 B */
    cmpl $0, five_of_eight(%rip)                /* 4 B */
    prefetcht0 64(%rdi)
    nopl 128(%rdi)
    lea 192(%rdi), %rdx
end_rounds accesses

function callee
return callee                                   /* 8 B */

function caller
    lea callee(%rip), %rax
    mov %rax, (%rdi)
each_round
    call callee                                 /* 8 B */
    call *(%rdi)                                /* 8 + 8 B */
end_rounds caller

function masked_moves
    vmovdqa three_of_four(%rip), %ymm1
    vmovdqa five_of_eight(%rip), %ymm2
    vpxor %xmm3, %xmm3, %xmm3
each_round
    vmaskmovpd (%rdi), %ymm1, %ymm0             /* 3 * 8 B */
    vmaskmovpd %ymm0, %ymm1, 32(%rdi)           /* 3 * 8 B */
    vpmaskmovd 64(%rdi), %ymm2, %ymm4           /* 5 * 4 B */
    vmaskmovps %ymm0, %ymm3, 96(%rdi)           /* No lanes. */
end_rounds masked_moves

function changing_mask
    vmovdqa three_of_four(%rip), %ymm1
    vpcmpeqd %ymm2, %ymm2, %ymm2
each_round
    vpxor %ymm2, %ymm1, %ymm1
    vmaskmovpd (%rdi), %ymm1, %ymm0             /* One lane and three in turn: 2 * 8 B */
end_rounds changing_mask

function gathers
    vmovdqa five_of_eight(%rip), %ymm5
    vpxor %xmm1, %xmm1, %xmm1
each_round
    vpcmpeqd %ymm2, %ymm2, %ymm2
    vgatherdpd %ymm2, (%rdi, %xmm1, 8), %ymm0   /* 4 * 8 B */
    vmovdqa %ymm5, %ymm3
    vpgatherdd %ymm3, (%rdi, %ymm1, 4), %ymm4   /* 5 * 4 B */
end_rounds gathers

function strings
    mov %rdi, %r10
each_round
    mov %r10, %rsi
    lea 512(%r10), %rdi
    mov $100, %ecx
    rep movsb                                   /* 100 * (1 + 1) B */
    mov $9, %ecx
    rep stosq                                   /* 9 * 8 B */
    rep movsl                                   /* The count is now 0. */
    lodsw                                       /* 2 B */
end_rounds strings

/* Both searches stop at the fifth byte, long before their count runs out. */
function string_searches
    mov %rdi, %r10
    mov $1, %eax
    mov %al, 4(%r10)
each_round
    mov %r10, %rsi
    lea 512(%r10), %rdi
    mov $50, %ecx
    repe cmpsb                                  /* 5 * (1 + 1) B */
    mov %r10, %rdi
    mov $50, %ecx
    repne scasb                                 /* 5 B */
end_rounds string_searches

function avx512
each_round
    vaddpd %zmm0, %zmm0, %zmm1                  /* 8 F */
    vfmadd231ps (%rdi), %zmm0, %zmm2            /* 32 F, 64 B */
    vmulpd 64(%rdi){1to8}, %zmm0, %zmm19        /* 8 F, 8 B */
    vpaddd %zmm0, %zmm4, %zmm4                  /* 16 I */
end_rounds avx512

function avx512_masks
    mov $0xff0b, %eax                           /* Three of eight lanes; the upper bits select nothing. */
    kmovw %eax, %k1
    mov $0x01f3, %eax                           /* Seven of sixteen. */
    kmovw %eax, %k2
    vpxor %xmm5, %xmm5, %xmm5
each_round
    vaddpd %zmm0, %zmm0, %zmm1{%k1}             /* 3 F */
    vfmadd231ps %zmm0, %zmm0, %zmm2{%k2}{z}     /* 14 F */
    vpaddd %zmm0, %zmm3, %zmm3{%k2}             /* 7 I */
    vmovupd (%rdi), %zmm4{%k1}                  /* 3 * 8 B */
    vmovups %zmm4, 64(%rdi){%k2}                /* 7 * 4 B */
    kmovw %k1, %k3
    vgatherdpd (%rdi, %ymm5, 8), %zmm6{%k3}     /* 3 * 8 B */
end_rounds avx512_masks

function nest
    mov $OUTER_TRIPS, %eax
1:  mov $INNER_TRIPS, %ecx
2:  addsd %xmm0, %xmm1                          /* 1 F */
    dec %ecx
    jnz 2b
    mulps %xmm0, %xmm2                          /* 4 F */
    dec %eax
    jnz 1b
return nest

    .section .note.GNU-stack, "", @progbits
