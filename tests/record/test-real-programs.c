/* Programs of the distribution, whose work is known on paper. */
#include "recorded-run.h"

static void test_numpy_product(void)
{
    static const char script[] = "import numpy, sys\n"
                                 "if 'openblas' not in open('/proc/self/maps').read():\n"
                                 "    sys.exit(1)\n"
                                 "numpy.ones((2000, 2000)) @ numpy.ones((2000, 2000))\n";
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *const command[] = {"/usr/bin/python3", test_scratch_write(scratch, "product.py", script), NULL};
    g_autoptr(TestResult) native = g_file_test(command[0], G_FILE_TEST_EXISTS) ? test_run(scratch, command) : NULL;

    if (!native || native->status != 0) {
        g_test_skip("needs /usr/bin/python3 with numpy on OpenBLAS");
        return;
    }

    g_autoptr(TestResult) record = test_run_rafter(scratch, "record", "--", command[0], command[1]);
    g_autoptr(TestResult) report = test_run_rafter(scratch, "report", "--by", "function", "--format", "json");
    g_assert_cmpint(record->status, ==, 0);

    g_autoptr(JsonObject) functions = test_parse_json(report->output);
    g_autoptr(GPtrArray) rows = report_select_rows(functions, (RowFilter){.module = "libopenblas*"});
    g_assert_cmpfloat_with_epsilon(rows_add_up(rows, "flops"), 2.0 * 2000 * 2000 * 2000, 1.6e8);
    g_assert_cmpfloat(rows_add_up(rows, "seconds"), >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/real-programs/numpy-product", test_numpy_product);
    return g_test_run();
}
