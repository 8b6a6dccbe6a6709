#include "backends/cuda/nvrtc.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/writer.h"

static const struct release {
    const char *file;
    int major, oldest_architecture;
} releases[] = {{"libnvrtc.so.13", 13, 75}, {"libnvrtc.so.12", 12, 50}, {"libnvrtc.so.11.2", 11, 35}};

/* A process id, above the count of its threads that are using NVRTC. A child that inherits any such users
 * also inherits the locks that they hold inside it, which nobody will release. */
static _Atomic(uint64_t) users;

static weft_status enter(nvrtc *self) {
    uint64_t process = (uint64_t)getpid(), seen = users;
    do {
        if ((uint32_t)seen > 0 && seen >> 32 != process)
            return host->fail(WEFT_UNSUPPORTED,
                              "NVRTC cannot run in this process, which was forked while another thread was "
                              "compiling CUDA C; fork between builds, or compile in the parent");
    } while (!atomic_compare_exchange_weak(&users, &seen, process << 32 | ((uint32_t)seen + 1)));
    self->is_entered = true;
    return WEFT_OK;
}

static const char *setting(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static weft_status find_at(const char *root, const char *folder, const char *file, char **path,
                           char **stamp) {
    char *name = NULL;
    TRY(writer_format(&name, "%s/%s/%s", root, folder, file));
    weft_status status = host->file_find(name, WEFT_FILE_DATA, path, stamp);
    free(name);
    return status;
}

static weft_status find_release(const char *file, nvrtc *out) {
    const char *roots[] = {setting("CUDA_HOME"), setting("CUDA_PATH"), "/usr/local/cuda"};
    weft_status status = host->file_find(file, WEFT_FILE_LIBRARY, &out->path, &out->stamp);
    for (size_t i = 0; i < 2 * (sizeof roots / sizeof *roots) && status == WEFT_NOT_FOUND; i++)
        if (roots[i / 2])
            status = find_at(roots[i / 2], i % 2 ? "lib" : "lib64", file, &out->path, &out->stamp);
    return status;
}

static weft_status find_library(int driver_major, int architecture, nvrtc *out) {
    const char *named = setting("WEFT_NVRTC");
    if (named) {
        weft_status status = host->file_find(named, WEFT_FILE_LIBRARY, &out->path, &out->stamp);
        if (status != WEFT_NOT_FOUND)
            return status;
        return host->fail(WEFT_UNSUPPORTED,
                          "CUDA C needs NVRTC, and WEFT_NVRTC is \"%.200s\", which does not exist; install "
                          "NVRTC and set it to the path of libnvrtc.so, or unset it",
                          named);
    }
    const struct release *best = NULL;
    for (const struct release *each = releases; each < releases + sizeof releases / sizeof *each; each++) {
        if ((driver_major && each->major > driver_major) || architecture < each->oldest_architecture)
            continue;
        best = best ? best : each;
        weft_status status = find_release(each->file, out);
        if (status != WEFT_NOT_FOUND)
            return status;
    }
    best = best ? best : &releases[1];
    return host->fail(WEFT_UNSUPPORTED,
                      "CUDA C for sm_%d%s needs NVRTC %d or older, and %s was not found; install it (the "
                      "CUDA toolkit's cuda-nvrtc package), or set WEFT_NVRTC to its path",
                      architecture, driver_major ? " on this driver" : "", best->major, best->file);
}

static weft_status folder_of(const char *path, char **out) {
    return writer_format(out, "%.*s", (int)(strrchr(path, '/') - path), path);
}

/* As NVIDIA's installers and conda, pip's wheels and Debian lay them out. */
static weft_status find_headers(nvrtc *out) {
    static const char *const places[] = {"../include", "../../cuda_runtime/include", "../../include"};
    char *library = realpath(out->path, NULL), *folder = NULL, *header = NULL;
    weft_status status = folder_of(library ? library : out->path, &folder);
    for (size_t i = 0; status == WEFT_OK && !header && i < sizeof places / sizeof *places; i++) {
        status = find_at(folder, places[i], "cuda_runtime.h", &header, &out->headers_stamp);
        if (status == WEFT_OK)
            status = writer_format(&out->headers, "%s/%s", folder, places[i]);
        status = status == WEFT_NOT_FOUND ? WEFT_OK : status;
    }
    free(header);
    free(folder);
    free(library);
    return status;
}

weft_status nvrtc_find(int driver_major, int architecture, nvrtc *out) {
    *out = (nvrtc){0};
    TRY(find_library(driver_major, architecture, out));
    return find_headers(out);
}

void nvrtc_destroy(nvrtc *self) {
    users -= self->is_entered;
    free(self->path);
    free(self->stamp);
    free(self->headers);
    free(self->headers_stamp);
}

/* NVRTC opens this by its bare name, which fails off the loader's path unless it is loaded already. */
static weft_status load_builtins(const nvrtc *self) {
    char *path = NULL;
    void *library = NULL;
    TRY(writer_format(&path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(strrchr(self->path, '/') - self->path),
                      self->path, self->major, self->minor));
    weft_status status = host->library_open(path, &library);
    free(path);
    return status == WEFT_NOT_FOUND ? WEFT_OK : status;
}

weft_status nvrtc_load(nvrtc *self) {
    TRY(enter(self));
    void *library = NULL;
    weft_status opened = host->library_open(self->path, &library);
    if (opened == WEFT_OUT_OF_MEMORY)
        return opened;
    bool whole = opened == WEFT_OK;
#define NVRTC_BIND(symbol, ...)                                                                              \
    whole = whole && (self->symbol = (nvrtc_result(*)(__VA_ARGS__))host->library_function(library, #symbol));
    NVRTC_FUNCTIONS(NVRTC_BIND)
    if (!whole || self->nvrtcVersion(&self->major, &self->minor) != COMPILER_OK)
        return host->fail(WEFT_UNSUPPORTED,
                          "%s does not load as NVRTC 11.2 or newer; install NVRTC again, or set WEFT_NVRTC "
                          "to the path of another",
                          self->path);
    return load_builtins(self);
}

weft_status nvrtc_nearest(const nvrtc *self, int architecture, int *out) {
    int count = 0;
    (void)self->nvrtcGetNumSupportedArchs(&count);
    int *known = calloc((size_t)count + 1, sizeof *known);
    if (!known)
        return no_memory("NVRTC's targets");
    (void)self->nvrtcGetSupportedArchs(known);
    int oldest = known[0];
    *out = 0;
    for (int i = 0; i < count && known[i] <= architecture; i++)
        *out = known[i];
    free(known);
    return *out ? WEFT_OK
                : host->fail(WEFT_UNSUPPORTED,
                             "NVRTC %d.%d compiles for sm_%d and newer, not for sm_%d; install an older "
                             "NVRTC, and set WEFT_NVRTC to its path",
                             self->major, self->minor, oldest, architecture);
}
