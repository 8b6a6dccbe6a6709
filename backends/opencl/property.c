#include "backends/opencl/property.h"
#include "backends/opencl/printer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_uint property_uint(cl_device_id id, cl_device_info name) {
    cl_uint value = 0;
    return cl.GetDeviceInfo(id, name, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

cl_ulong property_ulong(cl_device_id id, cl_device_info name) {
    cl_ulong value = 0;
    return cl.GetDeviceInfo(id, name, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

/* The caller frees the result, which may be NULL. */
static char *property_text(cl_device_id id, cl_device_info name) {
    size_t bytes = 0;
    if (cl.GetDeviceInfo(id, name, 0, NULL, &bytes) != CL_SUCCESS)
        return NULL;
    char *text = calloc(bytes + 1, 1);
    if (text)
        cl.GetDeviceInfo(id, name, bytes, text, NULL);
    return text;
}

void property_print(cl_device_id id, cl_device_info name, char out[TEXT_BYTES]) {
    char *text = property_text(id, name);
    snprintf(out, TEXT_BYTES, "%s", text ? text : "");
    free(text);
}

bool property_mentions(cl_device_id id, cl_device_info name, const char *word) {
    char *text = property_text(id, name);
    bool found = text && strstr(text, word);
    free(text);
    return found;
}

char *identity_describe(cl_platform_id platform, cl_device_id id) {
    static const cl_platform_info of_platform[] = {CL_PLATFORM_NAME, CL_PLATFORM_VERSION};
    static const cl_device_info of_device[] = {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION,
                                               CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS};
    /* With these, users add to the options of a driver's compiler. */
    static const char *const variables[] = {"AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND",
                                            "OCLGRIND_BUILD_OPTIONS", "POCL_EXTRA_BUILD_FLAGS"};
    printer identity;
    if (!printer_open(&identity))
        return NULL;
    for (size_t i = 0; i < sizeof of_platform / sizeof *of_platform; i++) {
        char value[4 * TEXT_BYTES] = "";
        cl.GetPlatformInfo(platform, of_platform[i], sizeof value - 1, value, NULL);
        fprintf(identity.stream, "%s\n", value);
    }
    for (size_t i = 0; i < sizeof of_device / sizeof *of_device; i++) {
        char *value = property_text(id, of_device[i]);
        fprintf(identity.stream, "%s\n", value ? value : "");
        free(value);
    }
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        fprintf(identity.stream, "%s\n", value ? value : "");
    }
    return printer_close(&identity);
}

/* Asked for a binary, PoCL compiles every kernel once more, for groups of any size. That more than doubles a
 * first use, and would save only the preprocessing that its own cache needs. */
bool platform_keeps_binaries(cl_platform_id platform) {
    char name[TEXT_BYTES] = "";
    cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    const char *setting = getenv("POCL_KERNEL_CACHE");
    return strcmp(name, "Portable Computing Language") == 0 && (!setting || *setting == '1');
}
