/* One run of `weft check`: its steps in turn, and what became of each. */
#ifndef CHECK_RUN_H
#define CHECK_RUN_H

#include "catalog.h"
#include "tools/check/supervisor.h"

typedef struct run_options {
    const char *device, *plugin, *only, *except; /* each may be NULL */
    uint64_t timeout;                            /* in seconds; 0 for the size's usual one */
    bool json;
} run_options;

typedef struct run_record {
    run_options options;
    worker_device device; /* empty until it has opened */
    /* The cases, and the worker's start or exit if that failed. */
    step_result results[CATALOG_MAX_CASES + 1];
    bool needs_others[CATALOG_MAX_CASES + 1]; /* it failed after other cases, and not by itself */
    size_t count, outcomes[CHECK_SKIPPED + 1];
    bool was_interrupted;
} run_record;

/* Runs the cases and reports. Returns the exit status, unless a signal has come, of which it then dies. */
int run_cases(const run_options *options, const check_case *cases, size_t count);

#endif
