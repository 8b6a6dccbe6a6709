/* What the core's threads and the cpu backend's both need. */
#ifndef COMMON_THREAD_H
#define COMMON_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Starts a thread that blocks every signal but its own faults, which cannot be handed to another thread, and
 * which would kill the process past its handlers if blocked. */
static inline bool thread_start(const pthread_attr_t *attributes, void *(*run)(void *), void *argument,
                                pthread_t *out) {
    sigset_t blocked, callers;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    bool started = pthread_create(out, attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return started;
}

/* One turn of a busy wait. */
static inline void thread_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
