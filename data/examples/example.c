/* Seven loops, each held back by something else, so that each lands on its own part of the roofline.
 *
 * The work is fixed, and takes about two seconds on one core. Nothing here knows of Rafter: any program will do. */
#include <stdio.h>
#include <stdlib.h>

/* On x86-64 a kernel is compiled three times, and the loader picks the widest copy that the processor can run. */
#ifdef __x86_64__
#define KERNEL __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define KERNEL __attribute__((noinline))
#endif

enum {
    STREAM_LENGTH = 8 << 20, /* Three arrays of 67 MB: more than the caches hold. */
    GRID_SIZE = 400,         /* Two grids of 1.3 MB: more than L1 holds, and less than L3. */
    SPARSE_ROWS = 1 << 18,
    SPARSE_ROW_LENGTH = 16,
    SPARSE_ENTRIES = SPARSE_ROWS * SPARSE_ROW_LENGTH,
    MATRIX_SIZE = 576,
    BLOCK_SIZE = 192,
    BLOCK_DEPTH = 8,
    SHORT_LENGTH = 1152, /* Two arrays of 9 kB: they stay in L1. */
    DEGREE = 11,
};

typedef double Grid[GRID_SIZE][GRID_SIZE];
typedef double Matrix[MATRIX_SIZE][MATRIX_SIZE];

/* Two FLOPs for 32 bytes, all of them to or from DRAM. Faster arithmetic would gain nothing. */
KERNEL static void triad(double *restrict sum, const double *restrict left, const double *restrict right)
{
    for (int i = 0; i < STREAM_LENGTH; i++)
        sum[i] += left[i] * right[i];
}

/* Nearly as few FLOPs a byte as the triad, but each value is used four times and comes from a cache: it lies higher. */
KERNEL static void stencil(Grid *restrict next, Grid *restrict grid)
{
    for (int y = 1; y < GRID_SIZE - 1; y++) {
        for (int x = 1; x < GRID_SIZE - 1; x++)
            (*next)[y][x] = 0.25 * ((*grid)[y - 1][x] + (*grid)[y + 1][x] + (*grid)[y][x - 1] + (*grid)[y][x + 1]);
    }
}

/* Each term is fetched from a scattered address, so the loop waits for memory without using its bandwidth. */
__attribute__((noinline)) static void sparse_product(double *restrict result, const int *starts, const int *columns,
                                                     const double *values, const double *vector)
{
    for (int row = 0; row < SPARSE_ROWS; row++) {
        double sum = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; entry++)
            sum += values[entry] * vector[columns[entry]];
        result[row] = sum;
    }
}

/* The textbook order walks down a column: a new cache line for each term, and each sum waits for the last. */
__attribute__((noinline)) static void matrix_naive(Matrix *restrict product, Matrix *left, Matrix *right)
{
    for (int i = 0; i < MATRIX_SIZE; i++) {
        for (int j = 0; j < MATRIX_SIZE; j++) {
            double sum = (*product)[i][j];
            for (int k = 0; k < MATRIX_SIZE; k++)
                sum += (*left)[i][k] * (*right)[k][j];
            (*product)[i][j] = sum;
        }
    }
}

/* The same product, a block of `right` at a time. The block stays in L1, its rows are read as vectors, and each value
 * that is loaded serves two rows of the product: the dot moves up and to the right. */
KERNEL static void matrix_blocked(Matrix *restrict product, Matrix *restrict left, Matrix *restrict right, int top,
                                  int first_column)
{
    for (int i = 0; i < MATRIX_SIZE; i += 2) {
        for (int j = first_column; j < first_column + BLOCK_SIZE; j++) {
            double upper = (*product)[i][j];
            double lower = (*product)[i + 1][j];
#pragma GCC unroll 8
            for (int k = 0; k < BLOCK_DEPTH; k++) {
                upper += (*left)[i][top + k] * (*right)[top + k][j];
                lower += (*left)[i + 1][top + k] * (*right)[top + k][j];
            }
            (*product)[i][j] = upper;
            (*product)[i + 1][j] = lower;
        }
    }
}

/* Horner's rule for a polynomial and its derivative: 22 multiply-adds in registers for each value loaded, so the loop
 * comes near the FMA roof. */
KERNEL static void polynomial(double *restrict y, const double *restrict x, const double *restrict coefficients)
{
    for (int i = 0; i < SHORT_LENGTH; i++) {
        double value = coefficients[DEGREE];
        double slope = 0;
#pragma GCC unroll 11
        for (int power = DEGREE - 1; power >= 0; power--) {
            slope = slope * x[i] + value;
            value = value * x[i] + coefficients[power];
        }
        y[i] = value + slope;
    }
}

/* Newton's steps towards a moving square root. Each operation waits for the one before, so the loop lies far below
 * every roof although its data is in L1. */
