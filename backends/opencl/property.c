#include "backends/opencl/property.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool property_ask(inquiry *about, cl_uint name, void *out, size_t room, size_t *bytes) {
    cl_int code = name == CL_PLATFORM_NAME || name == CL_PLATFORM_VERSION
                      ? cl.GetPlatformInfo(about->platform, name, room, out, bytes)
                      : cl.GetDeviceInfo(about->id, name, room, out, bytes);
    if (driver_is_short(code) && about->code == CL_SUCCESS)
        about->code = code;
    return code == CL_SUCCESS;
}

void property_read(inquiry *about, cl_device_info name, void *out, size_t bytes) {
    property_ask(about, name, out, bytes, NULL);
}

cl_uint property_uint(inquiry *about, cl_device_info name) {
    cl_uint value = 0;
    property_read(about, name, &value, sizeof value);
    return value;
}

cl_ulong property_ulong(inquiry *about, cl_device_info name) {
    cl_ulong value = 0;
    property_read(about, name, &value, sizeof value);
    return value;
}

char *property_text(inquiry *about, cl_uint name) {
    size_t bytes = 0;
    if (!property_ask(about, name, NULL, 0, &bytes))
        return NULL;
    char *text = calloc(bytes + 1, 1);
    if (text)
        property_read(about, name, text, bytes);
    else
        about->code = CL_OUT_OF_HOST_MEMORY;
    return text;
}

void property_print(inquiry *about, cl_uint name, char out[TEXT_BYTES]) {
    char *text = property_text(about, name);
    snprintf(out, TEXT_BYTES, "%s", text ? text : "");
    free(text);
}

bool property_mentions(inquiry *about, cl_uint name, const char *word) {
    char *text = property_text(about, name);
    bool found = text && strstr(text, word);
    free(text);
    return found;
}
