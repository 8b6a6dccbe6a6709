/* Only the pool's lock is held across a fork. The others can be held during a driver call, and drivers
 * fork too. What those guard is append-only or belongs to a lost driver, so the child just resets them. */
#include "fork.h"

#include "cache.h"
#include "device.h"
#include "queue.h"
#include "registry.h"
#include "team.h"

static void recover_child(void) {
    pool_unlock();
    registry_reset_after_fork();
    cache_reset_after_fork();
    team_reset_after_fork();
    for (plugin *each = registry_plugins(); each; each = each->next)
        each->orphaned = each->started && !(each->table.flags & WEFT_BACKEND_SURVIVES_FORK);
    for (weft_device *device = registry_devices(); device; device = device->next) {
        device_reset_locks(device);
        for (weft_queue *queue = device->queues; queue; queue = queue->next) {
            os_lock_reset(&queue->turn);
            os_lock_reset(&queue->life);
        }
    }
}

void fork_watch(void) {
    os_on_fork(pool_lock, pool_unlock, recover_child);
}
