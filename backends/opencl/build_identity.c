/* What the build cache needs to know of a driver. */
#include "backends/opencl/build.h"
#include "common/text.h"

#include <stdlib.h>

char *identity_describe(inquiry *about) {
    static const cl_uint properties[] = {CL_PLATFORM_NAME,    CL_PLATFORM_VERSION, CL_DEVICE_VENDOR,
                                         CL_DEVICE_NAME,      CL_DEVICE_VERSION,   CL_DRIVER_VERSION,
                                         CL_DEVICE_EXTENSIONS};
    /* With these, users add to the options of a driver's compiler. */
    static const char *const variables[] = {"AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND",
                                            "OCLGRIND_BUILD_OPTIONS", "POCL_EXTRA_BUILD_FLAGS"};
    text_writer identity;
    if (!text_writer_open(&identity))
        return NULL;
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        char *value = property_text(about, properties[i]);
        fprintf(identity.file, "%s\n", value ? value : "");
        free(value);
    }
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        fprintf(identity.file, "%s\n", value ? value : "");
    }
    return text_writer_close(&identity);
}

/* Asked for a binary, PoCL compiles every kernel once more, for groups of any size. That more than doubles a
 * first use, and would save only the preprocessing that its own cache needs. */
bool platform_keeps_binaries(inquiry *about) {
    const char *setting = getenv("POCL_KERNEL_CACHE");
    return property_mentions(about, CL_PLATFORM_NAME, "Portable Computing Language") &&
           (!setting || *setting == '1');
}
