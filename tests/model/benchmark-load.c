/* Loads and analyses 100,000 rows, beside json-glib merely parsing the same file. Each job has a process of its own, so
 * that its peak memory is known. */
#include "samples.h"

#include "model/analysis.h"
#include "model/file.h"
#include "support/support.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROWS 100000
#define FIXTURE_LOOP 1

typedef struct {
    double seconds, megabytes;
} Cost;

/* Copies of the fixture's fullest row, each in a function of its own. */
static void write_profile(const char *path)
{
    g_autoptr(RafterProfile) profile = sample_load_fixture();
    g_autofree char *fixture = test_read_file(sample_fixture_path());

    g_ptr_array_set_size(profile->loops, 0);
    for (guint i = 0; i < ROWS; i++) {
        g_autoptr(RafterProfile) source = rafter_profile_parse(fixture, strlen(fixture), "fixture", NULL, NULL);
        RafterLoop *loop = g_ptr_array_steal_index(source->loops, FIXTURE_LOOP);

        g_free(loop->id);
        g_free(loop->function);
        loop->id = g_strdup_printf("%u", i);
        loop->function = g_strdup_printf("function_%u", i);
        loop->counts.seconds.value = 1.0 / (1 + g_str_hash(loop->function) % 9973);
        g_ptr_array_add(profile->loops, loop);
    }
    g_assert_true(rafter_profile_save(profile, path, NULL));
}

static void load_with_rafter(const char *path)
{
    g_autoptr(RafterProfile) profile = rafter_profile_load(path, NULL, NULL);
    g_autoptr(RafterAnalysis) analysis = rafter_analysis_new(profile, RAFTER_BY_LOOP);

    g_assert_cmpuint(rafter_analysis_get_n_rows(analysis), ==, ROWS);
}

static void parse_with_json_glib(const char *path)
{
    g_autoptr(JsonParser) parser = json_parser_new();

    g_assert_true(json_parser_load_from_file(parser, path, NULL));
}

static Cost measure(void (*job)(const char *path), const char *path)
{
    pid_t child = fork();
    if (child == 0) {
        job(path);
        _exit(0);
    }

    struct rusage usage;
    int status = 0;
    g_assert_cmpint(wait4(child, &status, 0, &usage), ==, child);
    g_assert_cmpint(status, ==, 0);
    return (Cost){
        .seconds =
            usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
        .megabytes = 1024e-6 * usage.ru_maxrss,
    };
}

static void benchmark_load(void)
{
    g_autoptr(TestScratch) scratch = test_scratch_new();
    const char *path = test_scratch_file(scratch, "large.rafter");
    measure(write_profile, path);

    Cost ours = measure(load_with_rafter, path);
    Cost peer = measure(parse_with_json_glib, path);
    g_test_message("Rafter loads and analyses %d rows in %.2f s of CPU time and %.0f MB", ROWS, ours.seconds,
                   ours.megabytes);
    g_test_message("json-glib parses them in %.2f s and %.0f MB: %.1f times as long, %.1f times as much", peer.seconds,
                   peer.megabytes, peer.seconds / ours.seconds, peer.megabytes / ours.megabytes);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/file/load", benchmark_load);
    return g_test_run();
}
