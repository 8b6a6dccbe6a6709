#include <stdlib.h>

#include "programs.h"

#define PART_BYTES ((size_t)1 << 30)

gpu gpu_open(const char *selector) {
    gpu self;
    CHECK_OK(weft_device_open(selector, 0, &self.device));
    CHECK_TEXT(weft_device_describe(self.device)->name, "Stand-in GPU");
    CHECK_OK(weft_queue_create(self.device, &self.queue));
    CHECK_OK(weft_buffer_create(self.device, 3 * PART_BYTES, &self.buffer));
    return self;
}

void gpu_close(gpu self) {
    weft_device_release(self.device);
    weft_buffer_release(self.buffer);
    weft_queue_release(self.queue);
}

weft_view gpu_matrix(gpu self, int part, weft_dtype dtype, size_t rows, size_t cols) {
    weft_view view = weft_matrix(self.buffer, dtype, rows, cols);
    view.offset = (size_t)part * PART_BYTES / weft_dtype_size(dtype);
    return view;
}

static const check_case *running;

static void run_and_count(void) {
    running->run();
    CHECK_THAT(stand_in.alive == 0, "%d of the driver's objects were never released", stand_in.alive);
}

static void run_in_child(const check_case *each) {
    running = each;
    scratch_begin();
    setenv("WEFT_CACHE_DIR", scratch_path("cache"), 1);
    check_fork(run_and_count, true);
}

static void clean_up(const check_case *each, check_outcome outcome) {
    (void)each, (void)outcome;
    scratch_end();
}

/* An argument chooses the cases whose names contain it. */
int main(int argc, char **argv) {
    unsetenv("WEFT_CUDA_TIER");
    check_case cases[160];
    size_t count = 0;
    for (size_t i = 0; case_lists[i]; i++)
        for (const check_case *each = case_lists[i]; each->name && count < COUNT_OF(cases); each++)
            if (argc < 2 || strstr(each->name, argv[1]))
                cases[count++] = *each;
    return check_run(cases, count, run_in_child, clean_up);
}
