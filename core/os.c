#include "os.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#include "error.h"

static char own_folder[PATH_MAX];

/* At load time, because the loader's path may be relative to a working directory that later changes. */
__attribute__((constructor)) static void find_own_folder(void) {
    Dl_info self;
    if (dladdr(own_folder, &self) && realpath(self.dli_fname, own_folder))
        *strrchr(own_folder, '/') = '\0';
    else
        own_folder[0] = '\0';
}

const char *os_own_folder(void) {
    return own_folder;
}

void os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    pthread_atfork(before, in_parent, in_child);
}

int64_t os_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int os_process_id(void) {
    return getpid();
}

bool os_is_privileged(void) {
    return getauxval(AT_SECURE) != 0;
}

const char *os_variable(const char *name) {
    return secure_getenv(name);
}

weft_status os_fail_on_path(const char *verb, const char *path) {
    if (errno == ENOMEM)
        return FAIL(WEFT_OUT_OF_MEMORY, "no host memory to %s %s; free some", verb, path);
    if (errno == EMFILE || errno == ENFILE)
        return FAIL(WEFT_OUT_OF_MEMORY, "cannot %s %s: %s; close some, or raise the limit", verb, path,
                    strerror(errno));
    return FAIL(WEFT_NOT_FOUND, "cannot %s %s: %s; check the path and its permissions", verb, path,
                strerror(errno));
}

weft_status os_path_resolve(const char *path, char **out) {
    *out = realpath(path, NULL);
    return *out ? WEFT_OK : os_fail_on_path("read", path);
}
