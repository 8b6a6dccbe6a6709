#include "tests/opencl/stand_in.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static weft_status message_set(weft_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stand_in.message, sizeof stand_in.message, format, arguments);
    va_end(arguments);
    return status;
}

static weft_status offer_keep(weft_discovery *discovery, const weft_offer *offer) {
    (void)discovery;
    static char names[STAND_IN_MOST][64];
    size_t index = stand_in.offer_count++;
    snprintf(names[index], sizeof names[index], "%s", offer->name);
    stand_in.offers[index] = *offer;
    stand_in.offers[index].name = names[index];
    return WEFT_OK;
}

static weft_status scratch_get(const weft_call *call, size_t bytes, weft_memory *out) {
    (void)call;
    if (stand_in.lacks_scratch)
        return message_set(WEFT_OUT_OF_MEMORY, "no %zu bytes of scratch", bytes);
    *out = (weft_memory)&stand_in;
    return WEFT_OK;
}

static weft_status pool_trim(const weft_call *call) {
    (void)call;
    stand_in.trims++;
    return WEFT_OK;
}

static int64_t trace_begin(void) {
    return 0;
}

static void trace_end(int64_t began, const char *name, const char *subject) {
    (void)began;
    snprintf(stand_in.traced, sizeof stand_in.traced, "%s %s", name, subject);
}

static weft_status library_open(const char *name, void **out) {
    *out = &stand_in;
    return stand_in.lacks_loader || strcmp(name, "libOpenCL.so.1") != 0 ? WEFT_NOT_FOUND : WEFT_OK;
}

static void (*library_function(void *library, const char *name))(void) {
    (void)library;
    bool missing = stand_in.missing_function && strcmp(name, stand_in.missing_function) == 0;
    return missing ? NULL : stand_in_function(name);
}

/* The cache holds one entry, and tells keys apart by their device alone. */
static void *cache_load(const weft_backend *self, const weft_source *source, const char *const *identity,
                        size_t *bytes) {
    (void)self;
    (void)source;
    *bytes = strncmp(stand_in.identity, identity[0], strlen(identity[0])) == 0 ? stand_in.entry_bytes : 0;
    char *copy = stand_in.has_cache && *bytes ? calloc(*bytes + 1, 1) : NULL;
    return copy ? memcpy(copy, stand_in.entry, *bytes) : NULL;
}

static void cache_store(const weft_backend *self, const weft_source *source, const char *const *identity,
                        const void *data, size_t bytes) {
    (void)self;
    (void)source;
    snprintf(stand_in.identity, sizeof stand_in.identity, "%s%s", identity[0], identity[1]);
    stand_in.entry_bytes = bytes <= sizeof stand_in.entry ? bytes : 0;
    memcpy(stand_in.entry, data, stand_in.entry_bytes);
}

const weft_backend *stand_in_start(void) {
    static const weft_host core = {
        .abi = WEFT_BACKEND_ABI,
        .revision = WEFT_BACKEND_REVISION,
        .size = sizeof core,
        .fail = message_set,
        .offer = offer_keep,
        .scratch = scratch_get,
        .library_open = library_open,
        .library_function = library_function,
        .dtype_size = weft_dtype_size,
        .dtype_name = weft_dtype_name,
        .cache_load = cache_load,
        .cache_store = cache_store,
        .trim = pool_trim,
        .trace_begin = trace_begin,
        .trace_end = trace_end,
    };
    stand_in = (stand_in_state){0};
    unsetenv("WEFT_OPENCL_KERNELS");
    return weft_backend_entry(&core);
}
