/* A peer is a module, NAME.so beside the program, that defines `peer_module`. Each is loaded only when a
 * run needs it, so the program starts where a peer's library is missing, and no library's threads or
 * memory disturb a run that does not use it. Modules call the program's bench_* functions. */
#ifndef PEERS_PEER_H
#define PEERS_PEER_H

#include "tools/bench/runner.h"
#include "tools/peers/sample.h"
#include "tools/peers/scratch.h"

WEFT_BEGIN_DECLS

enum { PEER_VERSION_BYTES = 256 };

typedef struct peer_table {
    /* Takes the same physical device as Weft's, and describes the library in `version`. */
    bench_status (*open)(const weft_device_info *device, char version[PEER_VERSION_BYTES]);
    /* Follows every open, even one that failed. May be NULL. */
    void (*close)(void);
    bench_runner runner;
    /* Sends the loaded work's inputs to the device again. May be NULL. */
    bench_status (*upload)(const bench_work *work, const bench_data *data);
    /* The bytes in use on the whole device, or NaN. May be NULL. */
    double (*memory_in_use)(void);
    /* Computes in f64 the product whose f32 inputs are loaded. May be NULL. */
    bench_status (*reference)(const bench_work *work, double *out);

    /* Only a driver has these. The first writes the sample as code that the driver loads, and may leave other
     * files in `folder`. The second takes that code, followed by a NUL, as the kernel that the runner starts.
     */
    bench_status (*compile)(const sample *source, const scratch_path *folder, const scratch_path *output);
    bench_status (*load_code)(const char *code, size_t bytes);
    /* Only CUDA's driver has this. It replaces a file of PTX by the GPU's own code. */
    bench_status (*assemble)(const scratch_path *file);
} peer_table;

WEFT_API extern const peer_table peer_module;

/* Whether a driver's device is Weft's: by uuid where both know one, else by name. */
bool peer_same_device(const weft_device_info *device, const uint8_t uuid[16], const char *name);

WEFT_END_DECLS

#endif
