#include "cli/progress.h"
#include "support/support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const RafterProgress steps[] = {
    {"probe", "Measuring", 0.5},
    {"probe", "Measuring", 1},
    {"timing", "Timing", -1},
    {"timing", "Timing", -1},
};

static void show_steps(int progress_fd)
{
    g_autoptr(RafterProgressDisplay) display = rafter_progress_display_new(progress_fd);

    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        rafter_progress_display_update(&steps[i], display);
}

/* Closes the descriptor. A terminal whose other end is closed ends with an error. */
static char *read_all(int fd)
{
    GString *text = g_string_new(NULL);
    char block[256];

    for (ssize_t length; (length = read(fd, block, sizeof block)) > 0;)
        g_string_append_len(text, block, length);
    close(fd);
    return g_string_free(text, FALSE);
}

/* Closes both descriptors, and returns what reached standard error. */
static char *capture_steps(int reader, int writer)
{
    int saved = dup(STDERR_FILENO);

    g_assert(saved >= 0 && writer >= 0);
    dup2(writer, STDERR_FILENO);
    close(writer);
    show_steps(-1);
    dup2(saved, STDERR_FILENO);
    close(saved);
    return read_all(reader);
}

static void test_plain_lines(void)
{
    int ends[2];

    g_assert_cmpint(pipe(ends), ==, 0);
    g_autofree char *shown = capture_steps(ends[0], ends[1]);
    g_assert_cmpstr(shown, ==, "rafter: Measuring\nrafter: Timing\n");
}

static void test_bar(void)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);

    if (master < 0 || unlockpt(master) != 0) {
        g_test_skip("There are no pseudo-terminals");
        return;
    }
    g_setenv("TERM", "xterm", TRUE);
    g_autofree char *shown = capture_steps(master, open(ptsname(master), O_WRONLY | O_NOCTTY));
    g_assert_cmpstr(shown, ==,
                    "\r[############------------]  50 %  Measuring\033[K"
                    "\r[########################] 100 %  Measuring\033[K"
                    "\r\033[K"
                    "rafter: Timing\r\n");
}

static void test_json_lines(void)
{
    int ends[2];

    g_assert_cmpint(pipe(ends), ==, 0);
    g_assert_false(rafter_progress_display_check_fd(ends[0], NULL));
    g_assert_true(rafter_progress_display_check_fd(ends[1], NULL));
    show_steps(ends[1]);
    g_assert_cmpint(fcntl(ends[1], F_GETFD), ==, FD_CLOEXEC);
    close(ends[1]);

    g_autofree char *lines = read_all(ends[0]);
    g_assert_true(g_str_has_prefix(lines, "{\"phase\":\"probe\",\"message\":\"Measuring\",\"fraction\":0.5}\n"
                                          "{\"phase\":\"probe\",\"message\":\"Measuring\",\"fraction\":1}\n"
                                          "{\"phase\":\"timing\",\"message\":\"Timing\"}\n"));
}

static void test_standard_stream_is_inherited(void)
{
    rafter_progress_display_free(rafter_progress_display_new(STDERR_FILENO));
    g_assert_cmpint(fcntl(STDERR_FILENO, F_GETFD), ==, 0);
}

static void test_reader_goes_away(void)
{
    int ends[2];
    sigset_t blocked;

    signal(SIGPIPE, SIG_DFL);
    g_assert_cmpint(pipe(ends), ==, 0);
    close(ends[0]);
    show_steps(ends[1]);
    close(ends[1]);

    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    g_assert_false(sigismember(&blocked, SIGPIPE));
    g_assert_true(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/progress/plain-lines", test_plain_lines);
    g_test_add_func("/progress/bar", test_bar);
    g_test_add_func("/progress/json-lines", test_json_lines);
    g_test_add_func("/progress/standard-stream-is-inherited", test_standard_stream_is_inherited);
    g_test_add_func("/progress/reader-goes-away", test_reader_goes_away);
    return g_test_run();
}
