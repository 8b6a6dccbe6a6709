/* Device memory is host memory, aligned for vectors. */
#include <stdlib.h>
#include <sys/mman.h>

#include "common/slots.h"
#include "kernels/cpu/kernels.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    (void)device;
    bool huge = bytes >= HUGE_PAGE_BYTES;
    void *memory = NULL;
    if (posix_memalign(&memory, huge ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES, bytes) != 0)
        return host->fail(
            WEFT_OUT_OF_MEMORY,
            "cpu: the system refused %zu bytes; release buffers, or raise the process's memory limit", bytes);
#ifdef MADV_HUGEPAGE
    /* Strided walks miss the TLB far less. It is only advice, so a refusal does not matter. */
    if (huge)
        madvise(memory, bytes / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif
    *out = (weft_memory)memory;
    return WEFT_OK;
}

void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device;
    (void)bytes;
    free((void *)memory);
}
