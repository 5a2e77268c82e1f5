#include "cli/signal-watch.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

static gpointer watch_signals(gpointer data)
{
    RafterSignalWatch *self = data;
    struct pollfd fds[] = {
        {g_cancellable_get_fd(self->ending), POLLIN},
        {signalfd(-1, &self->watched, SFD_CLOEXEC), POLLIN},
    };
    struct signalfd_siginfo info;

    while (!g_cancellable_is_cancelled(self->ending)) {
        if (poll(fds, G_N_ELEMENTS(fds), -1) <= 0 || !fds[1].revents || read(fds[1].fd, &info, sizeof info) <= 0)
            continue;
        if (g_cancellable_is_cancelled(self->second))
            _exit(128 + (int)info.ssi_signo);
        g_atomic_int_compare_and_exchange(&self->signal_number, 0, (int)info.ssi_signo);
        g_cancellable_cancel(g_cancellable_is_cancelled(self->first) ? self->second : self->first);
    }
    close(fds[1].fd);
    g_cancellable_release_fd(self->ending);
    return NULL;
}

RafterSignalWatch *rafter_signal_watch_new(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    RafterSignalWatch *self = g_new0(RafterSignalWatch, 1);
    sigset_t all;

    self->first = g_cancellable_new();
    self->second = g_cancellable_new();
    self->ending = g_cancellable_new();
    sigemptyset(&self->watched);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&self->watched, numbers[i]);
    }

    /* The new thread must not take the SIGCHLD that a tracer waits for. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &self->original_mask);
    self->thread = g_thread_new("signals", watch_signals, self);
    pthread_sigmask(SIG_SETMASK, &self->original_mask, NULL);
    pthread_sigmask(SIG_BLOCK, &self->watched, NULL);
    return self;
}

void rafter_signal_watch_free(RafterSignalWatch *watch)
{
    g_cancellable_cancel(watch->ending);
    g_thread_join(watch->thread);
    pthread_sigmask(SIG_SETMASK, &watch->original_mask, NULL);
    g_object_unref(watch->first);
    g_object_unref(watch->second);
    g_object_unref(watch->ending);
    g_free(watch);
}

int rafter_signal_watch_get_signal(const RafterSignalWatch *watch)
{
    return g_atomic_int_get(&watch->signal_number);
}
