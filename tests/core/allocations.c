#include "allocations.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_size_t count;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-parameter-name) */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
void __sanitizer_malloc_hook(const volatile void *address, size_t bytes);
void __sanitizer_malloc_hook(const volatile void *address, size_t bytes) {
    (void)address;
    (void)bytes;
    count++;
}

bool allocations_refuse(size_t nth) {
    (void)nth;
    return false;
}
#else
static atomic_size_t refused;

bool allocations_refuse(size_t nth) {
    refused = count + nth;
    return true;
}

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t items, size_t bytes);
void *__libc_realloc(void *address, size_t bytes);

void *malloc(size_t bytes) {
    return ++count == refused ? NULL : __libc_malloc(bytes);
}

void *calloc(size_t items, size_t bytes) {
    return ++count == refused ? NULL : __libc_calloc(items, bytes);
}

void *realloc(void *address, size_t bytes) {
    return ++count == refused ? NULL : __libc_realloc(address, bytes);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-parameter-name) */

size_t allocations_count(void) {
    return count;
}
