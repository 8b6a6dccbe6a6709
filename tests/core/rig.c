#include "rig.h"

#include <stdlib.h>

#define ASYNC_PLUGIN PLUGIN_FOLDER "/async.so"
#define MAX_KEPT 32

rig_state rig;

static weft_buffer *buffers[MAX_KEPT];
static weft_queue *queues[MAX_KEPT];
static size_t buffer_count, queue_count;

async_control *rig_driver(void) {
    static async_control *control;
    if (!control)
        control = scenario_symbol(ASYNC_PLUGIN, "async");
    return control;
}

void rig_load(void) {
    rig_driver();
    CHECK_OK(weft_backend_load(ASYNC_PLUGIN));
}

void rig_open(void) {
    rig_load();
    CHECK_OK(weft_device_open("async:0", 0, &rig.device));
    CHECK_OK(weft_device_open("async:1", 0, &rig.other));
    rig.queue = rig_queue(rig.device);
}

void rig_close(void) {
    weft_device_release(rig.device);
    weft_device_release(rig.other);
    while (buffer_count)
        weft_buffer_release(buffers[--buffer_count]);
    while (queue_count)
        weft_queue_release(queues[--queue_count]);
    CHECK_EQUAL(rig_driver()->objects, 0);
    CHECK_EQUAL(rig_driver()->bytes, 0);
}

weft_view rig_keep(weft_view view) {
    CHECK(buffer_count < MAX_KEPT);
    buffers[buffer_count++] = view.buffer;
    return view;
}

weft_queue *rig_queue(weft_device *device) {
    CHECK(queue_count < MAX_KEPT);
    CHECK_OK(weft_queue_create(device, &queues[queue_count]));
    return queues[queue_count++];
}

weft_view rig_vector(weft_device *device, size_t count) {
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_create(device, count * sizeof(uint32_t), &buffer));
    return weft_vector(buffer, WEFT_U32, count);
}

static void count_from(uint32_t *values, size_t count, uint32_t first) {
    for (size_t i = 0; i < count; i++)
        values[i] = first + (uint32_t)i;
}

weft_view rig_counting(weft_device *device, size_t count, uint32_t first) {
    uint32_t *values = check_calloc(count, sizeof *values);
    count_from(values, count, first);
    weft_view view = rig_vector(device, count);
    weft_queue *queue;
    CHECK_OK(weft_queue_create(device, &queue));
    CHECK_OK(weft_copy(queue, weft_host_vector(values, WEFT_U32, count), view));
    weft_queue_release(queue);
    free(values);
    return view;
}

weft_view rig_counting_pinned(weft_device *device, size_t count, uint32_t first, uint32_t **host) {
    weft_buffer *buffer;
    void *address;
    CHECK_OK(weft_buffer_create_pinned(device, count * sizeof(uint32_t), &address, &buffer));
    count_from(address, count, first);
    if (host)
        *host = address;
    return weft_vector(buffer, WEFT_U32, count);
}

void rig_expect(weft_queue *queue, weft_view vector, uint32_t first, int32_t step) {
    size_t count = vector.shape[0];
    uint32_t *got = check_calloc(count, sizeof *got);
    CHECK_OK(weft_copy(queue, vector, weft_host_vector(got, WEFT_U32, count)));
    for (uint32_t i = 0, want = first; i < count; i++, want += (uint32_t)step)
        CHECK_THAT(got[i] == want, "element %u is %u, not %u", i, got[i], want);
    free(got);
}

weft_view rig_release_while_read(weft_view doomed) {
    weft_view saved = rig_keep(rig_counting(rig.device, doomed.shape[0], 0));
    rig_driver()->hold();
    CHECK_OK(weft_copy(rig.queue, doomed, saved));
    weft_buffer_release(doomed.buffer);
    return saved;
}

void rig_lose(weft_queue *queue) {
    async_control *driver = rig_driver();
    weft_event *event;
    driver->fail_in = 1;
    driver->fail_status = WEFT_DEVICE_LOST;
    CHECK_FAILS(weft_event_record(queue, &event), WEFT_DEVICE_LOST, "planted fault");
    CHECK(!event);
}
