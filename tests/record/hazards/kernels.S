/* Each function has one stretch of translated code that a signal can land in the middle of. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) ret; .size name, . - name

    .text

/* (trips): 1 FLOP and 3 instructions a trip, and 1 instruction more. */
FUNCTION(tiny_loop)
1:  addsd %xmm1, %xmm0
    dec %rdi
    jnz 1b
END(tiny_loop)

/* (trips, data, mask): loads and stores the selected doubles on each trip; 40 bytes more. */
FUNCTION(masked_moves)
    vmovdqu (%rdx), %ymm1
1:  vmaskmovpd (%rsi), %ymm1, %ymm0
    vmaskmovpd %ymm0, %ymm1, (%rsi)
    dec %rdi
    jnz 1b
    vzeroupper
END(masked_moves)

/* (trips, data, indices): gathers four doubles on each trip; 40 bytes more. */
FUNCTION(gathers)
    vmovdqu (%rdx), %ymm2
1:  vpcmpeqq %ymm1, %ymm1, %ymm1
    vgatherqpd %ymm1, (%rsi, %ymm2, 8), %ymm0
    dec %rdi
    jnz 1b
    vzeroupper
END(gathers)

/* (to, from, bytes): moves the bytes twice; 8 bytes more. */
FUNCTION(repeated_move)
    mov %rdx, %rcx
    rep movsb
END(repeated_move)

    .section .note.GNU-stack, "", @progbits
