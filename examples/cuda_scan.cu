// An inclusive sum of one block's worth of elements, by Hillis and Steele's method: each pass adds the sum
// that ends twice as far back as the last pass's did. Barriers keep a pass's reads apart from the writes.
template <typename T>
__global__ void scan(const T *in, T *out) {
    // Every instance shares this declaration, so it cannot be of type T.
    extern __shared__ __align__(16) unsigned char shared[];
    T *sums = reinterpret_cast<T *>(shared);
    unsigned i = threadIdx.x;

    T sum = in[i];
    for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
        sums[i] = sum;
        __syncthreads();
        if (i >= reach)
            sum += sums[i - reach];
        __syncthreads();
    }
    out[i] = sum;
}
