/* A scan that keeps a queue busy for a while, for the cases about order and lifetime. On a device that has
 * no such scan it is a reversed copy, so that those cases need only the required slots. */
#ifndef WEFT_SUITE_JOB_H
#define WEFT_SUITE_JOB_H

#include "suite.h"

typedef struct job {
    size_t count;
    uint32_t *want;    /* what `out` holds once the job has run */
    weft_view in, out; /* on the suite's device; `out` starts as a copy of `in` */
} job;

job job_create(size_t count);

/* The length of a job that a GPU is still running when the next call is made. */
size_t job_long(void);

/* Writes wrong values to `out` several times and then the right ones, so that reading early shows. */
void job_submit(const job *work, weft_queue *queue);

void job_destroy(job *work);

#endif
