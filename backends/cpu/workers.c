#include "backends/cpu/workers.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "backends/cpu/float_mode.h"
#include "backends/cpu/machine.h"
#include "kernels/cpu/kernels.h"

enum {
    SPIN_TURNS = 1000, /* some tens of microseconds: about what sleeping and waking would cost */
    IDLE_SECONDS = 2   /* workers then end, so that they never keep a process alive */
};

/* Lives on its caller's stack. */
typedef struct job {
    void (*work)(void *context, size_t seat);
    void *context;
    size_t seats, seats_taken;
    int core;              /* where its caller was */
    atomic_size_t helpers; /* workers that may still touch the job */
    struct job *next;
} job;

/* `lock` guards all of this and the jobs' seats. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t job_posted, job_left;
    _Atomic(job *) open_jobs; /* those with a free seat, oldest first; spinning workers peek at it */
    size_t workers;
    bool usable;
} pool;

/* Also a forked child's fresh start: it has none of the workers or callers, whatever state they left. */
static void pool_reset(void) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.job_posted, &monotonic);
    pthread_cond_init(&pool.job_left, NULL);
    pthread_condattr_destroy(&monotonic);
    pool.open_jobs = NULL;
    pool.workers = 0;
}

static void pool_start(void) {
    pool_reset();
    pool.usable = pthread_atfork(NULL, NULL, pool_reset) == 0;
}

static void job_open(job *opened) {
    job *last = pool.open_jobs;
    while (last && last->next)
        last = last->next;
    if (last)
        last->next = opened;
    else
        pool.open_jobs = opened;
}

static void job_close(job *closed) {
    if (pool.open_jobs == closed)
        pool.open_jobs = closed->next;
    for (job *open = pool.open_jobs; open; open = open->next)
        if (open->next == closed)
            open->next = closed->next;
}

/* Takes the lock. Returns an open job, or NULL when it is time to end. */
static job *worker_await(void) {
    for (int turn = 0; turn < SPIN_TURNS; turn++) {
        if (atomic_load_explicit(&pool.open_jobs, memory_order_relaxed) &&
            pthread_mutex_trylock(&pool.lock) == 0) {
            if (pool.open_jobs)
                return pool.open_jobs;
            pthread_mutex_unlock(&pool.lock);
        }
        thread_pause();
    }
    pthread_mutex_lock(&pool.lock);
    while (!pool.open_jobs) {
        struct timespec deadline;
        clock_gettime(CLOCK_MONOTONIC, &deadline);
        deadline.tv_sec += IDLE_SECONDS;
        if (pthread_cond_timedwait(&pool.job_posted, &pool.lock, &deadline) == ETIMEDOUT)
            break;
    }
    return pool.open_jobs;
}

static void *worker_main(void *unused) {
    pthread_setname_np(pthread_self(), "weft-cpu");
    float_mode_reset();
    for (job *taken = worker_await(); taken; taken = worker_await()) {
        size_t seat = taken->seats_taken++;
        if (taken->seats_taken == taken->seats)
            job_close(taken);
        taken->helpers++;
        pthread_mutex_unlock(&pool.lock);

        /* While other cores have any task, however low its priority, Linux tends to wake a thread on its
         * waker's core, and takes tens of milliseconds to part them. */
        if (sched_getcpu() == taken->core)
            machine_leave_core(taken->seats);
        taken->work(taken->context, seat);

        if (--taken->helpers == 0) {
            pthread_mutex_lock(&pool.lock);
            pthread_cond_broadcast(&pool.job_left);
            pthread_mutex_unlock(&pool.lock);
        }
    }
    pool.workers--;
    pthread_mutex_unlock(&pool.lock);
    return unused;
}

/* As many as the system allows. */
static void workers_start(size_t wanted) {
    for (pthread_t thread; pool.workers < wanted && thread_start(NULL, worker_main, NULL, &thread);
         pool.workers++)
        pthread_detach(thread);
}

static void job_post(job *posted) {
    size_t helpers = posted->seats - 1;
    posted->core = sched_getcpu();
    pthread_mutex_lock(&pool.lock);
    if (pool.workers < helpers)
        workers_start(helpers);
    bool everyone = helpers >= pool.workers;
    job_open(posted);
    pthread_mutex_unlock(&pool.lock);
    if (everyone)
        pthread_cond_broadcast(&pool.job_posted);
    for (size_t i = 0; !everyone && i < helpers; i++)
        pthread_cond_signal(&pool.job_posted);
}

static void job_finish(job *finished) {
    pthread_mutex_lock(&pool.lock);
    job_close(finished);
    pthread_mutex_unlock(&pool.lock);
    for (int turn = 0; turn < SPIN_TURNS && finished->helpers; turn++)
        thread_pause();
    if (!finished->helpers)
        return;

    /* Being cancelled in the wait would free the job under its helpers. */
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&pool.lock);
    while (finished->helpers)
        pthread_cond_wait(&pool.job_left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    pthread_setcancelstate(cancel_state, NULL);
}

void workers_run(size_t threads, void (*work)(void *context, size_t seat), void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    bool shared = threads > 1 && pthread_once(&once, pool_start) == 0 && pool.usable;
    job own = {.work = work, .context = context, .seats = threads, .seats_taken = 1};
    if (shared)
        job_post(&own);
    float_mode mode = float_mode_reset();
    work(context, 0);
    float_mode_restore(mode);
    if (shared)
        job_finish(&own);
}

typedef struct loop {
    void (*work)(const void *context, size_t index, size_t seat);
    const void *context;
    size_t count, grain;
    atomic_size_t next;
} loop;

static void loop_share(void *context, size_t seat) {
    loop *shared = context;
    for (size_t index = 0; index < shared->count;) {
        index = atomic_fetch_add_explicit(&shared->next, shared->grain, memory_order_relaxed);
        for (size_t end = size_min(index + shared->grain, shared->count); index < end; index++)
            shared->work(shared->context, index, seat);
    }
}

void workers_for(size_t threads, size_t count, size_t grain,
                 void (*work)(const void *context, size_t index, size_t seat), const void *context) {
    loop shared = {.work = work, .context = context, .count = count, .grain = grain};
    workers_run(count > grain ? size_min(threads, size_divide_up(count, grain)) : 1, loop_share, &shared);
}
