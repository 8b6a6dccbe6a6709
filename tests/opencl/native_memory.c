/* Each kind of cl_mem that a user may wrap. */
#include "native.h"

#include <stdalign.h>

/* A part starts at a multiple of this many floats, which is aligned enough for any device. */
#define PART ((size_t)1024)
#define BYTES (PART * sizeof(float))

static weft_view part_wrap(weft_view parent, size_t first, size_t count) {
    cl_int code = CL_SUCCESS;
    cl_mem part =
        clCreateSubBuffer((cl_mem)weft_buffer_native(parent.buffer), 0, CL_BUFFER_CREATE_TYPE_REGION,
                          &(cl_buffer_region){first * sizeof(float), count * sizeof(float)}, &code);
    CHECK_CL(code);
    return vector_wrap(part, count);
}

static weft_view span(weft_view vector, size_t first, size_t count) {
    vector.offset += first;
    vector.shape[0] = count;
    return vector;
}

static weft_status twice(weft_view in, weft_view out) {
    weft_kernel *kernel = kernel_build(rig.device, "twice");
    weft_status status = weft_launch(rig.queue, kernel, (weft_range){1, {in.shape[0]}, {4}},
                                     (weft_arg[]){weft_in(in), weft_out(out)}, 2);
    weft_kernel_release(kernel);
    return status;
}

static void done_count(void *count) {
    ++*(int *)count;
}

static void refusal_check(cl_mem memory, size_t bytes, const char *words) {
    weft_buffer *buffer = NULL;
    int dones = 0;
    cl_uint references = 0;
    CHECK_INVALID(weft_buffer_wrap(rig.device, (uintptr_t)memory, bytes, done_count, &dones, &buffer), words);
    CHECK_CL(clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL));
    CHECK(references == 1 && dones == 0 && !buffer);
    CHECK_CL(clReleaseMemObject(memory));
}

static void foreign_and_short_buffers_and_images_are_refused(void) {
    cl_context other = context_create(1, &rig.id);
    refusal_check(memory_create(other, 0, BYTES, NULL), BYTES, "another context");
    CHECK_CL(clReleaseContext(other));
    refusal_check(memory_create(rig.context, 0, BYTES, NULL), BYTES + 1, "holds 4096 bytes, not 4097");
    cl_int code = CL_SUCCESS;
    cl_mem image = clCreateImage(
        rig.context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16}, NULL,
        &code);
    CHECK_CL(code);
    refusal_check(image, 16, "image");
}

static void a_wrap_holds_one_reference(void) {
    cl_mem memory = memory_create(rig.context, 0, BYTES, NULL);
    weft_buffer *buffer = NULL;
    int dones = 0;
    cl_uint held = 0, after = 0;
    CHECK_OK(weft_buffer_wrap(rig.device, (uintptr_t)memory, BYTES, done_count, &dones, &buffer));
    CHECK_EQUAL(weft_buffer_native(buffer), memory);
    CHECK_CL(clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof held, &held, NULL));
    weft_buffer_release(buffer);
    CHECK_OK(weft_queue_finish(rig.queue));
    CHECK_CL(clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof after, &after, NULL));
    CHECK(held == 2 && after == 1 && dones == 1);
    CHECK_CL(clReleaseMemObject(memory));
}

static void sub_buffers_work_alone_and_with_their_parent(void) {
    weft_view whole = vector_counting(0, 5 * PART), part = part_wrap(whole, PART, 2 * PART);
    weft_view last = part_wrap(whole, 4 * PART, PART);
    vector_expect(rig.queue, span(part, 3, 10), PART + 3, 1);
    CHECK_OK(weft_add(rig.queue, span(part, 0, PART), span(whole, 0, PART), last));
    vector_expect(rig.queue, span(whole, 4 * PART, PART), PART, 2);
    CHECK_OK(weft_copy(rig.queue, span(part, 0, PART), span(whole, 2 * PART, PART)));
    vector_expect(rig.queue, span(part, PART, PART), PART, 1);
    CHECK_OK(twice(span(part, PART, PART), last));
    vector_expect(rig.queue, last, 2 * PART, 2);
    CHECK_OK(twice(span(whole, 0, PART), span(part, PART, PART)));
    vector_expect(rig.queue, span(whole, 2 * PART, PART), 0, 2);
    vector_expect(rig.queue, span(whole, 3 * PART, PART), 3 * PART, 1);
}

static void a_sub_buffer_of_wefts_own_overlaps_it(void) {
    weft_buffer *buffer = NULL;
    CHECK_OK(weft_buffer_create(rig.device, 3 * BYTES, &buffer));
    weft_view whole = weft_vector(buffer, WEFT_F32, 3 * PART), part = part_wrap(whole, PART, 2 * PART);
    CHECK_OK(weft_copy(rig.queue, vector_counting(0, 3 * PART), whole));
    CHECK_OK(weft_copy(rig.queue, span(whole, PART - 1, 2 * PART), part));
    vector_expect(rig.queue, part, PART - 1, 1);
    CHECK_OK(weft_queue_finish(rig.queue));
    weft_buffer_release(buffer);
}

