/* A buffer whose native handle has been given out. Other libraries' work on it leaves no record, so it counts
 * as used by every queue of its device, from then until its last release. */
#ifndef CORE_LENT_H
#define CORE_LENT_H

#include "buffer.h"

/* Orders every queue after the work of the buffer's earlier lives, with no wait for the device. It needs
 * their turns for that. */
weft_status lent_begin(weft_buffer *buffer);

/* Does the same for a new queue, for all the buffers lent so far. */
weft_status lent_admit(weft_queue *queue);

/* At the last release. */
void lent_end(weft_buffer *buffer);

#endif
