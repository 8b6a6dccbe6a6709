/* scan and reduce on rows that are longer than a chunk: an operation's run_long_rows. */
#ifndef CORE_CARRY_H
#define CORE_CARRY_H

#include "operation.h"

weft_status carry_scan(weft_queue *queue, const operation *op, size_t extent);
weft_status carry_reduce(weft_queue *queue, const operation *op, size_t extent);

#endif
