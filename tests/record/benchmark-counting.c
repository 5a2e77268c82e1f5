/* Prints how much longer the counting run takes than the timing run of the same recording.
 *
 * Usage: benchmark-counting EXAMPLE */
#include "model/file.h"
#include "support/support.h"

enum {
    RECORDINGS = 5
};

static int compare_ratios(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Returns 0 if the program fails, as Python does without numpy. */
static double record_once(TestScratch *scratch, const char *program, const char *argument)
{
    g_autoptr(TestResult) result = test_run_rafter(scratch, "record", "--", program, argument);
    g_autoptr(GError) error = NULL;

    if (result->status != 0)
        return 0;

    g_autoptr(RafterProfile) profile = rafter_profile_load(test_scratch_file(scratch, "profile.rafter"), NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpfloat(rafter_profile_total(profile).instructions.value, >, 1e8);
    return profile->run->counting_wall_seconds.value / profile->run->wall_seconds.value;
}

static void measure(TestScratch *scratch, const char *name, const char *program, const char *argument)
{
    double ratios[RECORDINGS];

    for (int i = 0; i < RECORDINGS; i++)
        ratios[i] = record_once(scratch, program, argument);
    qsort(ratios, RECORDINGS, sizeof *ratios, compare_ratios);
    if (ratios[0] > 0)
        g_print("| %s | %.2f |\n", name, ratios[RECORDINGS / 2]);
    else
        g_print("| %s | does not run here |\n", name);
}

int main(int argc, char **argv)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autofree char *example = g_canonicalize_filename(argc == 2 ? argv[1] : "", NULL);

    g_print("| Program | Counting over timing |\n|---|---|\n");
    measure(scratch, "The bundled example", example, NULL);
    measure(scratch, "Python bytecode", "/usr/bin/python3",
            test_scratch_write(scratch, "sum.py", "print(sum(i * i % 7 for i in range(20000000)))\n"));
    measure(scratch, "Importing numpy, and one product of order 2000", "/usr/bin/python3",
            test_scratch_write(scratch, "product.py", "import numpy\na = numpy.ones((2000, 2000))\na @ a\n"));
    return 0;
}
