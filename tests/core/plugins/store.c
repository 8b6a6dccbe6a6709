#include "driver.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;

void driver_abort(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: the core broke a guarantee: %s\n", file, line, condition);
    abort();
}

void *driver_memory(size_t bytes) {
    void *memory = memalign(_Alignof(max_align_t), bytes);
    if (!memory)
        abort();
    return memset(memory, 0, bytes);
}

allocation *store_add(uint32_t device, size_t bytes, bool is_pinned) {
    GUARANTEED(bytes > 0);
    allocation *self = driver_memory(sizeof *self);
    unsigned char *data = driver_memory(bytes);
    /* A NaN in either width, so that nothing can rely on new memory being zero. */
    memset(data, 0xFF, bytes);
    pthread_mutex_lock(&lock);
    *self = (allocation){device, is_pinned, bytes, data, 0, allocations};
    allocations = self;
    pthread_mutex_unlock(&lock);
    return self;
}

void store_remove(allocation *self) {
    GUARANTEED(self->users == 0);
    pthread_mutex_lock(&lock);
    allocation **link = &allocations;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    pthread_mutex_unlock(&lock);
    free(self->data);
    free(self);
}

weft_memory store_handle(const allocation *self) {
    return ~(weft_memory)self;
}

allocation *store_find(uint32_t device, weft_memory handle) {
    pthread_mutex_lock(&lock);
    allocation *found = allocations;
    while (found && store_handle(found) != handle)
        found = found->next;
    pthread_mutex_unlock(&lock);
    GUARANTEED(found && found->device == device);
    return found;
}

allocation *store_find_pinned(const void *address) {
    pthread_mutex_lock(&lock);
    allocation *found = allocations;
    while (found && !(found->is_pinned && (uintptr_t)address - (uintptr_t)found->data < found->bytes))
        found = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}
