/* Starts a program as a tracee, in two steps, so that a sampler can attach in between. */
#pragma once

#include <glib.h>
#include <signal.h>

typedef struct {
    pid_t pid;
    int socket; /* The child waits for a byte on it, and sends back the errno of a failed exec. */
} RafterLaunch;

/* Forks and seizes a child, which waits. It will have this standard input (-1 keeps ours) and signal mask, and if
 * `silent` its output goes nowhere. */
gboolean rafter_launch_prepare(RafterLaunch *launch, char *const *command, int input_fd, gboolean silent,
                               const sigset_t *mask, GError **error);

/* Lets the child exec. */
void rafter_launch_release(const RafterLaunch *launch);

/* Kills a child that has not been released. */
void rafter_launch_abort(RafterLaunch *launch);

/* After the child's end: whether its exec had succeeded. */
gboolean rafter_launch_finish(RafterLaunch *launch, const char *program, GError **error);

/* Whether the program exists and may be executed, with the errors that a launch would give. */
gboolean rafter_launch_check(const char *program, GError **error);
