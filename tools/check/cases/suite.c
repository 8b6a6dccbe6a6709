#include "suite.h"

#include <stdlib.h>

#define REALS (SUITE_TYPE(WEFT_F32) | SUITE_TYPE(WEFT_F64))
#define NUMBERS                                                                                              \
    (SUITE_TYPE(WEFT_I32) | SUITE_TYPE(WEFT_U32) | SUITE_TYPE(WEFT_I64) | SUITE_TYPE(WEFT_U64) | REALS)

suite_state suite = {.size = SUITE_NORMAL, .seed = 1};

weft_status suite_open(const char *selector) {
    weft_status status = weft_device_open(selector, 0, &suite.device);
    if (status != WEFT_OK)
        return status;
    suite.info = weft_device_describe(suite.device);
    suite_use_every_type();
    suite.takes[SUITE_ADD] = suite.takes[SUITE_SCAN] = suite.takes[SUITE_REDUCE] = suite.types;
    suite.takes[SUITE_MATMUL] = suite.takes[SUITE_CONVERT] = (suite.types & REALS) | SUITE_16_BIT;
    return weft_queue_create(suite.device, &suite.queue);
}

bool suite_add_peer(const char *selector) {
    suite_target *peer = &suite.peers[suite.peer_count];
    if (weft_device_open(selector, 0, &peer->device) != WEFT_OK)
        return false;
    if (peer->device == suite.device) {
        weft_device_release(peer->device);
        return false;
    }
    CHECK_OK(weft_queue_create(peer->device, &peer->queue));
    suite.peer_count++;
    return true;
}

void suite_add_usual_peers(void) {
    char sibling[64];
    bool is_first = strcmp(suite.info->selector + strlen(suite.info->backend), ":0") == 0;
    snprintf(sibling, sizeof sibling, "%s:%d", suite.info->backend, is_first ? 1 : 0);
    suite_add_peer(sibling);
    suite_add_peer("cpu");
}

void suite_close(void) {
    for (size_t i = 0; i < suite.peer_count; i++) {
        weft_queue_release(suite.peers[i].queue);
        weft_device_release(suite.peers[i].device);
    }
    weft_queue_release(suite.queue);
    weft_device_release(suite.device);
}

void suite_use(suite_builtin builtin) {
    static const char *const names[] = {[SUITE_ADD] = "add", "scan", "reduce", "matmul", "convert"};
    if (!suite.takes[builtin])
        check_skip("%s has no %s", suite.info->selector, names[builtin]);
    suite.types &= suite.takes[builtin];
}

void suite_use_every_type(void) {
    suite.types = NUMBERS & ~(suite.info->features & WEFT_FEATURE_F64 ? 0 : SUITE_TYPE(WEFT_F64));
}

static size_t type_count(uint32_t among) {
    if (!(suite.types & among))
        check_skip("%s takes none of this case's types", suite.info->selector);
    return (size_t)__builtin_popcount(suite.types & among);
}

static weft_dtype type_at(uint32_t among, size_t index) {
    uint32_t left = suite.types & among;
    for (index %= type_count(among); index > 0; index--)
        left &= left - 1;
    return (weft_dtype)__builtin_ctz(left);
}

size_t suite_real_type_count(void) {
    return type_count(REALS);
}

size_t suite_number_type_count(void) {
    return type_count(NUMBERS);
}

weft_dtype suite_number_type(size_t index) {
    return type_at(NUMBERS, index);
}

weft_dtype suite_real_type(size_t index) {
    return type_at(REALS, index);
}

weft_view suite_upload(const uint32_t *values, size_t count) {
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_create(suite.device, count * sizeof *values, &buffer));
    weft_view view = weft_vector(buffer, WEFT_U32, count);
    CHECK_OK(weft_copy(suite.queue, weft_host_vector(values, WEFT_U32, count), view));
    CHECK_OK(weft_queue_finish(suite.queue));
    return view;
}

void suite_expect(weft_queue *queue, weft_view view, const uint32_t *want) {
    size_t count = layout_count(&view);
    uint32_t *got = check_calloc(count, sizeof *got);
    for (size_t i = 0; i < count; i++)
        got[i] = ~want[i];
    CHECK_OK(weft_copy(queue, view, weft_host_vector(got, WEFT_U32, count)));
    for (size_t i = 0; i < count; i++)
        CHECK_THAT(got[i] == want[i], "element %zu of %zu is %u, not %u", i, count, got[i], want[i]);
    free(got);
}

uint32_t *suite_random_words(size_t count) {
    uint32_t *values = check_calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint32_t)random_bits();
    return values;
}

uint32_t *suite_running_sums(const uint32_t *values, size_t count) {
    uint32_t *sums = check_calloc(count, sizeof *sums), sum = 0;
    for (size_t i = 0; i < count; i++)
        sums[i] = sum += values[i];
    return sums;
}
