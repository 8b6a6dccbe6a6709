#include "team.h"

/* Longer than the driver calls between two rounds take, and about what sleeping and waking would. */
enum { SPIN_NANOSECONDS = 100000 };

static atomic_size_t helpers_at_work;

/* Gives up to `wanted` of the cores that neither the caller nor another team's helper has. */
static size_t hire(size_t wanted) {
    size_t spare = os_cores() - 1, busy = helpers_at_work, hired = 0;
    do {
        hired = busy < spare ? spare - busy : 0;
        hired = hired < wanted ? hired : wanted;
    } while (!atomic_compare_exchange_weak(&helpers_at_work, &busy, busy + hired));
    return hired;
}

static void take_shares(team *self) {
    for (size_t left = self->unclaimed; left > 0;) {
        if (!atomic_compare_exchange_weak(&self->unclaimed, &left, left - 1))
            continue;
        self->work(self->context, self->shares - left);
        self->unfinished--;
        left = self->unclaimed;
    }
}

static bool is_called(const team *self) {
    return self->unclaimed > 0 || self->is_ending;
}

static bool is_finished(const team *self) {
    return self->unfinished == 0;
}

static bool spin_until(bool (*condition)(const team *), const team *self) {
    for (int64_t deadline = os_nanoseconds() + SPIN_NANOSECONDS; !condition(self); os_thread_pause())
        if (os_nanoseconds() > deadline)
            return false;
    return true;
}

static void *help(void *argument) {
    team *self = argument;
    while (!self->is_ending) {
        take_shares(self);
        if (spin_until(is_called, self))
            continue;
        os_lock_take(&self->lock);
        while (!is_called(self))
            os_bell_await(&self->posted, &self->lock);
        os_lock_drop(&self->lock);
    }
    return NULL;
}

static void wake(team *self) {
    os_lock_take(&self->lock);
    os_lock_drop(&self->lock);
    os_bell_ring(&self->posted);
}

static void start(team *self) {
    self->has_started = true;
    /* The team lives on the caller's stack. */
    self->was_cancellable = os_thread_allow_cancel(false);
    size_t hired = hire(TEAM_HELPERS_MAX);
    while (self->size < hired && os_thread_start(help, self, &self->helpers[self->size]))
        self->size++;
    helpers_at_work -= hired - self->size;
}

void team_run(team *self, size_t shares, team_work *work, const void *context) {
    self->work = work;
    self->context = context;
    self->shares = shares;
    self->unfinished = shares;
    self->unclaimed = shares;
    if (self->has_started)
        wake(self);
    else if (shares > 1)
        start(self);
    take_shares(self);
    while (!spin_until(is_finished, self))
        os_thread_yield();
}

void team_end(team *self) {
    if (!self->has_started)
        return;
    self->is_ending = true;
    wake(self);
    for (size_t i = 0; i < self->size; i++)
        os_thread_join(self->helpers[i]);
    helpers_at_work -= self->size;
    os_thread_allow_cancel(self->was_cancellable);
}

void team_reset_after_fork(void) {
    helpers_at_work = 0;
}
