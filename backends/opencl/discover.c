#include "backends/opencl/discover.h"
#include "backends/opencl/offer.h"
#include "common/slots.h"
#include "common/variable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32 };

typedef struct search {
    weft_discovery *discovery;
    kernel_choice kernels;
    char refusals[3 * TEXT_BYTES]; /* what was passed over, and why */
} search;

static found_device found_devices[MAX_DEVICES];
static uint32_t found_count;

const found_device *found_device_at(uint32_t ordinal) {
    return ordinal < found_count ? &found_devices[ordinal] : NULL;
}

static weft_status kernels_choose(kernel_choice *out) {
    word wanted = variable_read("WEFT_OPENCL_KERNELS");
    if (!wanted.length)
        *out = KERNELS_BY_DEVICE;
    else if (word_is(wanted, "gpu"))
        *out = KERNELS_GPU;
    else if (word_is(wanted, "cpu"))
        *out = KERNELS_CPU;
    else
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "WEFT_OPENCL_KERNELS is \"%.64s\"; set it to gpu or cpu, or unset it", wanted.text);
    return WEFT_OK;
}

static void refusal_add(search *state, const char *subject, const char *reason) {
    size_t used = strlen(state->refusals);
    snprintf(state->refusals + used, sizeof state->refusals - used, "%s%.80s %s", used ? ", " : "", subject,
             reason);
}

static void refusal_add_error(search *state, const char *subject, const char *call, cl_int code) {
    char reason[TEXT_BYTES];
    snprintf(reason, sizeof reason, "failed %s with %s (%d)", call, driver_error_name(code), code);
    refusal_add(state, subject, reason);
}

static weft_status device_offer(search *state, inquiry *about) {
    char name[TEXT_BYTES], version[TEXT_BYTES], platform[TEXT_BYTES], release[TEXT_BYTES],
        driver[2 * TEXT_BYTES];
    property_print(about, CL_DEVICE_NAME, name);
    const char *flaw = device_flaw(about);
    if (flaw && about->code == CL_SUCCESS) {
        refusal_add(state, name, flaw);
        return WEFT_OK;
    }
    property_print(about, CL_DEVICE_VERSION, version);
    property_print(about, CL_PLATFORM_NAME, platform);
    property_print(about, CL_DRIVER_VERSION, release);
    snprintf(driver, sizeof driver, "%s %s", platform, release);
    found_device found = device_describe(about, state->kernels);
    weft_offer offer = offer_describe(about, &found);
    if (about->code == CL_OUT_OF_HOST_MEMORY)
        return driver_status("a query of a device", about->code);
    /* A missing answer could hide a limit that the kernels must keep. */
    if (about->code != CL_SUCCESS) {
        refusal_add_error(state, *name ? name : "a device", "a query", about->code);
        return WEFT_OK;
    }
    offer.ordinal = found_count;
    offer.name = name;
    offer.architecture = version;
    offer.driver = driver;
    found_devices[found_count++] = found;
    return host->offer(state->discovery, &offer);
}

/* A platform that fails is only noted, since a later one may work. That holds for CL_OUT_OF_HOST_MEMORY too,
 * which some drivers give whenever their hardware is missing. */
static weft_status platform_search(search *state, cl_platform_id platform) {
    char name[TEXT_BYTES] = "a platform";
    cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);

    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    cl_int code = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0)) {
        refusal_add(state, name, "has no devices");
        return WEFT_OK;
    }
    if (code != CL_SUCCESS) {
        refusal_add_error(state, name, "clGetDeviceIDs", code);
        return WEFT_OK;
    }
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < size_min(count, MAX_DEVICES) && found_count < MAX_DEVICES && !status; i++)
        status = device_offer(state, &(inquiry){platform, ids[i], CL_SUCCESS});
    return status;
}

#define REMEDY_INSTALL "install your GPU's OpenCL driver, or PoCL for the CPU (on Debian, pocl-opencl-icd)"

weft_status device_discover(weft_discovery *discovery) {
    found_count = 0;
    search state = {.discovery = discovery};
    TRY(host_check_revision());
    TRY(kernels_choose(&state.kernels));
    TRY(driver_start());

    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int code = cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return host->fail(WEFT_NOT_FOUND, "no OpenCL platform is installed; " REMEDY_INSTALL);

    weft_status status = driver_status("clGetPlatformIDs", code);
    for (size_t i = 0; i < size_min(count, MAX_PLATFORMS) && !status; i++)
        status = platform_search(&state, platforms[i]);
    if (!status && found_count == 0)
        return host->fail(WEFT_NOT_FOUND, "no usable OpenCL device (%s); " REMEDY_INSTALL, state.refusals);
    return status;
}
