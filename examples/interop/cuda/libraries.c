/* NVIDIA's libraries and Weft take turns with the same buffers, on Weft's stream. cuRAND draws samples and
 * weights, cuBLAS multiplies them, cuDNN turns each row into probabilities, and Weft accumulates those.
 * Nothing is copied, and the host first waits when it reads the results. */
#include <cublas_v2.h>
#include <cudnn.h>
#include <curand.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/interop.h>
#include <weft/weft.h>

enum { SAMPLES = 512, FEATURES = 256, CLASSES = 100 };

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

/* To each of the three libraries, 0 is success. */
#define NVIDIA(call) check_nvidia(#call, (int)(call))

static void check_nvidia(const char *call, int status) {
    if (status != 0) {
        fprintf(stderr, "%s gave status %d\n", call, status);
        exit(EXIT_FAILURE);
    }
}

static weft_view create_matrix(weft_device *device, size_t rows, size_t cols) {
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, rows * cols * sizeof(float), &buffer));
    return weft_matrix(buffer, WEFT_F32, rows, cols);
}

static float *address_of(weft_view matrix) {
    return (float *)weft_buffer_native(matrix.buffer);
}

/* Does it all again in double precision, from the same draws. Returns how many results are wrong. */
static size_t count_wrong(weft_queue *queue, weft_view samples, weft_view weights, weft_view results) {
    static float x[SAMPLES][FEATURES], w[FEATURES][CLASSES], got[SAMPLES][CLASSES];
    check(weft_copy(queue, samples, weft_host_matrix(x, WEFT_F32, SAMPLES, FEATURES)));
    check(weft_copy(queue, weights, weft_host_matrix(w, WEFT_F32, FEATURES, CLASSES)));
    check(weft_copy(queue, results, weft_host_matrix(got, WEFT_F32, SAMPLES, CLASSES)));

    size_t wrong = 0;
    double squares = 0;
    for (int row = 0; row < SAMPLES; row++) {
        double through[CLASSES], total = 0;
        for (int col = 0; col < CLASSES; col++) {
            double score = 0;
            for (int i = 0; i < FEATURES; i++)
                score += (double)x[row][i] * w[i][col];
            through[col] = total += exp(score);
            squares += score * score;
        }
        for (int col = 0; col < CLASSES; col++)
            wrong += !(fabs(got[row][col] - through[col] / total) < 1e-5);
    }
    /* With such draws, the scores' variance is 1. */
    return fabs(squares / (SAMPLES * CLASSES) - 1) < 0.1 ? wrong : (size_t)SAMPLES * CLASSES;
}

int main(void) {
    /* cuda:0 is the CUDA runtime's device 0, in the same context. */
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open("cuda:0", 0, &device));
    check(weft_queue_create(device, &queue));
    weft_view samples = create_matrix(device, SAMPLES, FEATURES);
    weft_view weights = create_matrix(device, FEATURES, CLASSES);
    weft_view scores = create_matrix(device, SAMPLES, CLASSES);
    weft_view chances = create_matrix(device, SAMPLES, CLASSES);

    cudaStream_t stream = (cudaStream_t)weft_queue_native(queue);
    curandGenerator_t generator;
    cublasHandle_t cublas;
    cudnnHandle_t cudnn;
    cudnnTensorDescriptor_t rows;
    NVIDIA(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    NVIDIA(curandSetStream(generator, stream));
    NVIDIA(cublasCreate(&cublas));
    NVIDIA(cublasSetStream(cublas, stream));
    NVIDIA(cudnnCreate(&cudnn));
    NVIDIA(cudnnSetStream(cudnn, stream));
    NVIDIA(cudnnCreateTensorDescriptor(&rows));
    NVIDIA(cudnnSetTensor4dDescriptor(rows, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, SAMPLES, CLASSES, 1, 1));

    const float one = 1, zero = 0;
    NVIDIA(curandGenerateNormal(generator, address_of(samples), (size_t)SAMPLES * FEATURES, 0, 1));
    NVIDIA(curandGenerateNormal(generator, address_of(weights), (size_t)FEATURES * CLASSES, 0,
                                1 / sqrtf(FEATURES)));
    /* cuBLAS is column-major, so the operands change places. */
    NVIDIA(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, CLASSES, SAMPLES, FEATURES, &one,
                       address_of(weights), CLASSES, address_of(samples), FEATURES, &zero, address_of(scores),
                       CLASSES));
    NVIDIA(cudnnSoftmaxForward(cudnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_INSTANCE, &one, rows,
                               address_of(scores), &zero, rows, address_of(chances)));
    weft_buffer_release(scores.buffer); /* while cuDNN may still be reading it */
    check(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, chances, chances));

    size_t wrong = count_wrong(queue, samples, weights, chances);
    printf("cuRAND, cuBLAS, cuDNN and Weft made %d cumulative distributions on %s: %zu values wrong.\n",
           SAMPLES, weft_device_describe(device)->name, wrong);

    NVIDIA(cudnnDestroyTensorDescriptor(rows));
    NVIDIA(cudnnDestroy(cudnn));
    NVIDIA(cublasDestroy(cublas));
    NVIDIA(curandDestroyGenerator(generator));
    weft_buffer_release(chances.buffer);
    weft_buffer_release(weights.buffer);
    weft_buffer_release(samples.buffer);
    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
