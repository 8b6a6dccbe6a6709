/* The example backend, made asynchronous, with the faults that $WEFT_PLANTED names. With none it is sound. */
#ifndef TESTS_TOOLS_PLANTED_H
#define TESTS_TOOLS_PLANTED_H

#include <weft/backend.h>

typedef enum slot {
    SLOT_UPLOAD,
    SLOT_DOWNLOAD,
    SLOT_COPY,
    SLOT_ADD,
    SLOT_SCAN,
    SLOT_REDUCE,
    SLOT_MATMUL
} slot;

typedef struct work {
    slot slot;
    union {
        weft_transfer_task transfer;
        weft_copy_task copy;
        weft_add_task add;
        weft_scan_task scan;
        weft_reduce_task reduce;
        weft_matmul_task matmul;
    };
} work;

extern const weft_host *planted_host;
extern const weft_backend *planted_example;

/* Whether $WEFT_PLANTED has this among its words. */
bool planted(const char *fault);

/* Prints, crashes, exits or hangs, if that is planted at this place. */
void planted_mishap(const char *place);

/* Room after each allocation, so that a stray write is only a wrong result. */
enum { PLANTED_SLACK_BYTES = 64 };

void work_run(work self);

/* Fills the slots for queues, events and work. */
void queue_install(weft_backend *table);

#endif
