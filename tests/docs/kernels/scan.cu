// Inclusive sums within each block. The barrier orders the block's loads before its sums.
struct extent {
    unsigned count;
};

template <typename T>
__global__ void scan(const T *in, T *out, extent shape) {
    extern __shared__ __align__(16) unsigned char shared[];
    T *values = reinterpret_cast<T *>(shared), sum = 0;
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    values[threadIdx.x] = i < shape.count ? in[i] : 0;
    __syncthreads();
    for (unsigned j = 0; j <= threadIdx.x; j++)
        sum += values[j];
    if (i < shape.count)
        out[i] = sum;
}
