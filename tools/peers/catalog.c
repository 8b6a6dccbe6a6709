#include "tools/peers/catalog.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TRAFFIC = BENCH_COPIES | BENCH_VECTORS, PRODUCTS = 1 << BENCH_MATMUL };

enum {
    CUDA_COPY,
    CUB,
    CUBLAS,
    OPENCL_COPY,
    BOOST_COMPUTE,
    CLBLAST,
    THREADED_COPY,
    OPENBLAS,
    CUDA_DRIVER,
    OPENCL_DRIVER
};
_Static_assert(OPENCL_DRIVER + 1 == PEERS, "PEERS counts them");

static peer peers[PEERS] = {
    [CUDA_COPY] = {.name = "cuda-copy", .kinds = TRAFFIC, .only_copies = true},
    [CUB] = {.name = "cub", .kinds = BENCH_VECTORS},
    [CUBLAS] = {.name = "cublas", .kinds = PRODUCTS},
    [OPENCL_COPY] = {.name = "opencl-copy", .kinds = TRAFFIC, .only_copies = true},
    [BOOST_COMPUTE] = {.name = "boost-compute", .kinds = BENCH_VECTORS},
    [CLBLAST] = {.name = "clblast", .kinds = PRODUCTS},
    [THREADED_COPY] = {.name = "threaded-copy", .kinds = TRAFFIC, .only_copies = true},
    [OPENBLAS] = {.name = "openblas", .kinds = PRODUCTS},
    [CUDA_DRIVER] = {.name = "cuda-driver"},
    [OPENCL_DRIVER] = {.name = "opencl-driver"},
};

peer *peer_named(const char *name) {
    for (size_t i = 0; i < PEERS; i++)
        if (peers[i].kinds && strcasecmp(peers[i].name, name) == 0)
            return &peers[i];
    return NULL;
}

peer *peer_default(const weft_device_info *device, bench_kind kind) {
    bool copies = BENCH_COPIES >> kind & 1;
    if (!device->is_gpu)
        return &peers[kind == BENCH_MATMUL ? OPENBLAS : THREADED_COPY];
    if (strcmp(device->backend, "cuda") == 0)
        return &peers[kind == BENCH_MATMUL ? CUBLAS : copies ? CUDA_COPY : CUB];
    return &peers[kind == BENCH_MATMUL ? CLBLAST : copies ? OPENCL_COPY : BOOST_COMPUTE];
}

peer *peer_driver(const weft_device_info *device) {
    if (strcmp(device->backend, "cuda") == 0)
        return &peers[CUDA_DRIVER];
    return device->features & WEFT_OPENCL_C ? &peers[OPENCL_DRIVER] : NULL;
}

bool peer_covers(const peer *self, bench_kind kind) {
    return self->kinds >> kind & 1;
}

bool peer_same_device(const weft_device_info *device, const uint8_t uuid[16], const char *name) {
    static const uint8_t unknown[sizeof device->uuid];
    if (memcmp(device->uuid, unknown, sizeof unknown) != 0 && memcmp(uuid, unknown, sizeof unknown) != 0)
        return memcmp(device->uuid, uuid, sizeof unknown) == 0;
    return strstr(name, device->name) != NULL; /* drivers pad their names */
}

/* Modules stay loaded: their libraries leave threads and exit handlers behind. */
static bench_status load_and_open(peer *self, const weft_device_info *device) {
    char file[NAME_MAX];
    scratch_path path;
    snprintf(file, sizeof file, "%s.so", self->name);
    if (scratch_beside_program(file, &path) != BENCH_OK)
        return BENCH_ERROR;
    if (access(path.text, F_OK) != 0)
        return bench_fail(BENCH_UNSUPPORTED, "there is no %s; install the peer and configure again",
                          path.text);

    void *module = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
    self->table = module ? dlsym(module, "peer_module") : NULL;
    if (!self->table)
        return bench_fail(BENCH_UNSUPPORTED, "%s", dlerror());
    return self->table->open(device, self->version);
}

bool peer_open(peer *self, const weft_device_info *device) {
    if (!self->tried) {
        self->tried = true;
        self->ready = load_and_open(self, device) == BENCH_OK;
        if (!self->ready)
            snprintf(self->reason, sizeof self->reason, "%s", bench_message());
    }
    return self->ready;
}

void peers_close(void) {
    for (size_t i = 0; i < PEERS; i++)
        if (peers[i].table && peers[i].table->close)
            peers[i].table->close();
}
