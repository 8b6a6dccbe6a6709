#include "scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_BLOCKS 12

typedef struct block {
    placement place;
    suite_target owner;
    weft_view whole;
    size_t bytes;
    void *host; /* unless it is device memory */
    void *before, *after;
} block;

static block blocks[MAX_BLOCKS];
static size_t block_count;

static block *block_of(const weft_view *view) {
    for (size_t i = 0; i < block_count; i++)
        if (view->buffer ? view->buffer == blocks[i].whole.buffer : view->host == blocks[i].host)
            return &blocks[i];
    check_fail(__FILE__, __LINE__, "the view is not part of the scene");
}

uint64_t scene_poison(weft_dtype dtype) {
    return element_size(dtype) == 2 ? 0x7FA5 : UINT64_C(0x7FFDA5A57FFDA5A5) & element_mask(dtype);
}

weft_view scene_add(placement place, weft_view layout) {
    CHECK(block_count < MAX_BLOCKS);
    /* Room after the view shows stray writes; with none, a sanitizer sees stray reads. */
    size_t count = layout_end(&layout) + (random_one_in(4) ? 0 : random_size(300));
    size_t size = element_size(layout.dtype);
    block *added = &blocks[block_count++];
    *added = (block){.place = place,
                     .owner = {suite.device, suite.queue},
                     .whole = layout_vector(layout.dtype, count, 0),
                     .bytes = count * size,
                     .before = check_calloc(count, size),
                     .after = check_calloc(count, size)};
    if (place >= ON_PEER && suite.peer_count)
        added->owner = suite.peers[random_below(suite.peer_count)];

    weft_device *device = added->owner.device;
    if (place == ON_HOST)
        added->whole.host = added->host = check_calloc(count, size);
    else if (place == ON_PINNED || place == ON_PEER_PINNED)
        CHECK_OK(weft_buffer_create_pinned(device, added->bytes, &added->host, &added->whole.buffer));
    else
        CHECK_OK(weft_buffer_create(device, added->bytes, &added->whole.buffer));

    uint64_t poison = scene_poison(layout.dtype);
    for (size_t i = 0; i < count; i++)
        element_store(layout.dtype, added->before, i, poison);
    return scene_share(added->whole, layout);
}

weft_view scene_share(weft_view other, weft_view layout) {
    layout.buffer = other.buffer;
    layout.host = other.host;
    return layout;
}

weft_view scene_as_host(weft_view pinned) {
    return scene_share((weft_view){.host = block_of(&pinned)->host}, pinned);
}

void *scene_before(const weft_view *view) {
    return block_of(view)->before;
}

void *scene_after(const weft_view *view) {
    return block_of(view)->after;
}

static void describe(const char *call, const weft_view *views, size_t count) {
    static const char *const places[] = {"device", "pinned", "host", "peer", "peer's pinned"};
    char text[2000];
    char *at = text, *end = text + sizeof text;
    *at = '\0';
    for (size_t i = 0; i < count; i++) {
        const block *home = block_of(&views[i]);
        at += snprintf(at, end - at, "\n    %s in allocation %td (%s, %s%s)", layout_describe(&views[i]).text,
                       home - blocks, places[home->place], weft_device_describe(home->owner.device)->selector,
                       home->whole.buffer && !views[i].buffer ? ", by its host address" : "");
    }
    check_context("%s of%s", call, text);
}

static weft_view mirror(const block *of, void *memory) {
    return scene_share((weft_view){.host = memory}, of->whole);
}

void scene_upload(const char *call, const weft_view *views, size_t count) {
    describe(call, views, count);
    for (block *each = blocks; each < blocks + block_count; each++) {
        memcpy(each->after, each->before, each->bytes);
        if (each->host)
            memcpy(each->host, each->before, each->bytes);
        else
            CHECK_OK(weft_copy(each->owner.queue, mirror(each, each->before), each->whole));
        if (each->owner.queue != suite.queue)
            CHECK_OK(weft_queue_finish(each->owner.queue));
    }
}

/* Waits no more than the API requires, so that work which is late shows. Overwrites `before`. */
static const void *download(const block *of) {
    if (of->place != ON_HOST && of->place != ON_DEVICE)
        CHECK_OK(weft_queue_finish(suite.queue));
    if (of->host)
        return of->host;
    memset(of->before, 0x5A, of->bytes);
    CHECK_OK(weft_copy(of->owner.queue, of->whole, mirror(of, of->before)));
    return of->before;
}

static bool is_equivalent(comparison how, weft_dtype dtype, uint64_t got, uint64_t want) {
    uint64_t poison = scene_poison(dtype);
    if (how == SAME_BITS || !element_is_real(dtype) || got == poison || want == poison)
        return false;
    double x = element_to_real(dtype, got), y = element_to_real(dtype, want);
    return (isnan(x) && isnan(y)) || (how == SAME_VALUE && x == y);
}

static void compare(const block *of, comparison how) {
    const void *actual = download(of);
    if (memcmp(actual, of->after, of->bytes) == 0)
        return;
    weft_dtype dtype = of->whole.dtype;
    for (size_t i = 0; i < of->whole.shape[0]; i++) {
        uint64_t got = element_load(dtype, actual, i), want = element_load(dtype, of->after, i);
        if (got == want || is_equivalent(how, dtype, got, want))
            continue;
        char values[80] = "";
        if (element_is_real(dtype))
            snprintf(values, sizeof values, " (%.17g, not %.17g)", element_to_real(dtype, got),
                     element_to_real(dtype, want));
        check_fail(__FILE__, __LINE__,
                   "element %zu of allocation %td is %#" PRIx64 ", not %#" PRIx64 "%s; poison ends in a5", i,
                   of - blocks, got, want, values);
    }
}

void scene_verify(comparison how) {
    /* Plain host memory first: it must be complete before anything waits for the queue. */
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].place == ON_HOST)
            compare(&blocks[i], how);
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].place != ON_HOST)
            compare(&blocks[i], how);
    scene_clear();
}

void scene_accept(const weft_view *out) {
    const block *home = block_of(out);
    const void *actual = download(home);
    for (size_t i = 0, count = layout_count(out); i < count; i++) {
        size_t at = layout_at(out, i);
        element_store(out->dtype, home->after, at, element_load(out->dtype, actual, at));
    }
}

void scene_clear(void) {
    for (; block_count; block_count--) {
        block *last = &blocks[block_count - 1];
        weft_buffer_release(last->whole.buffer);
        free(last->whole.host);
        free(last->before);
        free(last->after);
    }
}
