/* The simplest kernels, for the rules of weft_launch. basic.cu has the same ones. */

__kernel void mix_words(__global const uint *first, __global const uint *second, uint factor,
                        __global uint *result) {
    size_t i = get_global_id(0);
    result[i] = first[i] * factor + second[i];
}

__kernel void reverse_quads(__global const float4 *quads, __global float4 *reversed) {
    reversed[get_global_id(0)] = quads[get_global_id(0)].wzyx;
}

__kernel void bump_both(__global uint *left, __global uint *right) {
    size_t i = get_global_id(0);
    left[i] += 1;
    right[i] *= 3;
}

__kernel void find_nulls(__global const uint *read, __global uint *written, __global uint *answer) {
    *answer = (read == 0) + 2 * (written == 0);
}

/* Adds its own position to each cell, so that one visited twice or never shows. */
__kernel void visit(__global uint *cells) {
    size_t at =
        (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    cells[at] += at + 1;
}

typedef struct {
    uint start, stride, limit;
} progression;

__kernel void count_up(progression steps, __global uint *terms) {
    terms[get_global_id(0)] = (steps.start + get_global_id(0) * steps.stride) % steps.limit;
}

/* Passes the words through local memory, of which it takes four bytes for each. */
__kernel void reverse_words(__global uint *words, uint count, __local uint *scratch) {
    for (uint j = get_local_id(0); j < count; j += get_local_size(0))
        scratch[j] = words[j];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint j = get_local_id(0); j < count; j += get_local_size(0))
        words[j] = scratch[count - 1 - j];
}
