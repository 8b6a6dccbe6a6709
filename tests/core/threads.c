#include "threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>

threads_control threads;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int pthread_create(pthread_t *out, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    sigset_t inherited;
    pthread_sigmask(SIG_BLOCK, NULL, &inherited);
    void (*interrupt)(void) = threads.interrupt;
    if (interrupt) {
        threads.interrupt = NULL;
        interrupt();
    }
    threads.requests++;
    threads.open_to_signals += !sigismember(&inherited, SIGINT);
    return threads.are_refused ? EAGAIN : create(out, attributes, run, argument);
}
