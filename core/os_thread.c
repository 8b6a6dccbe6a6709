#include <sched.h>

#include "common/cores.h"
#include "os.h"

/* Small enough that libc keeps a whole team's stacks for the next one. */
enum { STACK_BYTES = 1 << 20 };

static size_t quota;

static void read_quota(void) {
    quota = cores_by_quota();
}

size_t os_cores(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    size_t allowed = cores_by_affinity();
    return allowed < quota ? allowed : quota;
}

bool os_thread_start(void *(*run)(void *), void *argument, os_thread *out) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = thread_start(&attributes, run, argument, out);
    pthread_attr_destroy(&attributes);
    return started;
}

void os_thread_join(os_thread thread) {
    pthread_join(thread, NULL);
}

bool os_thread_allow_cancel(bool allowed) {
    int before = PTHREAD_CANCEL_DISABLE;
    pthread_setcancelstate(allowed ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE, &before);
    return before == PTHREAD_CANCEL_ENABLE;
}

void os_thread_yield(void) {
    sched_yield();
}
