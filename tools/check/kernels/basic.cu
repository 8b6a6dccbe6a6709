/* The simplest kernels, for the rules of weft_launch. basic.cl has the same ones. */

static __device__ size_t item() {
    return size_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

__global__ void mix_words(const unsigned *first, const unsigned *second, unsigned factor, unsigned *result) {
    result[item()] = first[item()] * factor + second[item()];
}

__global__ void reverse_quads(const float4 *quads, float4 *reversed) {
    float4 quad = quads[item()];
    reversed[item()] = make_float4(quad.w, quad.z, quad.y, quad.x);
}

extern "C" __global__ void bump_both(unsigned *left, unsigned *right) {
    left[item()] += 1;
    right[item()] *= 3;
}

__global__ void find_nulls(const unsigned *read, unsigned *written, unsigned *answer) {
    *answer = (read == nullptr) + 2 * (written == nullptr);
}

/* Adds its own position to each cell, so that one visited twice or never shows. */
__global__ void visit(unsigned *cells) {
    size_t y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
    size_t at = (z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + item();
    cells[at] += at + 1;
}

struct progression {
    unsigned start, stride, limit;
};

__global__ void count_up(progression steps, unsigned *terms) {
    terms[item()] = (steps.start + item() * steps.stride) % steps.limit;
}

/* Passes the words through shared memory, of which it takes four bytes for each. */
__global__ void reverse_words(unsigned *words, unsigned count) {
    extern __shared__ unsigned scratch[];
    for (unsigned j = threadIdx.x; j < count; j += blockDim.x)
        scratch[j] = words[j];
    __syncthreads();
    for (unsigned j = threadIdx.x; j < count; j += blockDim.x)
        words[j] = scratch[count - 1 - j];
}
