/* What the suite's device has, found out through the public API, since a plugin may leave much out. */
#ifndef CHECK_PROBE_H
#define CHECK_PROBE_H

#include <weft/weft.h>

/* Sets suite.takes to the types that the device offers. */
void probe_builtins(void);

/* Whether the call that has just given this status asked for what the device never offered: a built-in, a
 * type, or more memory than it has. A plugin that refuses what it has offered is at fault. */
bool probe_excuses(weft_status status);

#endif
