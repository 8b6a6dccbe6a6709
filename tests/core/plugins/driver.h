/* What the dense and async plugins share: memory behind opaque handles, and work that is checked against
 * backend.h's guarantees and then done by plain loops. */
#ifndef WEFT_TESTS_DRIVER_H
#define WEFT_TESTS_DRIVER_H

#include <weft/backend.h>

#include <stdatomic.h>

/* Aborts if the core has broken a guarantee. */
#define GUARANTEED(condition) ((condition) ? (void)0 : driver_abort(__FILE__, __LINE__, #condition))
_Noreturn void driver_abort(const char *file, int line, const char *condition);

/* ---- store.c */

/* Zeroed memory for the driver's own use, which no test refuses. */
void *driver_memory(size_t bytes);

typedef struct allocation {
    uint32_t device;
    bool is_pinned;
    size_t bytes;
    unsigned char *data;
    atomic_size_t users; /* work that is submitted and not yet done */
    struct allocation *next;
} allocation;

allocation *store_add(uint32_t device, size_t bytes, bool is_pinned);
void store_remove(allocation *self);

/* A handle faults if it is taken for an address. */
weft_memory store_handle(const allocation *self);
allocation *store_find(uint32_t device, weft_memory handle);

/* NULL for plain host memory. */
allocation *store_find_pinned(const void *address);

/* ---- contract.c */

typedef enum work_kind { WORK_COPY, WORK_CONVERT, WORK_ADD, WORK_SCAN, WORK_REDUCE, WORK_MATMUL } work_kind;

#define WORK_MAX_USES 5

/* A task that outlives its slot, with its operands as views of host addresses. */
typedef struct work {
    work_kind kind;
    weft_view in[2], out;
    weft_op op;
    weft_scan_kind scan_kind;
    double alpha, beta;
    allocation *uses[WORK_MAX_USES], *scratch[2];
    size_t use_count;
} work;

/* Fills in the slots that take a task. */
void contract_install(weft_backend *table);

/* ---- compute.c */

void work_run(const work *self);
size_t work_count(const weft_view *view);

/* An offer of all the built-ins, with no flags, no f64 and no 16-bit products. */
weft_offer work_offer(uint32_t ordinal, const char *name);
void work_offer_f64(weft_offer *offer);

/* ---- Each plugin's own */

extern const weft_host *driver_host;
const weft_offer *driver_offer(const weft_call *call);
weft_status driver_submit(const weft_call *call, const char *slot, const work *task);

#endif
