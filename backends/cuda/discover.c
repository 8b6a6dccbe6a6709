/* Offers each GPU that the driver lists, and applies WEFT_CUDA_TIER. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/device.h"
#include "backends/cuda/program.h"
#include "common/dtypes.h"
#include "common/slots.h"
#include "common/variable.h"

enum { OLDEST_MAJOR = 5, DLPACK_CUDA = 2 };

kernel_tier highest_tier = TIER_SM_90A;

static weft_status tier_choose(void) {
    static const struct {
        const char *name;
        kernel_tier tier;
    } names[] = {
        {"baseline", TIER_SM_50}, {"sm_50", TIER_SM_50}, {"sm_80", TIER_SM_80}, {"sm_90a", TIER_SM_90A}};
    word wanted = variable_read("WEFT_CUDA_TIER");
    if (!wanted.length)
        return WEFT_OK;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (word_is(wanted, names[i].name)) {
            highest_tier = names[i].tier;
            return WEFT_OK;
        }
    }
    return host->fail(
        WEFT_INVALID_ARGUMENT,
        "WEFT_CUDA_TIER is \"%.64s\"; set it to sm_50 (or baseline), sm_80 or sm_90a, or unset it",
        wanted.text);
}

static weft_status offer_device(weft_discovery *discovery, int ordinal) {
    device_limits limits = {0};
    char name[256] = "", architecture[32], version[32];
    size_t memory_bytes = 0;
    cu_uuid uuid;
    TRY(device_read_limits(ordinal, &limits));
    TRY(DRIVER_QUERY(cuDeviceGetName, name, sizeof name - 1, limits.handle));
    TRY(DRIVER_QUERY(cuDeviceTotalMem_v2, &memory_bytes, limits.handle));
    TRY(DRIVER_QUERY(cuDeviceGetUuid_v2, &uuid, limits.handle));
    snprintf(architecture, sizeof architecture, "sm_%d%d", limits.major, limits.minor);
    snprintf(version, sizeof version, "CUDA %d.%d", driver.major, driver.minor);
    if (limits.major < OLDEST_MAJOR)
        return host->fail(WEFT_UNSUPPORTED, "%s is %s, and the kernels need sm_50 or newer; try opencl", name,
                          architecture);

    uint32_t languages = 0;
    char *advice = NULL;
    TRY(program_languages(&limits, &languages, &advice));
    weft_offer offer = {
        .size = sizeof offer,
        .ordinal = (uint32_t)ordinal,
        .rank = WEFT_RANK_NATIVE_GPU,
        .flags = WEFT_OFFER_GPU | WEFT_OFFER_STRIDED_ADD | WEFT_OFFER_STRIDED_SCAN |
                 WEFT_OFFER_STRIDED_REDUCE | WEFT_OFFER_STRIDED_MATMUL | WEFT_OFFER_STRIDED_CONVERT |
                 WEFT_OFFER_EXACT_DIVIDE | WEFT_OFFER_ADDRESSES,
        .name = name,
        .architecture = architecture,
        .driver = version,
        .features = WEFT_FEATURE_F64 | languages,
        .compute_units = (uint32_t)limits.units,
        .max_group_size = (uint32_t)limits.block_threads,
        .memory_bytes = memory_bytes,
        .max_buffer_bytes = memory_bytes,
        .local_memory_bytes = (uint64_t)limits.shared_bytes,
        .add_dtypes = DTYPES_ARITHMETIC,
        .scan_dtypes = DTYPES_ARITHMETIC,
        .reduce_dtypes = DTYPES_ARITHMETIC,
        .matmul_dtypes = DTYPES_FLOAT,
        .convert_dtypes = DTYPES_FLOAT,
        .advice = advice,
        .dlpack_type = DLPACK_CUDA,
    };
    memcpy(offer.uuid, uuid.bytes, sizeof offer.uuid);
    weft_status status = host->offer(discovery, &offer);
    free(advice);
    return status;
}

weft_status device_discover(weft_discovery *discovery) {
    TRY(host_check_revision());
    TRY(tier_choose());
    TRY(driver_start());
    int count = 0;
    TRY(DRIVER_QUERY(cuDeviceGetCount, &count));
    /* One GPU that is too old, or broken, does not hide the others. */
    weft_status status = host->fail(WEFT_NOT_FOUND, "the NVIDIA driver lists no GPU; check nvidia-smi");
    for (int ordinal = 0; ordinal < count; ordinal++) {
        weft_status offered = offer_device(discovery, ordinal);
        if (offered == WEFT_OUT_OF_MEMORY)
            return offered;
        status = status == WEFT_OK ? WEFT_OK : offered;
    }
    return status;
}
