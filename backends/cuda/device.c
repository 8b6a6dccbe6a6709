#include "backends/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "backends/cuda/program.h"
#include "backends/cuda/slots.h"

enum { OLDEST_MAJOR = 5, DLPACK_CUDA = 2 };

#define FLOAT_DTYPES (WEFT_DTYPE_BIT(WEFT_F32) | WEFT_DTYPE_BIT(WEFT_F64))
#define ARITHMETIC_DTYPES                                                                                    \
    (FLOAT_DTYPES | WEFT_DTYPE_BIT(WEFT_I32) | WEFT_DTYPE_BIT(WEFT_U32) | WEFT_DTYPE_BIT(WEFT_I64) |         \
     WEFT_DTYPE_BIT(WEFT_U64))

static kernel_tier highest_tier = TIER_SM_90A;

static weft_status read_tier_variable(void) {
    static const struct {
        const char *name;
        kernel_tier tier;
    } names[] = {
        {"baseline", TIER_SM_50}, {"sm_50", TIER_SM_50}, {"sm_80", TIER_SM_80}, {"sm_90a", TIER_SM_90A}};
    const char *text = secure_getenv("WEFT_CUDA_TIER");
    char word[16], extra = 0;
    int words = text ? sscanf(text, " %15s %c", word, &extra) : 0;
    if (words < 1)
        return WEFT_OK;
    for (size_t i = 0; words == 1 && i < sizeof names / sizeof *names; i++) {
        if (strcasecmp(word, names[i].name) == 0) {
            highest_tier = names[i].tier;
            return WEFT_OK;
        }
    }
    return host->fail(
        WEFT_INVALID_ARGUMENT,
        "WEFT_CUDA_TIER is \"%.64s\"; set it to sm_50 (or baseline), sm_80 or sm_90a, or unset it", text);
}

static weft_status read_limits(int ordinal, device_limits *out) {
    TRY(DRIVER_QUERY(cuDeviceGet, &out->handle, ordinal));
    const struct {
        int *value;
        unsigned attribute;
    } wanted[] = {
        {&out->major, ATTRIBUTE_MAJOR},
        {&out->minor, ATTRIBUTE_MINOR},
        {&out->units, ATTRIBUTE_UNITS},
        {&out->block_threads, ATTRIBUTE_BLOCK_THREADS},
        {&out->shared_bytes, ATTRIBUTE_SHARED_BYTES},
        {&out->pitch_bytes, ATTRIBUTE_PITCH},
        {&out->cooperative, ATTRIBUTE_COOPERATIVE},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        TRY(DRIVER_QUERY(cuDeviceGetAttribute, wanted[i].value, wanted[i].attribute, out->handle));
    /* Before sm_70 there is nothing to opt in to, and the driver may say 0. */
    if (out->shared_bytes < MODULE_PLAIN_SHARED_BYTES)
        out->shared_bytes = MODULE_PLAIN_SHARED_BYTES;
    return WEFT_OK;
}

static weft_status offer_device(weft_discovery *discovery, int ordinal) {
    device_limits limits = {0};
    char name[256] = "", architecture[32], version[32];
    size_t memory_bytes = 0;
    cu_uuid uuid;
    TRY(read_limits(ordinal, &limits));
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
        .add_dtypes = ARITHMETIC_DTYPES,
        .scan_dtypes = ARITHMETIC_DTYPES,
        .reduce_dtypes = ARITHMETIC_DTYPES,
        .matmul_dtypes = FLOAT_DTYPES | WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16),
        .convert_dtypes = FLOAT_DTYPES | WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16),
        .advice = advice,
        .dlpack_type = DLPACK_CUDA,
    };
    memcpy(offer.uuid, uuid.bytes, sizeof offer.uuid);
    weft_status status = host->offer(discovery, &offer);
    free(advice);
    return status;
}

weft_status device_discover(weft_discovery *discovery) {
    if (host->revision < WEFT_BACKEND_REVISION)
        return host->fail(WEFT_UNSUPPORTED,
                          "this plugin is newer than libweft; install both from one release");
    TRY(read_tier_variable());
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

weft_status device_create(uint32_t ordinal, cu_context context, weft_backend_device **out) {
    weft_backend_device *device = calloc(1, sizeof *device);
    if (!device)
        return no_memory("a device");
    device->context = (device_context){context, context != NULL};
    device->ordinal = (int)ordinal;
    weft_status status = read_limits(device->ordinal, &device->limits);
    if (status == WEFT_OK && !context)
        status = DRIVER_QUERY(cuDevicePrimaryCtxRetain, &device->context.handle, device->limits.handle);
    if (status != WEFT_OK) {
        free(device);
        return status;
    }
    /* sm_90a code runs on nothing newer. */
    int architecture = device->limits.major * 10 + device->limits.minor;
    kernel_tier best = architecture == 90 && driver.has_hopper_functions ? TIER_SM_90A
                       : architecture >= 80                              ? TIER_SM_80
                                                                         : TIER_SM_50;
    device->tier = best < highest_tier ? best : highest_tier;
    module_cache_init(&device->modules);
    *out = device;
    return WEFT_OK;
}

weft_status device_open(uint32_t ordinal, weft_backend_device **out) {
    return device_create(ordinal, NULL, out);
}

void device_close(weft_backend_device *device) {
    module_cache_destroy(device);
    if (!device->context.is_wrapped)
        (void)driver.cuDevicePrimaryCtxRelease_v2(device->limits.handle);
    free(device);
}
