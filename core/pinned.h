/* Where the process's pinned buffers lie. They are the only host memory that work can write after its call
 * has returned, so any other address can be read without waiting for a queue. */
#ifndef CORE_PINNED_H
#define CORE_PINNED_H

#include "buffer.h"

weft_status pinned_enter(const weft_buffer *buffer);

/* Does nothing for a buffer that was never entered. */
void pinned_leave(const weft_buffer *buffer);

bool pinned_covers(const void *address);

#endif
