#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"
#include "os.h"

/* Hidden files are what editors and archivers leave beside the real ones. */
static int is_library(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && suffix && strcmp(suffix, ".so") == 0;
}

weft_status os_folder_libraries(const char *folder, weft_status (*visit)(const char *path)) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_library, versionsort);
    if (count < 0)
        return os_fail_on_path("read", folder);
    weft_status status = WEFT_OK;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        status = status == WEFT_OK ? visit(path) : status;
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* The loader maps segments without comparing them with the file's size, and then faults on them. */
static bool is_cut_short(int file, uint64_t file_bytes) {
    ElfW(Ehdr) header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr)))
        return false; /* the loader's own message is better for these */
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t at = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, at) != sizeof segment ||
            segment.p_offset + segment.p_filesz > file_bytes)
            return true;
    }
    return false;
}

weft_status os_library_check(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return os_fail_on_path("read", path);
    struct stat facts;
    weft_status status = WEFT_OK;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        status = FAIL(WEFT_INVALID_ARGUMENT, "%s is not a file; name a plugin's .so file", path);
    else if (is_cut_short(file, (uint64_t)facts.st_size))
        status = FAIL(WEFT_INVALID_ARGUMENT, "%s is cut short; copy or build it again", path);
    close(file);
    return status;
}

weft_status os_library_open(const char *name, void **out) {
    errno = 0;
    *out = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (*out)
        return WEFT_OK;
    /* The loader keeps its own errno, so only its calls to malloc set this one. */
    bool is_short = errno == ENOMEM;
    const char *cause = dlerror();
    if (is_short || !cause)
        return FAIL(WEFT_OUT_OF_MEMORY, "no host memory to load %s; free some", name);
    return FAIL(WEFT_NOT_FOUND, "%s", cause);
}

void (*os_library_function(void *library, const char *name))(void) {
    union {
        void *object;
        void (*function)(void);
    } symbol = {dlsym(library, name)};
    return symbol.function;
}