static void kernels_keep_to_a_buffers_access(void) {
    weft_view in = vector_counting(CL_MEM_READ_ONLY, 2 * PART),
              out = vector_counting(CL_MEM_WRITE_ONLY, 2 * PART);
    weft_view plain = vector_counting(0, 2 * PART), square = weft_matrix(in.buffer, WEFT_F32, 4, 4);
    CHECK_OK(weft_add(rig.queue, in, in, out));
    vector_expect(rig.queue, out, 0, 2);
    CHECK_OK(twice(span(in, PART, PART), span(out, PART, PART)));
    CHECK_INVALID(weft_add(rig.queue, plain, plain, in), "read-only");
    CHECK_INVALID(twice(span(plain, 0, PART), part_wrap(in, PART, PART)), "read-only");
    CHECK_INVALID(weft_add(rig.queue, in, out, plain), "CL_MEM_WRITE_ONLY");
    CHECK_INVALID(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, out, out), "CL_MEM_WRITE_ONLY");
    CHECK_INVALID(weft_gemm(rig.queue, 1, square, square, 1, weft_matrix(out.buffer, WEFT_F32, 4, 4),
                            WEFT_PRECISION_DEFAULT),
                  "CL_MEM_WRITE_ONLY");
    CHECK_INVALID(twice(out, plain), "CL_MEM_WRITE_ONLY");
    vector_expect(rig.queue, plain, 0, 1);
    CHECK_OK(weft_copy(rig.queue, out, plain));
    vector_expect(rig.queue, plain, 0, 2);
}

static void the_host_keeps_to_a_buffers_access(void) {
    float values[4] = {5, 6, 7, 8};
    weft_view host = weft_host_vector(values, WEFT_F32, 4),
              hidden = vector_counting(CL_MEM_HOST_NO_ACCESS, 4);
    weft_view readable = vector_counting(CL_MEM_HOST_READ_ONLY, 4),
              writable = vector_counting(CL_MEM_HOST_WRITE_ONLY, 4);
    CHECK_INVALID(weft_copy(rig.queue, host, hidden), "may not write", "CL_MEM_HOST_NO_ACCESS");
    CHECK_INVALID(weft_copy(rig.queue, hidden, host), "may not read", "CL_MEM_HOST_NO_ACCESS");
    CHECK_INVALID(weft_copy(rig.queue, host, readable), "may not write", "CL_MEM_HOST_READ_ONLY");
    CHECK_INVALID(weft_copy(rig.queue, writable, host), "may not read", "CL_MEM_HOST_WRITE_ONLY");
    CHECK_OK(weft_copy(rig.queue, host, writable));
    CHECK_OK(weft_add(rig.queue, writable, hidden, readable));
    vector_expect(rig.queue, readable, 5, 2);
}

static void host_memory_need_be_aligned_only_to_its_elements(void) {
    enum { SIDE = 32 };
    static alignas(64) float memory[3][PART + 16];
    weft_view vectors[3], squares[3];
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < PART; i++)
            memory[k][1 + i] = k == 0 ? (float)i : (float)(i % (SIDE + 1) == 0);
        vectors[k] = vector_wrap(memory_create(rig.context, CL_MEM_USE_HOST_PTR, BYTES, memory[k] + 1), PART);
        squares[k] = weft_matrix(vectors[k].buffer, WEFT_F32, SIDE, SIDE);
    }
    CHECK_OK(weft_matmul(rig.queue, squares[0], squares[1], squares[2]));
    CHECK_OK(weft_add(rig.queue, vectors[0], vectors[2], vectors[2]));
    CHECK_OK(twice(vectors[2], vectors[1]));
    vector_expect(rig.queue, vectors[1], 0, 4);

    weft_view wide = weft_vector(vectors[0].buffer, WEFT_U64, 4);
    CHECK_INVALID(weft_add(rig.queue, wide, wide, wide), "not aligned", "8 bytes");
    weft_kernel *quads = kernel_build(rig.device, "quads");
    CHECK_INVALID(
        weft_launch(rig.queue, quads, (weft_range){1, {4}, {4}}, (weft_arg[]){weft_out(vectors[0])}, 1),
        "not aligned", "16 bytes");
    weft_kernel_release(quads);
}

const check_case memory_cases[] = {
    CASE(foreign_and_short_buffers_and_images_are_refused),
    CASE(a_wrap_holds_one_reference),
    CASE(sub_buffers_work_alone_and_with_their_parent),
    CASE(a_sub_buffer_of_wefts_own_overlaps_it),
    CASE(kernels_keep_to_a_buffers_access),
    CASE(the_host_keeps_to_a_buffers_access),
    CASE(host_memory_need_be_aligned_only_to_its_elements),
    {0},
};
