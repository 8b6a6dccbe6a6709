/* The stand-in's allocations, and what it says of a pointer. */
#include <stdlib.h>
#include <sys/mman.h>

#include "stand_in.h"

enum { ALLOCATIONS_MAX = 256 };

static stand_in_memory allocations[ALLOCATIONS_MAX];

/* Untouched pages cost nothing, so a test may ask for gigabytes. */
cu_address stand_in_map(stand_in_memory memory) {
    void *start = memory.start ? (void *)memory.start
                               : mmap(NULL, memory.bytes, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    size_t slot = 0;
    while (slot < ALLOCATIONS_MAX && allocations[slot].start)
        slot++;
    if (start == MAP_FAILED || slot == ALLOCATIONS_MAX)
        abort();
    memory.start = (uintptr_t)start;
    allocations[slot] = memory;
    if (memory.bytes > stand_in.largest_allocation)
        stand_in.largest_allocation = memory.bytes;
    stand_in.held_bytes += memory.bytes;
    stand_in.alive++;
    return memory.start;
}

const stand_in_memory *stand_in_find(cu_address address) {
    for (const stand_in_memory *each = allocations; each < allocations + ALLOCATIONS_MAX; each++)
        if (address - each->start < each->bytes)
            return each;
    return NULL;
}

void stand_in_unmap(cu_address start) {
    const stand_in_memory *found = stand_in_find(start);
    if (!found || found->start != start)
        abort();
    if (!found->reserved_start)
        munmap((void *)start, found->bytes);
    stand_in.held_bytes -= found->bytes;
    stand_in.alive--;
    allocations[found - allocations] = (stand_in_memory){0};
}

bool stand_in_describe(cu_address address, unsigned attribute, void *out) {
    const stand_in_memory *found = stand_in_find(address);
    if (!found)
        return false;
    bool is_mapping = found->reserved_start;
    switch (attribute) {
    case POINTER_CONTEXT: *(cu_context *)out = found->context; break;
    case POINTER_MEMORY_TYPE: *(unsigned *)out = found->is_host ? MEMORY_HOST : MEMORY_DEVICE; break;
    case POINTER_IS_MANAGED: *(bool *)out = found->is_managed; break;
    case POINTER_IS_MAPPED: *(bool *)out = true; break;
    case POINTER_ORDINAL: *(int *)out = found->gpu; break;
    case POINTER_RANGE_START: *(cu_address *)out = is_mapping ? found->reserved_start : found->start; break;
    case POINTER_RANGE_BYTES: *(size_t *)out = is_mapping ? found->reserved_bytes : found->bytes; break;
    case POINTER_ACCESS: *(unsigned *)out = is_mapping ? found->access : ACCESS_READ_WRITE; break;
    default: abort();
    }
    return true;
}
