/* The source of reverse.ptx, with the instances reverse<int> and reverse<unsigned>. That file is frozen: it
 * stands for those that users have stored. */
struct sizes {
    int count, stride;
};

template <class T>
__global__ void reverse(const T *in, T *out, sizes shape) {
    extern __shared__ unsigned char bytes[];
    T *tile = (T *)bytes;
    tile[threadIdx.x] = in[threadIdx.x * shape.stride];
    __syncthreads();
    out[threadIdx.x] = tile[shape.count - 1 - threadIdx.x];
}

namespace rows {
__global__ void fill(double *out, double value, size_t count) {
    if (threadIdx.x < count)
        out[threadIdx.x] = value;
}
} // namespace rows
