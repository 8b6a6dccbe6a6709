#include "tools/bench/host.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20, FLOATS_PER_LINE = 16, SMALL_SWEEP = 1 << 19 };

_Static_assert(CPU_SETSIZE <= BENCH_MAX_PARTS, "each core needs a part");

uint64_t bench_host_memory_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void *bench_host_alloc(size_t bytes) {
    void *memory = NULL;
    if (posix_memalign(&memory, HUGE_PAGE_BYTES, bytes) != 0)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

size_t bench_host_threads(void) {
    static size_t threads;
    if (threads == 0) {
        cpu_set_t cores;
        threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    }
    return threads;
}

typedef struct worker {
    void (*body)(bench_part part, void *context);
    void *context;
    bench_part part;
    pthread_t thread;
    bool started;
} worker;

static void *worker_run(void *argument) {
    worker *self = argument;
    self->body(self->part, self->context);
    return NULL;
}

static size_t part_begin(size_t count, size_t index, size_t parts) {
    return index == parts ? count : count / FLOATS_PER_LINE * index / parts * FLOATS_PER_LINE;
}

static void run_parts(size_t count, void (*body)(bench_part part, void *context), void *context,
                      bool threaded) {
    worker workers[BENCH_MAX_PARTS];
    size_t parts = bench_host_threads();
    for (size_t i = 0; i < parts; i++) {
        bench_part part = {i, part_begin(count, i, parts), part_begin(count, i + 1, parts)};
        workers[i] = (worker){.body = body, .context = context, .part = part};
        workers[i].started =
            threaded && i > 0 && pthread_create(&workers[i].thread, NULL, worker_run, &workers[i]) == 0;
    }
    for (size_t i = 0; i < parts; i++) {
        if (workers[i].started)
            pthread_join(workers[i].thread, NULL);
        else
            worker_run(&workers[i]);
    }
}

void bench_host_parallel(size_t count, void (*body)(bench_part part, void *context), void *context) {
    run_parts(count, body, context, true);
}

void bench_host_sweep(size_t count, void (*body)(bench_part part, void *context), void *context) {
    run_parts(count, body, context, count > SMALL_SWEEP);
}

typedef struct filling {
    char *to;
    const char *from; /* or NULL, and then: */
    int byte;
} filling;

static void fill_part(bench_part part, void *context) {
    const filling *job = context;
    if (job->from)
        memcpy(job->to + part.begin, job->from + part.begin, part.end - part.begin);
    else
        memset(job->to + part.begin, job->byte, part.end - part.begin);
}

static void fill(filling job, size_t bytes) {
    if (bytes > 0)
        run_parts(bytes, fill_part, &job, bytes > SMALL_SWEEP * sizeof(float));
}

void bench_host_copy(void *to, const void *from, size_t bytes) {
    fill((filling){.to = to, .from = from}, bytes);
}

void bench_host_set(void *to, int byte, size_t bytes) {
    fill((filling){.to = to, .byte = byte}, bytes);
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_host_seconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

void bench_host_settle(void) {
    /* No shorter than a scheduler tick, which is when other threads' time is counted. */
    const struct timespec nap = {.tv_nsec = 10000000};
    for (int naps = 0; naps < 100; naps++) {
        double before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&nap, NULL);
        if (read_clock(CLOCK_PROCESS_CPUTIME_ID) - before < 1e-3)
            return;
    }
}
