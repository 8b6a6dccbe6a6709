/* Watches the threads that the process starts. */
#ifndef WEFT_TESTS_THREADS_H
#define WEFT_TESTS_THREADS_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct threads_control {
    atomic_bool are_refused;
    void (*interrupt)(void); /* called once, at the next request */
    atomic_size_t requests;
    atomic_size_t open_to_signals; /* of those requests, the ones whose thread would take a SIGINT */
} threads_control;

extern threads_control threads;

#endif
