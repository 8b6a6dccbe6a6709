/* A file that grows in front of a fixed ending, so that it is whole however the process ends. */
#ifndef CORE_OS_JOURNAL_H
#define CORE_OS_JOURNAL_H

#include <stdint.h>
#include <weft/status.h>

typedef struct os_journal {
    int file;
    uint64_t length; /* without the ending */
} os_journal;

/* Empties the file, unless another process has it as its journal: then it sets *is_taken and opens nothing.
 */
weft_status os_journal_open(const char *path, os_journal *out, bool *is_taken);

/* `text` ends with `ending`. After a failure the file is as it was. `path` is for the message. */
weft_status os_journal_add(os_journal *self, const char *path, const char *text, const char *ending);

void os_journal_close(os_journal *self);

#endif
