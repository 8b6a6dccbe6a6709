/* A device that takes programs, and records what the core hands it. It uses the cache as a real backend does,
 * but compiles and runs nothing. */
#ifndef WEFT_TESTS_RECORDER_H
#define WEFT_TESTS_RECORDER_H

#include "scenario.h"

typedef struct recorder_state {
    minimal_control *plugin;
    weft_device *device;
    weft_queue *queue;

    /* Set by the test */
    const char *compiler;
    weft_kernel_facts facts; /* of every kernel */
    void (*while_compiling)(void);
    void (*on_launch)(const weft_launch_task *task);

    int compilations, programs_alive, launches;
    char *text, folders[1024], flags[256]; /* of the last source; each item is followed by a '|' */
    char digest[80];
    weft_launch_task task; /* the last, whose arguments are these: */
    weft_argument arguments[WEFT_MAX_ARGS];
} recorder_state;

extern recorder_state recorder;

/* Between these two a test may alter the plugin's offer. The cache is in ./cache. */
void recorder_prepare(void);
void recorder_open(void);

/* Builds or loads a program and releases it. Both give whether it had to be compiled. */
bool recorder_build(const char *text, const char *const *options);
bool recorder_load(const char *path, const char *const *options);

/* Makes the folders too. */
void recorder_write(const char *path, const char *text);

#endif
