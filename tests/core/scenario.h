/* Plugins are found once in a process's life, so each case runs in a child of its own. The child starts
 * in an empty folder, with no WEFT_ variable set, and with a core that has no shipped plugin beside it. */
#ifndef WEFT_TESTS_SCENARIO_H
#define WEFT_TESTS_SCENARIO_H

#include "check.h"
#include "plugins/minimal.h"

/* Copies a file, and makes the folder that `to` names if there is none. */
void scenario_copy(const char *from, const char *to);

/* Loads a library as the core will, and finds one of its symbols. */
void *scenario_symbol(const char *path, const char *name);

/* Makes plugins/NAME.so, a plugin of that name with one device of that rank, for the test to alter. It
 * puts that folder in WEFT_BACKEND_PATH. `name` must live until exit. */
minimal_control *scenario_plugin(const char *name, uint32_t rank);

/* Opens a device and releases it again. Gives its selector. */
const char *scenario_choice(const char *selector, uint32_t needs);

/* The first backend of that name, or NULL. Starts every driver up to it. */
const weft_backend_info *scenario_backend(const char *name);

typedef struct scenario_subject {
    const char *name;
    const check_case *cases;
} scenario_subject;

/* The program's own. This list and each list of cases end with a member that has no name. */
extern const scenario_subject subjects[];

#endif
