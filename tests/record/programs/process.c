/* Usage: process ACTION [NUMBER]. Calls converge() in the circumstances that the action names. */
#include "sizes.h"
#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static char *own_path;

static void require(int condition, const char *what)
{
    if (!condition) {
        perror(what);
        abort();
    }
}

static int work(long steps)
{
    printf("%d\n", (int)converge(steps));
    fflush(stdout);
    return 0;
}

static void *work_quietly(void *unused)
{
    converge(STEPS);
    return NULL;
}

static int work_in_threads(long count)
{
    pthread_t threads[THREADS];
    require(count <= THREADS, "count");
    for (int i = 0; i < count; i++)
        require(pthread_create(&threads[i], NULL, work_quietly, NULL) == 0, "pthread_create");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return work(STEPS);
}

static int wait_for(pid_t child)
{
    int status = 0;
    require(child > 0 && waitpid(child, &status, 0) == child, "child");
    return status != 0;
}

/* Three shares of work. The first comes before the fork, and must not be counted again in the child. */
static int work_around_fork(long steps)
{
    work(steps);
    pid_t child = fork();
    if (child == 0)
        _exit(work(steps));
    return wait_for(child) || work(steps);
}

static int replace_self(long steps)
{
    char number[32];
    snprintf(number, sizeof number, "%ld", steps);
    execl(own_path, own_path, "work", number, NULL);
    _exit(EXIT_FAILURE);
}

static int work_around_exec(long steps)
{
    work(steps);
    return replace_self(steps);
}

static int work_around_fork_and_exec(long steps)
{
    pid_t child = fork();
    if (child == 0)
        replace_self(steps);
    return wait_for(child) || work(steps);
}

static void work_on_signal(int number)
{
    converge(STEPS);
}

static int work_in_handler(long signals)
{
    require(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = work_on_signal}, NULL) == 0, "sigaction");
    for (long i = 0; i < signals; i++)
        raise(SIGUSR1);
    return 0;
}

static void do_nothing(int number)
{
}

static int work_under_alarms(long steps)
{
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    require(sigaction(SIGALRM, &action, NULL) == 0, "sigaction");
    struct timeval period = {.tv_usec = 2000};
    require(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL) == 0, "setitimer");
    return work(steps);
}

static int work_and_exit(long status)
{
    work(STEPS);
    return (int)status;
}

static int work_and_die(long number)
{
    work(STEPS);
    return raise((int)number);
}

/* A run that does not get the input does no work. */
static int work_as_input_says(long unused)
{
    char line[32];
    while (fgets(line, sizeof line, stdin) != NULL) {
        fprintf(stderr, "read %s", line);
        work(strtol(line, NULL, 10));
    }
    return 0;
}

static const struct {
    const char *name;
    int (*run)(long number);
} actions[] = {
    {"work", work},
    {"threads", work_in_threads},
    {"fork", work_around_fork},
    {"exec", work_around_exec},
    {"fork-exec", work_around_fork_and_exec},
    {"handler", work_in_handler},
    {"alarms", work_under_alarms},
    {"exit", work_and_exit},
    {"die", work_and_die},
    {"input", work_as_input_says},
};

int main(int argc, char **argv)
{
    own_path = argv[0];
    for (size_t i = 0; argc > 1 && i < sizeof actions / sizeof actions[0]; i++) {
        if (strcmp(argv[1], actions[i].name) == 0)
            return actions[i].run(argc > 2 ? strtol(argv[2], NULL, 10) : 0);
    }
    fputs("process: unknown action\n", stderr);
    return EXIT_FAILURE;
}
