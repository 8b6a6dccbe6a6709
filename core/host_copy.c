#include "host_copy.h"

#include <string.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "layout.h"

enum {
    SHARE_BYTES = 128 << 10,
    LINE_BYTES = 64,
    PAGE_BYTES = 4096,
    GROUP_BYTES = 4 * PAGE_BYTES,        /* read side by side, since a core prefetches only within a page */
    STREAMED_BYTES_MIN = 16 * LINE_BYTES /* in a run, for its ragged ends not to matter */
};

typedef struct job {
    weft_copy_task task;
    size_t share; /* in elements */
    bool streams, sheds;
} job;

/* An ordinary store would first read its line, and evict another. `target` starts a line. */
static inline void stream_line(char *target, const char *source, bool sheds) {
#ifdef __x86_64__
    for (size_t i = 0; i < LINE_BYTES; i += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(target + i), _mm_loadu_si128((const __m128i *)(source + i)));
    /* A processor that lacks this instruction takes it for a no-op. */
    if (sheds)
        __asm__ volatile("cldemote %0" : : "m"(*source));
#else
    (void)sheds;
    memcpy(target, source, LINE_BYTES);
#endif
}

static void stream(char *target, const char *source, size_t bytes, bool sheds) {
    size_t at = -(uintptr_t)target % LINE_BYTES;
    memcpy(target, source, at);
    for (; at + GROUP_BYTES <= bytes; at += GROUP_BYTES) {
        for (size_t line = at; line < at + PAGE_BYTES; line += LINE_BYTES) {
            for (size_t i = line; i < at + GROUP_BYTES; i += PAGE_BYTES) {
                __builtin_prefetch((const void *)((uintptr_t)source + i + GROUP_BYTES), 0, 2);
                stream_line(target + i, source + i, sheds);
            }
        }
    }
    for (; at + LINE_BYTES <= bytes; at += LINE_BYTES)
        stream_line(target + at, source + at, sheds);
    memcpy(target + at, source + at, bytes - at);
}

/* Streaming stores are not ordered with later ones until this. */
static void end_streaming(void) {
#ifdef __x86_64__
    _mm_sfence();
#endif
}

static inline void step(char *target, ptrdiff_t target_step, const char *source, ptrdiff_t source_step,
                        ptrdiff_t count, size_t size) {
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy(target + i * target_step, source + i * source_step, size);
}

/* `count` elements along the innermost axis, from the one with that index. */
static void copy_run(const job *self, size_t index, size_t count) {
    const weft_copy_task *task = &self->task;
    ptrdiff_t size = (ptrdiff_t)task->element_bytes, length = (ptrdiff_t)count;
    const char *from = (char *)task->from.memory + weft_operand_at(&task->from, &task->axes, index) * size;
    char *to = (char *)task->to.memory + weft_operand_at(&task->to, &task->axes, index) * size;
    ptrdiff_t from_step = task->from.strides[task->axes.rank - 1] * size;
    ptrdiff_t to_step = task->to.strides[task->axes.rank - 1] * size;
    if (from_step == size && to_step == size) {
        if (self->streams && length * size >= STREAMED_BYTES_MIN)
            stream(to, from, (size_t)(length * size), self->sheds);
        else
            memcpy(to, from, (size_t)(length * size));
        return;
    }
    /* A constant size makes each element one move. */
    switch (size) {
    case 1: step(to, to_step, from, from_step, length, 1); break;
    case 2: step(to, to_step, from, from_step, length, 2); break;
    case 4: step(to, to_step, from, from_step, length, 4); break;
    default: step(to, to_step, from, from_step, length, 8);
    }
}

static void copy_share(const void *context, size_t share) {
    const job *self = context;
    const weft_axes *axes = &self->task.axes;
    size_t at = share * self->share, length = axes->shape[axes->rank - 1];
    size_t end = axes->count - at < self->share ? axes->count : at + self->share;
    for (size_t run = length - at % length; at < end; at += run, run = length)
        copy_run(self, at, run < end - at ? run : end - at);
    if (self->streams)
        end_streaming();
}

void host_copy(const weft_view *from, const weft_view *to) {
    job whole = {.task = layout_describe_copy(from, to), .share = SIZE_MAX};
    copy_share(&whole, 0);
}

void host_copy_shared(team *helpers, const weft_view *from, const weft_view *to, bool sheds) {
    job shared = {.task = layout_describe_copy(from, to), .streams = true, .sheds = sheds};
    shared.share = SHARE_BYTES / shared.task.element_bytes;
    team_run(helpers, (shared.task.axes.count - 1) / shared.share + 1, copy_share, &shared);
}
