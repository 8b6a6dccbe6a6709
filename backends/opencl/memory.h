/* What a weft_memory stands for. The plugin's own is a cl_mem, and a wrapped one is the address of its
 * memory_facts, plus one. */
#ifndef BACKENDS_OPENCL_MEMORY_H
#define BACKENDS_OPENCL_MEMORY_H

#include "backends/opencl/driver.h"

#define MEMORY_WRAPPED ((weft_memory)1)

typedef struct memory_facts {
    cl_mem handle;
    cl_mem whole;      /* the parent of a sub-buffer, and else the handle */
    size_t start, end; /* in the whole */
    cl_mem_flags flags;
    uintptr_t address; /* where kernels may find a CL_MEM_USE_HOST_PTR buffer; else 0 */
} memory_facts;

static inline memory_facts memory_describe(weft_memory memory) {
    if (memory & MEMORY_WRAPPED)
        return *(const memory_facts *)(memory - MEMORY_WRAPPED);
    return (memory_facts){.handle = (cl_mem)memory, .whole = (cl_mem)memory, .end = SIZE_MAX};
}

/* One command may not use two handles that share bytes, so it must then use their whole. */
static inline bool memories_collide(weft_memory a, weft_memory b) {
    if (!((a | b) & MEMORY_WRAPPED))
        return false;
    memory_facts first = memory_describe(a), second = memory_describe(b);
    return first.whole == second.whole && first.handle != second.handle && first.start < second.end &&
           second.start < first.end;
}

typedef enum memory_use { MEMORY_WRITTEN, MEMORY_READ } memory_use;

weft_status memory_check_wrapped(weft_memory memory, memory_use use, size_t element_bytes);

/* Refuses wrapped memory that a kernel may not use so. */
static inline weft_status memory_check(weft_memory memory, memory_use use, size_t element_bytes) {
    return memory & MEMORY_WRAPPED ? memory_check_wrapped(memory, use, element_bytes) : WEFT_OK;
}

/* Likewise for a built-in's operands. `b` may be NULL. */
static inline weft_status operands_check(const weft_operand *a, const weft_operand *b,
                                         const weft_operand *out, size_t element_bytes) {
    weft_status status = memory_check(a->memory, MEMORY_READ, element_bytes);
    if (!status && b)
        status = memory_check(b->memory, MEMORY_READ, element_bytes);
    return status ? status : memory_check(out->memory, MEMORY_WRITTEN, element_bytes);
}

#endif
