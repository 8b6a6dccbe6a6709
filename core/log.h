/* $WEFT_LOG */
#ifndef CORE_LOG_H
#define CORE_LOG_H

#include "error.h"

bool log_is_on(void);

/* Prints the pending error as one line of the log, and clears it. */
void log_pending(void);

#endif
