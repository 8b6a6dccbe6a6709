/* Only two locks are held across a fork: the pool's and the barrier. The others can be held during a driver
 * call, and drivers fork too. What those guard is append-only or belongs to a lost driver, so the child just
 * resets them. */
#include "fork.h"

#include "cache.h"
#include "device.h"
#include "registry.h"
#include "team.h"
#include "trace.h"

static os_lock barrier = OS_LOCK_INIT;
static _Thread_local bool is_blocking; /* a plugin may fork as it loads */

void fork_block(void) {
    os_lock_take(&barrier);
    is_blocking = true;
}

void fork_unblock(void) {
    is_blocking = false;
    os_lock_drop(&barrier);
}

static void prepare(void) {
    if (!is_blocking)
        os_lock_take(&barrier);
    pool_lock();
}

static void resume(void) {
    pool_unlock();
    if (!is_blocking)
        os_lock_drop(&barrier);
}

static void recover_child(void) {
    resume();
    if (!registry_reset_after_fork())
        return;
    cache_reset_after_fork();
    team_reset_after_fork();
    trace_reset_after_fork();
    for (plugin *each = registry_plugins(); each; each = each->next)
        each->orphaned = each->started && !(each->table.flags & WEFT_BACKEND_SURVIVES_FORK);
    for (weft_device *device = registry_devices(); device; device = device->next)
        device_reset_locks(device);
}

/* At load time, since by the first call another thread may be forking already. */
__attribute__((constructor)) static void watch(void) {
    os_on_fork(prepare, resume, recover_child);
}
