/* Finds a small call for each of the plugin's kernels, as an H100 would launch them, and prints its tier and
 * its number for draw_call. It fails if there is a kernel that no call reaches. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "draw.h"
#include "stand_in.h"

enum {
    DRAWS = 150000,
    KERNELS_MAX = 512,
    TIERS = 3,
    DEPTH_WORTH = 20 /* times the cost of a shallow call */
};

#define PART_BYTES ((size_t)1 << 30)

typedef struct reached {
    const char *ptx;
    char name[64];
    double cost;
    uint64_t number;
    int tier;
} reached;

static reached kernels[KERNELS_MAX], trial;
static size_t kernel_count;
static bool has_split;

/* The plain kernel that stands by for a split product does nothing. */
static void note_launch(const char *ptx, const char *name) {
    if (has_split && !strstr(name, "split") && !strstr(name, "mma"))
        return;
    has_split |= strcmp(name, "matmul_pack_split") == 0;
    reached *found = kernels;
    while (found < kernels + kernel_count && (found->ptx != ptx || strcmp(found->name, name) != 0))
        found++;
    CHECK(found < kernels + KERNELS_MAX);
    bool is_new = found == kernels + kernel_count;
    kernel_count += is_new;
    if (is_new || trial.cost < found->cost) {
        *found = trial;
        found->ptx = ptx;
        snprintf(found->name, sizeof found->name, "%s", name);
    }
}

static void try_calls(weft_device *device) {
    weft_queue *queue;
    weft_buffer *buffer;
    CHECK_OK(weft_queue_create(device, &queue));
    CHECK_OK(weft_buffer_create(device, 3 * PART_BYTES, &buffer));
    for (trial.number = 0; trial.number < DRAWS; trial.number++) {
        draw call = draw_call(trial.number);
        for (int i = 0; i < call.view_count; i++) {
            call.views[i].buffer = buffer;
            call.views[i].offset += (size_t)i * PART_BYTES / weft_dtype_size(call.views[i].dtype);
        }
        trial.cost = call.cost * (call.is_deep ? 1 : DEPTH_WORTH);
        has_split = false;
        check_context("call %" PRIu64, trial.number);
        CHECK_OK(draw_submit(queue, &call));
    }
    weft_buffer_release(buffer);
    weft_queue_release(queue);
}

static size_t count_missed(const char *ptx) {
    size_t missed = 0;
    for (const char *name = ptx; (name = strstr(name, ".entry "));) {
        name += strlen(".entry ");
        size_t length = strcspn(name, "(");
        bool is_reached = false;
        for (const reached *each = kernels; each < kernels + kernel_count; each++)
            is_reached |= each->ptx == ptx && strncmp(each->name, name, length) == 0 && !each->name[length];
        if (!is_reached)
            fprintf(stderr, "no call reaches %.*s (%.60s)\n", (int)length, name, ptx);
        missed += !is_reached;
    }
    return missed;
}

int main(void) {
    static const char *const tiers[TIERS] = {"sm_90a", "sm_80", "sm_50"};
    static const char *const selectors[TIERS] = {"cuda:0", "cuda:1", "cuda:2"};
    unsetenv("WEFT_CUDA_TIER");
    stand_in.device_count = TIERS;
    stand_in.units = 132;
    stand_in.while_launching = note_launch;
    for (int tier = 0; tier < TIERS; tier++)
        stand_in.gpus[tier] = (stand_in_gpu){9 - tier, 0, stand_in.gpus[0].shared_bytes};
    for (trial.tier = 0; trial.tier < TIERS; trial.tier++) {
        weft_device *device;
        CHECK_OK(weft_device_open(selectors[trial.tier], 0, &device));
        try_calls(device);
        weft_device_release(device);
    }
    size_t modules = 0, missed = 0;
    for (const reached *each = kernels; each < kernels + kernel_count; each++) {
        const reached *first = kernels;
        while (first->ptx != each->ptx)
            first++;
        modules += first == each;
        missed += first == each ? count_missed(each->ptx) : 0;
        printf("%s %" PRIu64 " %s %.3g\n", tiers[each->tier], each->number, each->name, each->cost);
    }
    check_context("%s", "");
    CHECK_EQUAL(missed, 0);
    CHECK_EQUAL(modules, MODULE_COUNT);
    return EXIT_SUCCESS;
}
