/* The process's plugins and devices. Both lists only grow, and their members live until exit. */
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include "plugin.h"

/* Takes the lock that the functions below need, unless it fails. The first call finds the plugins; if memory
 * runs out before it has them all, the next call goes on from there. */
__attribute__((warn_unused_result)) weft_status registry_enter(void);
void registry_leave(void);

plugin *registry_plugins(void);

/* Those of the plugins started so far, best first. */
weft_device *registry_devices(void);

/* Does nothing if the plugin has started already, or never loaded. One that met a shortage is tried once in
 * each stay. */
void registry_start(plugin *self);

/* Starts the most promising plugin that could still offer a better device than `best`, which may be NULL.
 * False if there is none. */
bool registry_start_rival(const weft_device *best);

/* Gives whether the parent had begun to use the library. */
bool registry_reset_after_fork(void);

#endif
