/* Loops in C, to be compiled in several ways. The test finds a loop's line by the comment on it. */
#include "sizes.h"

#include <stdio.h>

/* Two FLOPs and 24 bytes an element. */
__attribute__((noinline)) static void scale_and_add(double *restrict y, const double *restrict x, double scale,
                                                    int length)
{
    for (int i = 0; i < length; i++) /* [vectorisable] */
        y[i] = y[i] * scale + x[i];
}

/* The arrays might overlap, so a vectoriser keeps a scalar copy as well; the callers make both run. */
__attribute__((noinline)) static void add_one(double *to, const double *from, int length)
{
    for (int i = 0; i < length; i++) /* [versioned] */
        to[i] = from[i] + 1;
}

__attribute__((noinline)) static void weigh_rows(double *restrict sums, const double *restrict table, int rows,
                                                 int columns)
{
    for (int row = 0; row < rows; row++) { /* [outer] */
        double sum = 0;
        for (int column = 0; column < columns; column++) { /* [inner] */
            double value = table[row * columns + column];
            sum += value * value;
        }
        sums[row] = sum / 3;
    }
}

/* Each step needs the last, so the machine code makes as many trips as the source. */
__attribute__((noinline)) static double decay(double value, int steps)
{
#pragma GCC unroll 1
    for (int step = 0; step < steps; step++) /* [serial] */
        value = value * 0.75 + 1;
    return value;
}

/* The branch is taken for every third element. */
__attribute__((noinline)) static void halve_some(double *values, int length)
{
    for (int i = 0; i < length; i++) { /* [branching] */
        if (i % 3 == 0)
            values[i] *= 0.5;
    }
}

__attribute__((always_inline)) static inline void negate_and_shift(double *values, int length)
{
    for (int i = 0; i < length; i++) /* [inlined] */
        values[i] = 3 - values[i];
}

__attribute__((noinline)) static void first_host(double *values, int length)
{
    negate_and_shift(values, length);
}

__attribute__((noinline)) static void second_host(double *values, int length)
{
    values[0] = 1;
    negate_and_shift(values + 1, length);
}

/* The `ret` has the loop's line, and is no part of it. */
// clang-format off
__attribute__((noinline))
static void square(double *x, int n) { for (int i = 0; i < n; i++) x[i] *= x[i]; } /* [one-line] */
// clang-format on

/* Keeps a number from the optimiser, which would otherwise unroll whole loops, or load constants in front of them. */
static int hidden(int number)
{
    volatile int copy = number;
    return copy;
}

int main(void)
{
    static double x[LENGTH + 1], y[LENGTH + 1], table[ROWS * COLUMNS];
    for (int i = 0; i < LENGTH; i++)
        x[i] = table[i] = i;

    for (int call = 0; call < CALLS; call++) {
        scale_and_add(y, x, hidden(3), hidden(LENGTH));
        y[call] = decay(y[call], hidden(SHORTER_LENGTH));
    }
    add_one(x, y, hidden(LENGTH));
    add_one(y + 1, y, hidden(SHORTER_LENGTH));
    weigh_rows(y, table, hidden(ROWS), hidden(COLUMNS));
    halve_some(x, hidden(LENGTH));
    first_host(x, hidden(LENGTH));
    second_host(y, hidden(SHORTER_LENGTH));
    square(y, hidden(SHORTER_LENGTH));
    printf("%g %g\n", x[LENGTH - 1], y[1]);
    return 0;
}
