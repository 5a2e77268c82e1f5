/* Does, as its argument says, one of the things that a translator finds hard. */
#include "sizes.h"

#include <asm/prctl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    SKIPPED = 77
};

void tiny_loop(long trips);
void masked_moves(long trips, double *data, const int64_t *mask);
void gathers(long trips, const double *data, const int64_t *indices);
void repeated_move(void *to, const void *from, long bytes);

static volatile sig_atomic_t signals;
static char *guarded;

static void *map(size_t size, int protection)
{
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): code that changes itself is what is tested. */
    return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static void count_signal(int number)
{
    signals++;
}

static int storm(long microseconds)
{
    static char from[STORM_MOVE_BYTES], to[STORM_MOVE_BYTES];
    double data[4] = {0};

    if (!__builtin_cpu_supports("avx2"))
        return SKIPPED;
    signal(SIGALRM, count_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
    for (int round = 0; round < STORM_ROUNDS; round++) {
        tiny_loop(STORM_TRIPS);
        masked_moves(STORM_TRIPS, data, (const int64_t[]){-1, 0, -1, -1});
        gathers(STORM_TRIPS, data, (const int64_t[]){3, 2, 1, 0});
        repeated_move(to, from, sizeof to);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    puts(signals > 0 ? "signalled" : "undisturbed");
    return 0;
}

/* All of them must arrive before sigprocmask returns. */
static int queue_signals(void)
{
    const int count = 20;
    sigset_t set;

    signal(SIGRTMIN, count_signal);
    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    sigprocmask(SIG_BLOCK, &set, NULL);
    for (int i = 0; i < count; i++)
        raise(SIGRTMIN);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    return signals != count;
}

static void open_guarded(int number)
{
    mprotect(guarded, PAGE, PROT_READ);
}

/* The first two lanes are done when the third faults. */
static int fault_in_gathers(void)
{
    char *pages = map(2UL * PAGE, PROT_READ);

    if (!__builtin_cpu_supports("avx2"))
        return SKIPPED;
    guarded = pages + PAGE;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = open_guarded}, NULL);
    for (int i = 0; i < FAULTING_GATHERS; i++) {
        mprotect(guarded, PAGE, PROT_NONE);
        gathers(1, (const double *)guarded, (const int64_t[]){-2, -1, 0, 1});
    }
    return 0;
}

static long call(const void *code, long trips)
{
    long (*function)(long);

    memcpy(&function, &code, sizeof code);
    return function(trips);
}

/* Rewrites a loop of one FLOP a trip, in place or behind mprotect. */
static int change_code(int is_protected)
{
    /* 1: addsd %xmm1, %xmm0; dec %rdi; jnz 1b; mov $version, %eax; ret */
    unsigned char code[] = {0xf2, 0x0f, 0x58, 0xc1, 0x48, 0xff, 0xcf, 0x75, 0xf7, 0xb8, 0, 0, 0, 0, 0xc3};
    void *page = map(PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);

    for (int version = 0; version < GENERATED_VERSIONS; version++) {
        code[10] = version;
        if (is_protected)
            mprotect(page, PAGE, PROT_READ | PROT_WRITE);
        memcpy(page, code, sizeof code);
        if (is_protected)
            mprotect(page, PAGE, PROT_READ | PROT_EXEC);
        if (call(page, GENERATED_TRIPS) != version)
            return 1;
    }
    return 0;
}

/* Blocks at odd addresses run while the processor faults on every misaligned access. */
static int check_alignment(void)
{
    static const unsigned char code[] = {
        0x9c, 0x9c, 0x81, 0x0c, 0x24, 0, 0, 4, 0, 0x9d, /*    pushf; pushf; orl $AC, (%rsp); popf */
        0x48, 0xff, 0xcf, 0x75, 0xfb,                   /* 1: dec %rdi; jnz 1b */
        0x9d, 0x31, 0xc0, 0xc3,                         /*    popf; xor %eax, %eax; ret */
    };
    char *page = map(PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);

    memcpy(page + 1, code, sizeof code);
    return (int)call(page + 1, GENERATED_TRIPS);
}

/* In the middle of a large reservation, no translation can lie within reach of the code's data. */
static int run_far_away(void)
{
    static const unsigned char code[] = {
        0x31, 0xf6,                               /*    xor %esi, %esi */
        0x48, 0x03, 0x35, 0x17, 0,    0, 0,       /* 1: add 0x20(start), %rsi */
        0xf2, 0x0f, 0x58, 0x05, 0x17, 0, 0, 0,    /*    addsd 0x28(start), %xmm0 */
        0x48, 0xff, 0xcf, 0x75, 0xec,             /*    dec %rdi; jnz 1b */
        0x48, 0x89, 0xf0, 0xc3, 0,    0, 0, 0, 0, /*    mov %rsi, %rax; ret */
        0,    7,
    };
    const size_t half = 8UL << 30;
    char *reservation = map(2 * half, PROT_NONE);

    if (reservation == MAP_FAILED)
        return SKIPPED;
    mprotect(reservation + half, PAGE, PROT_READ | PROT_WRITE);
    memcpy(reservation + half, code, sizeof code);
    mprotect(reservation + half, PAGE, PROT_READ | PROT_EXEC);
    return call(reservation + half, GENERATED_TRIPS) != 7L * GENERATED_TRIPS;
}

static int use_gs(void)
{
    static long value = 42;
    long seen;

    syscall(SYS_arch_prctl, ARCH_SET_GS, &value);
    __asm__ volatile("mov %%gs:0, %0" : "=r"(seen));
    return seen != value;
}

/* Only root may then open the process's files in /proc. */
static int become_private(void)
{
    prctl(PR_SET_DUMPABLE, 0);
    return change_code(0);
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";

    if (strcmp(what, "storm") == 0)
        return storm(1000);
    if (strcmp(what, "flood") == 0)
        return storm(40);
    if (strcmp(what, "faulting-gathers") == 0)
        return fault_in_gathers();
    if (strcmp(what, "rewritten") == 0 || strcmp(what, "protected") == 0)
        return change_code(what[0] == 'p');
    if (strcmp(what, "queue") == 0)
        return queue_signals();
    if (strcmp(what, "aligned") == 0)
        return check_alignment();
    if (strcmp(what, "full-queue") == 0)
        return setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, 0}) != 0 || change_code(0);
    if (strcmp(what, "far") == 0)
        return run_far_away();
    if (strcmp(what, "private") == 0)
        return become_private();
    return strcmp(what, "gs") == 0 ? use_gs() : 2;
}
