#include "tools/peers/build_child.h"

#include "tools/bench/host.h"
#include "tools/bench/trial.h"
#include "tools/peers/catalog.h"
#include "tools/peers/kernel_runners.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct child {
    build_job job;
    weft_device *device;
    peer *driver; /* NULL for a build by Weft */
    char *code;
    size_t code_bytes;
} child;

static bench_status use_caches(const scratch_path *parent) {
    static const char *const variables[] = {"WEFT_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR",
                                            "MESA_SHADER_CACHE_DIR"};
    unsetenv("CUDA_CACHE_DISABLE");
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        scratch_path folder = scratch_join(parent, variables[i]);
        if ((mkdir(folder.text, S_IRWXU) != 0 && errno != EEXIST) ||
            setenv(variables[i], folder.text, 1) != 0)
            return bench_fail(BENCH_ERROR, "cannot use %s as a cache: %s", folder.text, strerror(errno));
    }
    return BENCH_OK;
}

static bench_status prepare(child *self) {
    bench_status status = use_caches(&self->job.caches);
    if (status == BENCH_OK)
        status = bench_check(weft_device_open(self->job.selector, 0, &self->device));
    if (status != BENCH_OK || !self->job.code.text[0])
        return status;
    const weft_device_info *device = weft_device_describe(self->device);
    self->driver = peer_driver(device);
    if (!peer_open(self->driver, device))
        return bench_fail(BENCH_ERROR, "%s", self->driver->reason);
    return scratch_read(&self->job.code, &self->code, &self->code_bytes);
}

static bench_status verify(const bench_runner *runner) {
    bench_data data = {0};
    bench_trial trial;
    bench_trial_begin(&trial, runner, &sample_work, &data, bench_data_generate(&data, &sample_work));
    bench_trial_end(&trial, &data);
    bench_data_free(&data);
    return trial.status == BENCH_OK ? BENCH_OK : bench_fail(trial.status, "%s", trial.message);
}

static bench_status build(const child *self, double *seconds) {
    double began = bench_host_seconds();
    bench_status status = self->driver ? self->driver->table->load_code(self->code, self->code_bytes)
                                       : launch_build(self->device, &samples[self->job.sample]);
    *seconds = bench_host_seconds() - began;
    if (status != BENCH_OK)
        return status;
    return verify(self->driver ? &self->driver->table->runner : launch_runner(self->device));
}

/* Reports, and waits. Returns whether the parent asks for more. */
static bool answer(bench_status status, double seconds) {
    build_report report = {.status = status, .seconds = seconds};
    snprintf(report.message, sizeof report.message, "%s", bench_message());
    char go = 0;
    return send(STDIN_FILENO, &report, sizeof report, MSG_NOSIGNAL) == sizeof report &&
           recv(STDIN_FILENO, &go, 1, 0) == 1;
}

int build_child_main(void) {
    child self = {0};
    if (recv(STDIN_FILENO, &self.job, sizeof self.job, MSG_WAITALL) != sizeof self.job) {
        warnx(BUILD_CHILD_OPTION " is for the program's own use; try --set kernels");
        return EXIT_FAILURE;
    }
    if (answer(prepare(&self), 0)) {
        double seconds = 0;
        bench_status status = build(&self, &seconds);
        answer(status, seconds);
    }
    free(self.code);
    launch_release();
    peers_close();
    weft_device_release(self.device);
    return EXIT_SUCCESS;
}
