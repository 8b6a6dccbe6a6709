/* A machine with no driver, or with one that is too old. The plugin is given a host of the test's own, so
 * that this holds on a machine that has a driver too. */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <weft/backend.h>

#include "check.h"

static char reason[512];

__attribute__((format(printf, 2, 3))) static weft_status keep_reason(weft_status status, const char *format,
                                                                     ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    return status;
}

static weft_status open_nothing(const char *name, void **out) {
    CHECK_TEXT(name, "libcuda.so.1");
    *out = NULL;
    return WEFT_NOT_FOUND;
}

static weft_status open_empty(const char *name, void **out) {
    *out = (void *)name;
    return WEFT_OK;
}

static void (*find_nothing(void *library, const char *name))(void) {
    CHECK(library && name);
    return NULL;
}

static weft_status discover_with(weft_status (*library_open)(const char *, void **)) {
    static weft_host host = {
        .abi = WEFT_BACKEND_ABI, .size = sizeof host, .revision = WEFT_BACKEND_REVISION, .fail = keep_reason};
    host.library_open = library_open;
    host.library_function = find_nothing;
    void *plugin = dlopen(PLUGIN_PATH, RTLD_NOW);
    CHECK_THAT(plugin, "%s", dlerror());
    union {
        void *object;
        const weft_backend *(*function)(const weft_host *);
    } entry = {dlsym(plugin, "weft_backend_entry")};
    CHECK(entry.object);
    return entry.function(&host)->discover(NULL);
}

static void no_driver_says_what_to_install(void) {
    CHECK_EQUAL(discover_with(open_nothing), WEFT_NOT_FOUND);
    CHECK(strstr(reason, "libcuda.so.1") && strstr(reason, "install"));
}

static void an_old_driver_says_what_it_lacks(void) {
    CHECK_EQUAL(discover_with(open_empty), WEFT_UNSUPPORTED);
    CHECK(strstr(reason, "cuInit") && strstr(reason, "525"));
}

static void run(const check_case *each) {
    each->run();
}

int main(void) {
    const check_case cases[] = {CASE(no_driver_says_what_to_install), CASE(an_old_driver_says_what_it_lacks)};
    return check_run(cases, COUNT_OF(cases), run, NULL);
}
