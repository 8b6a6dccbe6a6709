/* Describes the machine as one device, and applies WEFT_CPU_TIER and WEFT_CPU_THREADS. */
#include "backends/cpu/device.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cpu/machine.h"
#include "backends/cpu/plugin.h"
#include "kernels/cpu/stream.h"

#define SPACES " \t\n\v\f\r"

device_settings settings;

typedef struct word {
    const char *text;
    int length;
} word;

/* A variable's value without the spaces around it. Its length is 0 if it is unset. */
static word variable_read(const char *name) {
    const char *text = secure_getenv(name);
    if (!text)
        return (word){"", 0};
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length && strchr(SPACES, text[length - 1]))
        length--;
    return (word){text, (int)length};
}

/* `name` is in lower case. strncasecmp would follow the locale, in some of which I is not i. */
static bool word_is(word given, const char *name) {
    for (int i = 0; i < given.length; i++) {
        char letter = given.text[i];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != name[i])
            return false;
    }
    return name[given.length] == '\0';
}

static weft_status tier_choose(const tier **out) {
    word wanted = variable_read("WEFT_CPU_TIER");
    size_t index = 0;
    while (wanted.length && index < TIER_COUNT && !word_is(wanted, tiers[index].name))
        index++;
    if (index == TIER_COUNT)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "WEFT_CPU_TIER is \"%.*s\"; set it to avx512, avx2 or portable, or unset it",
                          wanted.length, wanted.text);
    while (!tiers[index].runs_here())
        index++;
    *out = &tiers[index];
    return WEFT_OK;
}

static weft_status threads_choose(size_t *out) {
    word wanted = variable_read("WEFT_CPU_THREADS");
    if (!wanted.length) {
        *out = size_min(machine_cores(), DEVICE_MAX_THREADS);
        return WEFT_OK;
    }
    bool digits = strspn(wanted.text, "0123456789") == (size_t)wanted.length;
    size_t count = digits ? strtoul(wanted.text, NULL, 10) : 0;
    if (count < 1 || count > DEVICE_MAX_THREADS)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "WEFT_CPU_THREADS is \"%.*s\"; set it to a whole number from 1 to %d, or unset it",
                          wanted.length, wanted.text, DEVICE_MAX_THREADS);
    *out = count;
    return WEFT_OK;
}

weft_status device_discover(weft_discovery *discovery) {
    weft_status status = tier_choose(&settings.tier);
    if (status == WEFT_OK)
        status = threads_choose(&settings.threads);
    if (status != WEFT_OK)
        return status;
    settings.cache_bytes = machine_core_cache_bytes();
    settings.stream_bytes = machine_shared_cache_bytes() / 2;
    stream_stores_abreast = !machine_is_amd();

    char name[128];
    machine_name(name, sizeof name);
    uint64_t memory_bytes = machine_memory_bytes();
    uint64_t floats = WEFT_DTYPE_BIT(WEFT_F32) | WEFT_DTYPE_BIT(WEFT_F64);
    uint64_t numbers = floats | WEFT_DTYPE_BIT(WEFT_I32) | WEFT_DTYPE_BIT(WEFT_U32) |
                       WEFT_DTYPE_BIT(WEFT_I64) | WEFT_DTYPE_BIT(WEFT_U64);
    weft_offer offer = {
        .size = sizeof offer,
        .rank = WEFT_RANK_HOST,
        .flags = WEFT_OFFER_HOST_MEMORY | WEFT_OFFER_STRIDED_ADD | WEFT_OFFER_STRIDED_SCAN |
                 WEFT_OFFER_STRIDED_REDUCE | WEFT_OFFER_STRIDED_MATMUL | WEFT_OFFER_STRIDED_CONVERT,
        .name = name,
        .architecture = settings.tier->name,
        .driver = "pthreads",
        .features = WEFT_FEATURE_F64,
        .compute_units = (uint32_t)settings.threads,
        .max_group_size = 1,
        .memory_bytes = memory_bytes,
        .max_buffer_bytes = memory_bytes < PTRDIFF_MAX ? memory_bytes : PTRDIFF_MAX,
        .add_dtypes = numbers,
        .scan_dtypes = numbers,
        .reduce_dtypes = numbers,
        .matmul_dtypes = floats,
        .convert_dtypes = floats | WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16),
    };
    return host->offer(discovery, &offer);
}
