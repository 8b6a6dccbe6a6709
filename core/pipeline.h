/* Running a built-in on host arrays of any size, in a fixed amount of the device's memory. One chunk is on
 * its way up while an earlier one is computed or on its way down. */
#ifndef CORE_PIPELINE_H
#define CORE_PIPELINE_H

#include "operation.h"

/* The operation is divisible, and each input is either exactly the output or apart from it. */
weft_status pipeline_run(weft_queue *queue, const operation *op);

/* For one whose host views each fit in a chunk. They may overlap. */
weft_status pipeline_run_whole(weft_queue *queue, operation op);

#endif
