/* Finds a compiler's files, and stamps them so that the cache sees a change. */
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os.h"
#include "text.h"

enum { INDEX_BYTES_MAX = 1 << 30 };

typedef struct search {
    const char *name;
    weft_file_kind kind;
    char path[PATH_MAX];
    struct stat facts;
    bool is_cut_short; /* by a shortage, so the file may yet exist */
} search;

static bool is_usable(search *self) {
    return stat(self->path, &self->facts) == 0 && S_ISREG(self->facts.st_mode) &&
           access(self->path, self->kind == WEFT_FILE_PROGRAM ? X_OK : R_OK) == 0;
}

/* A relative folder would make the result depend on the working directory. */
static bool look_in(search *self, const char *folder, size_t length) {
    return folder[0] == '/' &&
           snprintf(self->path, PATH_MAX, "%.*s/%s", (int)length, folder, self->name) < PATH_MAX &&
           is_usable(self);
}

static bool look_along(search *self, const char *folders) {
    for (const char *rest = folders; rest && *rest;) {
        size_t length = strcspn(rest, ":");
        if (look_in(self, rest, length))
            return true;
        rest += length + (rest[length] == ':');
    }
    return false;
}

/* The loader's index holds each library's whole path as a string. */
static bool look_in_loader_index(search *self) {
    os_contents index;
    weft_status status = os_file_read("/etc/ld.so.cache", INDEX_BYTES_MAX, &index);
    self->is_cut_short = status == WEFT_OUT_OF_MEMORY;
    if (status != WEFT_OK)
        return false;
    bool found = false;
    const char *end = index.data + index.bytes;
    for (const char *at = index.data;
         !found && (at = memmem(at, end - at, self->name, strlen(self->name) + 1)); at++) {
        const char *before = memrchr(index.data, '\0', at - index.data);
        found = before && at[-1] == '/' && look_in(self, before + 1, at - before - 2);
    }
    free(index.data);
    return found;
}

static bool look(search *self) {
    if (self->name[0] == '/')
        return snprintf(self->path, PATH_MAX, "%s", self->name) < PATH_MAX && is_usable(self);
    char folder[PATH_MAX];
    if (strchr(self->name, '/') || self->kind == WEFT_FILE_DATA)
        return getcwd(folder, sizeof folder) && look_in(self, folder, strlen(folder));
    if (self->kind == WEFT_FILE_LIBRARY)
        return look_along(self, os_variable("LD_LIBRARY_PATH")) || look_in_loader_index(self);
    const char *folders = os_variable("PATH");
    return look_along(self, folders ? folders : "/usr/bin:/bin");
}

weft_status os_file_find(const char *name, weft_file_kind kind, char **path, char **stamp) {
    *path = *stamp = NULL;
    search found = {.name = name, .kind = kind};
    if (!name[0] || !look(&found))
        return found.is_cut_short ? WEFT_OUT_OF_MEMORY
                                  : FAIL(WEFT_NOT_FOUND, "there is no %s that can be %s", name,
                                         kind == WEFT_FILE_PROGRAM ? "run" : "read");
    /* The time of the last change to the inode also tells apart files that a packager gave one date. */
    TRY(text_format(stamp, "%s %jd %jd.%09ld", found.path, (intmax_t)found.facts.st_size,
                    (intmax_t)found.facts.st_ctim.tv_sec, found.facts.st_ctim.tv_nsec));
    weft_status status = text_format(path, "%s", found.path);
    if (status != WEFT_OK) {
        free(*stamp);
        *stamp = NULL;
    }
    return status;
}

weft_status os_library_stamp(const void *address, char **stamp) {
    Dl_info library;
    char *path = NULL;
    if (!dladdr(address, &library))
        return FAIL(WEFT_NOT_FOUND, "no library holds %p", address);
    TRY(os_file_find(library.dli_fname, WEFT_FILE_DATA, &path, stamp));
    free(path);
    return WEFT_OK;
}
