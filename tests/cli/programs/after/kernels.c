/* The program of ../before, with a function and loops added above its own. */
#include <stdio.h>
#include <stdlib.h>

#define LENGTH 4096
#define ORDER 32

double a[LENGTH], b[LENGTH], c[LENGTH];
double left[ORDER][ORDER], right[ORDER][ORDER], product[ORDER][ORDER];
int columns = ORDER; /* Not a constant, or its loops would be unrolled away. */

static void fill(double value)
{
    for (int i = 0; i < LENGTH; i++)
        b[i] = value * i;
}

static void triad(double *restrict x, const double *restrict y, const double *restrict z)
{
    for (int i = 0; i < LENGTH; i++)
        x[i] = y[i] + 0.5 * z[i];
}

static void multiply(void)
{
    for (int i = 0; i < ORDER; i++)
        left[i][i] *= 0.5;
    for (int i = 0; i < ORDER; i++) {
        for (int k = 0; k < columns; k++) {
            for (int j = 0; j < columns; j++)
                product[i][j] += left[i][k] * right[k][j];
        }
    }
}

/* Its two loops do the same work, so only their places tell them apart. */
static void smooth(void)
{
    for (int i = 0; i < LENGTH; i++)
        a[i] *= 0.25;
    for (int i = 1; i < LENGTH - 1; i++)
        b[i] = 0.5 * (a[i - 1] + a[i + 1]);
    for (int i = 1; i < LENGTH - 1; i++)
        c[i] = 0.5 * (b[i - 1] + b[i + 1]);
}

static unsigned scramble(unsigned state)
{
    for (int i = 0; i < LENGTH; i++)
        state = state * 1664525U + (state >> 7);
    return state;
}

int main(int argc, char **argv)
{
    const char *text = getenv("ROUNDS");
    const long rounds = text != NULL ? strtol(text, NULL, 10) : 2000;
    unsigned state = (unsigned)argc;

    fill(argc - 1);
    for (long round = 0; round < rounds; round++) {
        triad(a, b, c);
        triad(c, a, b);
        multiply();
        smooth();
        state = scramble(state);
    }
    printf("%g %u\n", a[argc] + product[argc][argc], state);
    return 0;
}
