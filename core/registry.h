/* The process's plugins and devices. Both lists only grow, and their members live until exit. */
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include "plugin.h"

/* Takes the lock that the functions below need. The first call finds the plugins. */
void registry_enter(void);
void registry_leave(void);

plugin *registry_plugins(void);

/* Those of the plugins started so far, best first. */
weft_device *registry_devices(void);

/* Does nothing if the plugin has started already, or never loaded. */
void registry_start(plugin *self);

/* Starts the most promising plugin that could still offer a better device than `best`, which may be NULL.
 * False if there is none. */
bool registry_start_rival(const weft_device *best);

void registry_reset_after_fork(void);

#endif
