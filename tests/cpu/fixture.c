#include "tests/cpu/fixture.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct fixture fixture;

static void *scratch_blocks[16];
static size_t scratch_count;

static __attribute__((format(printf, 2, 3))) weft_status host_fail(weft_status status, const char *format,
                                                                   ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(fixture.message, sizeof fixture.message, format, values);
    va_end(values);
    return status;
}

static weft_status host_offer(weft_discovery *discovery, const weft_offer *offer) {
    (void)discovery;
    fixture.offer = *offer;
    return WEFT_OK;
}

/* The bytes are NaNs, and true as flags, so that relying on them shows. */
static weft_status host_scratch(const weft_call *call, size_t bytes, weft_memory *out) {
    (void)call;
    fixture.scratch_bytes += bytes;
    if (fixture.refuses_scratch)
        return WEFT_OUT_OF_MEMORY;
    assert_in_range(scratch_count, 0, COUNT(scratch_blocks) - 1);
    assert_int_equal(memory_alloc(NULL, bytes, out), WEFT_OK);
    scratch_blocks[scratch_count++] = memset((void *)*out, 0xff, bytes);
    return WEFT_OK;
}

/* Only conversions ask. */
static size_t host_dtype_size(weft_dtype dtype) {
    return dtype == WEFT_F64 ? 8 : dtype == WEFT_F32 ? 4 : 2;
}

size_t fixture_release(void) {
    while (scratch_count)
        memory_free(NULL, (weft_memory)scratch_blocks[--scratch_count], 0);
    size_t bytes = fixture.scratch_bytes;
    fixture.scratch_bytes = 0;
    return bytes;
}

static void variable_set(const char *name, const char *value) {
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

weft_status fixture_discover(const char *tier_name, const char *threads) {
    static const weft_host core = {
        .abi = WEFT_BACKEND_ABI,
        .size = sizeof core,
        .fail = host_fail,
        .offer = host_offer,
        .scratch = host_scratch,
        .dtype_size = host_dtype_size,
    };
    variable_set("WEFT_CPU_TIER", tier_name);
    variable_set("WEFT_CPU_THREADS", threads);
    fixture = (struct fixture){0};
    return weft_backend_entry(&core)->discover(NULL);
}

bool fixture_pin(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0;
}

uint32_t random_next(void) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(state >> 32);
}

void assert_in_child(bool (*body)(void)) {
    fflush(NULL);
    pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child == 0) {
        alarm(60);
        _exit(body() ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
