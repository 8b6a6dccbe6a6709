// c = a b, where a is m x k and b is k x n. Each thread sums one element of c.
struct Sizes {
    int m, n, k;
};

__global__ void matmul(const float *a, const float *b, float *c, Sizes sizes) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= sizes.m || col >= sizes.n)
        return;
    float sum = 0;
    for (int k = 0; k < sizes.k; k++)
        sum += a[row * sizes.k + k] * b[k * sizes.n + col];
    c[row * sizes.n + col] = sum;
}
