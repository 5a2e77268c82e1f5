#include "model/file.h"
#include "support/support.h"

#include <signal.h>

static guint count_entries(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    guint count = 0;

    while (entries != NULL && g_dir_read_name(entries) != NULL)
        count++;
    return count;
}

static RafterProfile *load(const char *path)
{
    g_autoptr(GError) error = NULL;
    RafterProfile *profile = rafter_profile_load(path, NULL, &error);

    g_assert_no_error(error);
    return profile;
}

static void check_roof(const RafterMachine *machine, const char *name, guint threads)
{
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = machine->roofs->pdata[i];

        if (roof->threads == threads && g_str_equal(roof->name, name)) {
            g_assert_cmpint(roof->value.origin, ==, RAFTER_ORIGIN_MEASURED);
            g_assert_cmpfloat(roof->value.value, >, 0);
            g_assert_cmpuint(roof->kernels->len, >, 0);
            return;
        }
    }
    g_error("There is no roof “%s” for %u threads", name, threads);
}

static void check_progress(const char *path, guint roofs)
{
    g_autofree char *text = test_read_file(path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    double fraction = 0;
    guint roofs_so_far = 0;

    g_assert_cmpuint(g_strv_length(lines), >, 2);
    for (char **line = lines; *line != NULL; line++) {
        g_autoptr(JsonObject) object = test_parse_json(*line);

        g_assert_cmpfloat(json_object_get_double_member(object, "fraction"), >=, fraction);
        fraction = json_object_get_double_member(object, "fraction");
        roofs_so_far = json_array_get_length(json_object_get_array_member(object, "roofs"));
    }
    g_assert_cmpfloat(fraction, ==, 1);
    g_assert_cmpuint(roofs_so_far, ==, roofs);
}

static void test_quick(void)
{
    static const char *const names[] = {"FP64 vector add", "FP64 scalar add", "FP32 vector add", "L1", "DRAM"};
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(TestResult) result =
        test_run(scratch, (const char *const[]){"sh", "-c", "\"$0\" probe --quick -o m.rafter --progress-fd 3 3>lines",
                                                test_rafter_path(), NULL});

    g_assert_cmpint(result->status, ==, 0);
    g_assert_null(strchr(result->errors, '\r'));
    g_assert_cmpuint(count_entries(test_scratch_file(scratch, "rafter")), ==, 1);

    g_autoptr(RafterProfile) profile = load(test_scratch_file(scratch, "m.rafter"));
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        test_assert_contains(result->output, names[i]);
        check_roof(profile->machine, names[i], 1);
        check_roof(profile->machine, names[i], rafter_machine_most_threads(profile->machine));
    }
    g_assert_cmpuint(profile->machine->topology.cores, >, 0);
    g_assert_nonnull(profile->machine->topology.cpu_set);
    check_progress(test_scratch_file(scratch, "lines"), profile->machine->roofs->len);
}

/* The file goes to standard output, which must then hold nothing else. */
static void test_fewer_threads_are_not_cached(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(TestResult) result =
        test_run(scratch, (const char *const[]){"env", "HWLOC_SYNTHETIC=l2:4(size=1MiB) l1d:1(size=32KiB) core:1 pu:1",
                                                test_rafter_path(), "probe", "--quick", "--threads", "1", "-o",
                                                "/dev/stdout", NULL});

    g_assert_cmpint(result->status, ==, 0);
    test_assert_contains(result->errors, "could not be pinned");

    g_autoptr(RafterProfile) profile = load(test_scratch_write(scratch, "m.rafter", result->output));
    g_assert_cmpuint(profile->machine->topology.cores, ==, 4);
    g_assert_cmpuint(rafter_machine_most_threads(profile->machine), ==, 1);
    if (rafter_warnings_find(profile->machine->warnings, "cpu-quota") == NULL)
        g_assert_cmpuint(count_entries(test_scratch_file(scratch, "rafter")), ==, 0);
}

static void test_wrong_usage(void)
{
    static const char *const cases[][2] = {
        {"--threads=0", "--threads"},   {"--threads=-1", "--threads"},         {"--threads=1000000", "--threads"},
        {"--threads=two", "--threads"}, {"--progress-fd=99", "--progress-fd"}, {"m.rafter", "use -o"},
    };
    g_autoptr(TestScratch) scratch = test_scratch_new();

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TestResult) result = test_run_rafter(scratch, "probe", cases[i][0]);

        g_assert_cmpint(result->status, ==, 2);
        test_assert_contains(result->errors, cases[i][1]);
    }
    g_assert_cmpuint(count_entries(scratch->path), ==, 0);
}

static void test_output_is_checked_first(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(TestResult) result = test_run_rafter(scratch, "probe", "-o", "missing/m.rafter");

    g_assert_cmpint(result->status, ==, 1);
    test_assert_contains(result->errors, "missing/m.rafter");
    g_assert_null(strstr(result->errors, "Measuring"));
}

/* A background job starts with SIGINT ignored. */
static void restore_sigint(gpointer unused)
{
    signal(SIGINT, SIG_DFL);
}

static void test_interrupt(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *path = test_scratch_write(scratch, "m.rafter", "before");
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autoptr(GError) error = NULL;
    char first;

    g_subprocess_launcher_setenv(launcher, "XDG_CACHE_HOME", scratch->path, TRUE);
    g_subprocess_launcher_set_child_setup(launcher, restore_sigint, NULL, NULL);
    g_autoptr(GSubprocess) probe =
        g_subprocess_launcher_spawn(launcher, &error, test_rafter_path(), "probe", "-o", path, NULL);
    g_assert_no_error(error);

    /* Its first message shows that it has begun. */
    g_assert_cmpint(g_input_stream_read(g_subprocess_get_stderr_pipe(probe), &first, 1, NULL, NULL), ==, 1);
    g_subprocess_send_signal(probe, SIGINT);
    g_assert_true(g_subprocess_wait(probe, NULL, NULL));
    g_assert_true(g_subprocess_get_if_signaled(probe));
    g_assert_cmpint(g_subprocess_get_term_sig(probe), ==, SIGINT);

    g_autofree char *contents = test_read_file(path);
    g_assert_cmpstr(contents, ==, "before");
    g_assert_cmpuint(count_entries(scratch->path), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/probe/quick", test_quick);
    g_test_add_func("/probe/fewer-threads-are-not-cached", test_fewer_threads_are_not_cached);
    g_test_add_func("/probe/wrong-usage", test_wrong_usage);
    g_test_add_func("/probe/output-is-checked-first", test_output_is_checked_first);
    g_test_add_func("/probe/interrupt", test_interrupt);
    return g_test_run();
}
