/* A transfer between the host and the queue's own device. */
#ifndef CORE_EXCHANGE_H
#define CORE_EXCHANGE_H

#include "queue.h"

typedef enum direction { UPLOAD, DOWNLOAD } direction;

weft_status exchange(weft_queue *queue, const weft_view *host, const weft_view *local, direction way);

#endif