__attribute__((noinline)) static double latency_chain(double root, const double *squares)
{
    for (int i = 0; i < SHORT_LENGTH; i++)
        root = 0.5 * (root + squares[i] / root);
    return root;
}

static void *allocate(size_t bytes)
{
    void *memory = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (memory == NULL) {
        perror("rafter-example");
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Values between 0.5 and 1, the same in every run. */
__attribute__((noinline)) static void *new_values(int count)
{
    double *values = allocate(count * sizeof(double));
    for (int i = 0; i < count; i++)
        values[i] = 0.5 + (i & 1023) / 2048.0;
    return values;
}

static double run_triad(int repeats)
{
    double *sum = new_values(STREAM_LENGTH);
    double *left = new_values(STREAM_LENGTH);
    double *right = new_values(STREAM_LENGTH);
    for (int repeat = 0; repeat < repeats; repeat++)
        triad(sum, left, right);
    double result = sum[STREAM_LENGTH - 1];
    free(sum);
    free(left);
    free(right);
    return result;
}

static double run_stencil(int repeats)
{
    Grid *grids[] = {new_values(GRID_SIZE * GRID_SIZE), new_values(GRID_SIZE * GRID_SIZE)};
    for (int repeat = 0; repeat < repeats; repeat++)
        stencil(grids[repeat % 2], grids[1 - repeat % 2]);
    double result = (*grids[0])[GRID_SIZE / 2][GRID_SIZE / 2];
    free(grids[0]);
    free(grids[1]);
    return result;
}

static double run_sparse_product(int repeats)
{
    int *starts = allocate((SPARSE_ROWS + 1) * sizeof(int));
    for (int row = 0; row <= SPARSE_ROWS; row++)
        starts[row] = row * SPARSE_ROW_LENGTH;
    int *columns = allocate(SPARSE_ENTRIES * sizeof(int));
    unsigned scatter = 1;
    for (int entry = 0; entry < SPARSE_ENTRIES; entry++) {
        scatter = scatter * 1664525U + 1013904223U;
        columns[entry] = (int)(scatter >> 8) % SPARSE_ROWS;
    }

    double *values = new_values(SPARSE_ENTRIES);
    double *vector = new_values(SPARSE_ROWS);
    double *product = new_values(SPARSE_ROWS);
    for (int repeat = 0; repeat < repeats; repeat++)
        sparse_product(product, starts, columns, values, vector);
    double result = product[SPARSE_ROWS - 1];
    free(starts);
    free(columns);
    free(values);
    free(vector);
    free(product);
    return result;
}

static void multiply_by_blocks(Matrix *product, Matrix *left, Matrix *right)
{
    for (int first_column = 0; first_column < MATRIX_SIZE; first_column += BLOCK_SIZE) {
        for (int top = 0; top < MATRIX_SIZE; top += BLOCK_DEPTH)
            matrix_blocked(product, left, right, top, first_column);
    }
}

static double run_matrix_product(void (*multiply)(Matrix *, Matrix *, Matrix *), int repeats)
{
    Matrix *product = new_values(MATRIX_SIZE * MATRIX_SIZE);
    Matrix *left = new_values(MATRIX_SIZE * MATRIX_SIZE);
    Matrix *right = new_values(MATRIX_SIZE * MATRIX_SIZE);
    double before = (*product)[0][0];
    for (int repeat = 0; repeat < repeats; repeat++)
        multiply(product, left, right);
    double result = ((*product)[0][0] - before) / repeats;
    free(product);
    free(left);
    free(right);
    return result;
}

static double run_polynomial(int repeats)
{
    double *y = new_values(SHORT_LENGTH);
    double *x = new_values(SHORT_LENGTH);
    double *coefficients = new_values(DEGREE + 1);
    for (int repeat = 0; repeat < repeats; repeat++)
        polynomial(y, x, coefficients);
    double result = y[SHORT_LENGTH - 1];
    free(y);
    free(x);
    free(coefficients);
    return result;
}

static double run_latency_chain(int repeats)
{
    double *squares = new_values(SHORT_LENGTH);
    double root = 1;
    for (int repeat = 0; repeat < repeats; repeat++)
        root = latency_chain(root, squares);
    free(squares);
    return root;
}

int main(void)
{
    printf("triad           %.6g\n", run_triad(30));
    printf("stencil         %.6g\n", run_stencil(4500));
    printf("sparse product  %.6g\n", run_sparse_product(40));
    printf("matrix, naive   %.6g\n", run_matrix_product(matrix_naive, 2));
    printf("matrix, blocked %.6g\n", run_matrix_product(multiply_by_blocks, 18));
    printf("polynomial      %.6g\n", run_polynomial(200000));
    printf("latency chain   %.6g\n", run_latency_chain(30000));
    return EXIT_SUCCESS;
}
