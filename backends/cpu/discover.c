/* Describes the machine as one device, and applies WEFT_CPU_TIER and WEFT_CPU_THREADS. */
#include "backends/cpu/device.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cpu/machine.h"
#include "common/dtypes.h"
#include "common/slots.h"
#include "common/variable.h"
#include "kernels/cpu/stream.h"

device_settings settings;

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
    TRY(tier_choose(&settings.tier));
    TRY(threads_choose(&settings.threads));
    settings.cache_bytes = machine_core_cache_bytes();
    settings.stream_bytes = machine_shared_cache_bytes() / 2;
    stream_stores_abreast = !machine_is_amd();

    char name[128];
    machine_name(name, sizeof name);
    uint64_t memory_bytes = machine_memory_bytes();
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
        .add_dtypes = DTYPES_ARITHMETIC,
        .scan_dtypes = DTYPES_ARITHMETIC,
        .reduce_dtypes = DTYPES_ARITHMETIC,
        .matmul_dtypes = DTYPES_FLOAT & DTYPES_ARITHMETIC,
        .convert_dtypes = DTYPES_FLOAT,
    };
    return host->offer(discovery, &offer);
}
