/* Templates, namespaces, overloads, a struct by value and a __device__ variable. */

/* An inclusive scan by one block, with two elements of shared memory for each thread. */
template <typename T>
__global__ void scan(const T *in, T *out) {
    extern __shared__ __align__(8) unsigned char memory[];
    T *now = reinterpret_cast<T *>(memory), *next = now + blockDim.x;
    now[threadIdx.x] = in[threadIdx.x];
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        __syncthreads();
        next[threadIdx.x] = now[threadIdx.x] + (threadIdx.x >= distance ? now[threadIdx.x - distance] : T(0));
        T *kept = now;
        now = next;
        next = kept;
    }
    out[threadIdx.x] = now[threadIdx.x];
}

namespace algebra {

struct sizes {
    short m;
    size_t n;
    int k;
};

__global__ void multiply(sizes size, const float *__restrict__ a, const float *__restrict__ b, float *c) {
    size_t col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= size.m || col >= size.n)
        return;
    float sum = 0;
    for (int j = 0; j < size.k; j++)
        sum += a[row * size.k + j] * b[j * size.n + col];
    c[row * size.n + col] = sum;
}

namespace detail {

template <typename T, int Factor>
__global__ void __launch_bounds__(64) scale(T *values, T offset) {
    T &value = values[blockIdx.x * blockDim.x + threadIdx.x];
    value = value * Factor + offset;
}

} // namespace detail
} // namespace algebra

__device__ unsigned balance = 100;

template <unsigned Amount>
__global__ void deposit() {
    atomicAdd(&balance, Amount);
}

__global__ void withdraw_all(unsigned *out) {
    *out = atomicExch(&balance, 0);
}
