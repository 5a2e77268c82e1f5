/* What Rafter writes obeys data/rafter.schema.json, and the schema describes all of it. */
#include "samples.h"

#include "model/file.h"
#include "model/settings-file.h"
#include "support/support.h"

#define PYTHON "/usr/bin/python3"
#define NO_JSONSCHEMA 77

static TestResult *validate_with(TestScratch *scratch, const char *schema_name, const char *path)
{
    const char *script = g_test_get_filename(G_TEST_DIST, "model", "validate.py", NULL);
    const char *schema = g_test_get_filename(G_TEST_DIST, "..", "data", schema_name, NULL);

    if (g_file_test(PYTHON, G_FILE_TEST_IS_EXECUTABLE)) {
        g_autoptr(TestResult) result = test_run(scratch, (const char *const[]){PYTHON, script, schema, path, NULL});

        if (result->status != NO_JSONSCHEMA)
            return g_steal_pointer(&result);
    }
    g_test_skip("python3-jsonschema is not installed");
    return NULL;
}

static TestResult *validate(TestScratch *scratch, const char *path)
{
    return validate_with(scratch,
                         g_str_has_suffix(path, ".json") ? "rafter-settings.schema.json" : "rafter.schema.json", path);
}

static void assert_valid(TestScratch *scratch, const char *path)
{
    g_autoptr(TestResult) result = validate(scratch, path);

    if (result != NULL) {
        g_assert_cmpstr(result->errors, ==, "");
        g_assert_cmpint(result->status, ==, 0);
    }
}

static void test_every_member(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(RafterProfile) profile = sample_random_profile(random, 60);
    const char *path = test_scratch_file(scratch, "random.rafter");

    sample_add_random_snapshots(random, profile, 10);
    g_assert_true(rafter_profile_save(profile, path, NULL));
    assert_valid(scratch, path);
    assert_valid(scratch, sample_fixture_path());
}

static void test_settings(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *fixture = g_test_get_filename(G_TEST_DIST, "model", "fixtures", "settings-version-1.json", NULL);
    g_autoptr(RafterProfile) profile = rafter_profile_new();

    profile->settings = rafter_settings_load(fixture, NULL);
    g_assert_true(rafter_settings_save(profile->settings, test_scratch_file(scratch, "saved.json"), NULL));
    g_assert_true(rafter_profile_save(profile, test_scratch_file(scratch, "saved.rafter"), NULL));
    assert_valid(scratch, fixture);
    assert_valid(scratch, "saved.json");
    assert_valid(scratch, "saved.rafter");

    g_autoptr(TestResult) result = validate(scratch, test_scratch_write(scratch, "bad.json", "{\"threads\": -1}"));
    if (result != NULL)
        test_assert_contains(result->errors, "threads");
}

static void test_real_output(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    g_autoptr(TestResult) probe = test_run_rafter(scratch, "probe", "--quick", "-o", "machine.rafter");

    g_assert_cmpint(probe->status, ==, 0);
    assert_valid(scratch, "machine.rafter");

    g_autoptr(TestResult) record =
        test_run_rafter(scratch, "record", "--machine", "machine.rafter", "--", test_rafter_path(), "--version");
    g_assert_cmpint(record->status, ==, 0);
    assert_valid(scratch, "profile.rafter");
}

static void test_refuses_damage(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *path = test_scratch_write(
        scratch, "bad.rafter",
        "{\"format\": \"rafter\", \"version\": 1, \"loops\": [{\"kind\": \"loop\", \"name\": \"a\", \"flops\": -1}]}");
    g_autoptr(TestResult) result = validate(scratch, path);

    if (result != NULL)
        test_assert_contains(result->errors, "loops[0].flops");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/schema/every-member", test_every_member);
    g_test_add_func("/schema/settings", test_settings);
    g_test_add_func("/schema/real-output", test_real_output);
    g_test_add_func("/schema/refuses-damage", test_refuses_damage);
    return g_test_run();
}
