/* A product with so many results that k would stay whole, and a k past the 65535 turns after which Mesa's
 * llvmpipe leaves a loop. */
#include "tests/opencl/unit.h"

#include <weft/weft.h>

enum { N = 2049, K = 70001 };

static void a_long_k_is_summed_to_its_end(void **state) {
    (void)state;
    static float a[K], b[N], c[N];
    float total = 0;
    for (size_t i = 0; i < K; i++)
        total += a[i] = (float)(i % 7);
    for (size_t j = 0; j < N; j++)
        b[j] = (float)(j % 5 + 1);

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_buffer *buffer = NULL;
    assert_int_equal(weft_device_open("opencl", 0, &device), WEFT_OK);
    assert_int_equal(weft_queue_create(device, &queue), WEFT_OK);
    assert_int_equal(weft_buffer_create(device, sizeof b, &buffer), WEFT_OK);
    weft_view row = weft_vector(buffer, WEFT_F32, N);
    assert_int_equal(weft_copy(queue, weft_host_vector(b, WEFT_F32, N), row), WEFT_OK);
    assert_int_equal(weft_matmul(queue, weft_host_vector(a, WEFT_F32, K),
                                 weft_broadcast(row, 2, (size_t[]){K, N}), weft_host_vector(c, WEFT_F32, N)),
                     WEFT_OK);
    for (size_t j = 0; j < N; j++) {
        if (c[j] != total * b[j])
            fail_msg("c[%zu] is %.0f, not %.0f", j, c[j], total * b[j]);
    }
    weft_buffer_release(buffer);
    weft_queue_release(queue);
    weft_device_release(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_k_is_summed_to_its_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
