/* Sixteen threads on one GPU, which race to load each module and kernel. This is what runs under TSan. */
#include <pthread.h>

#include "programs.h"

enum { THREADS = 16, ROUNDS = 6, SIDE = 64, COUNT = SIDE * SIDE };

typedef struct seat {
    pthread_t thread;
    uint32_t number;
    bool shares_a_queue;
    weft_queue *queue;
    weft_buffer *buffer;
} seat;

typedef struct tally {
    unsigned launches, loads, own_loads;
} tally;

static gpu shared;
static weft_program *opencl_c, *cuda_c;
static weft_kernel *plain;
static pthread_barrier_t together;

/* The driver runs no kernel, but it does copy. */
static void send_and_fetch(const seat *self, uint32_t round) {
    uint32_t sent[COUNT], back[COUNT] = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        sent[i] = self->number << 24 | round << 16 | i;
    weft_view words = weft_vector(self->buffer, WEFT_U32, COUNT);
    CHECK_OK(weft_copy(self->queue, weft_host_vector(sent, WEFT_U32, COUNT), words));
    CHECK_OK(weft_copy(self->queue, words, weft_host_vector(back, WEFT_U32, COUNT)));
    CHECK(memcmp(back, sent, sizeof sent) == 0);
}

static void use_built_ins(const seat *self, weft_dtype dtype) {
    float total = 0;
    weft_view in = gpu_matrix(shared, 1, dtype, SIDE, SIDE),
              out = weft_matrix(self->buffer, dtype, SIDE, SIDE);
    CHECK_OK(weft_add(self->queue, in, in, out));
    CHECK_OK(weft_matmul(self->queue, in, in, out));
    CHECK_OK(weft_scan(self->queue, WEFT_SUM, WEFT_INCLUSIVE, in, out));
    CHECK_OK(weft_reduce(self->queue, WEFT_SUM, weft_vector(self->buffer, WEFT_F32, COUNT),
                         weft_host_scalar(&total, WEFT_F32)));
}

/* The first launch of each rank loads a variant, and the first lookup of an instance compiles it. */
static void use_kernels(const seat *self, int rank) {
    int32_t on_host[COUNT];
    weft_range range = {rank, {2, 2, 2}, {1, 1, 1}};
    CHECK_OK(
        weft_launch(self->queue, plain, range, ARGS(weft_out(weft_vector(self->buffer, WEFT_I32, COUNT)))));
    weft_kernel *instance;
    CHECK_OK(weft_kernel_get(cuda_c, "instance<int>", &instance));
    CHECK_OK(weft_launch(self->queue, instance, range,
                         ARGS(weft_out(weft_host_vector(on_host, WEFT_I32, COUNT)))));
    weft_kernel_release(instance);
}

static void *work(void *argument) {
    seat *self = argument;
    pthread_barrier_wait(&together);
    if (self->shares_a_queue)
        self->queue = weft_queue_retain(shared.queue);
    else
        CHECK_OK(weft_queue_create(shared.device, &self->queue));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        CHECK_OK(weft_buffer_create(shared.device, COUNT * sizeof(double), &self->buffer));
        use_kernels(self, 1 + (int)((self->number + round) % 3));
        use_built_ins(self, (self->number + round) % 2 ? WEFT_F32 : WEFT_F64);
        send_and_fetch(self, round);
        weft_buffer_release(self->buffer);
    }
    weft_queue_release(self->queue);
    return NULL;
}

/* What the driver is asked to do, from the opening of the device to its closing. */
static tally gather(bool shares_a_queue, uint32_t threads) {
    stand_in.launches = stand_in.loads = stand_in.own_loads = 0;
    shared = gpu_open("cuda");
    CHECK_OK(weft_program_build(shared.device, WEFT_OPENCL_C, "\n", NULL, &opencl_c));
    CHECK_OK(weft_program_build(shared.device, WEFT_CUDA_C, "\n", NULL, &cuda_c));
    CHECK_OK(weft_kernel_get(opencl_c, "plain", &plain));
    seat seats[THREADS];
    CHECK(pthread_barrier_init(&together, NULL, threads) == 0);
    for (uint32_t i = 0; i < threads; i++) {
        seats[i] = (seat){.number = i, .shares_a_queue = shares_a_queue};
        CHECK(pthread_create(&seats[i].thread, NULL, work, &seats[i]) == 0);
    }
    for (uint32_t i = 0; i < threads; i++)
        CHECK(pthread_join(seats[i].thread, NULL) == 0);
    CHECK(pthread_barrier_destroy(&together) == 0);
    weft_kernel_release(plain);
    weft_program_release(opencl_c);
    weft_program_release(cuda_c);
    gpu_close(shared);
    return (tally){stand_in.launches, stand_in.loads, stand_in.own_loads};
}

/* No launch is lost, and no module is loaded twice. */
static void compare_with_one_thread(bool shares_a_queue) {
    use_stand_in_compilers();
    stand_in.yields = true;
    tally crowd = gather(shares_a_queue, THREADS), alone = gather(shares_a_queue, 1);
    CHECK(alone.launches > 0 && alone.loads > 2 && alone.own_loads > 0);
    CHECK_EQUAL(crowd.launches, THREADS * alone.launches);
    CHECK_EQUAL(crowd.loads, alone.loads);
    CHECK_EQUAL(crowd.own_loads, alone.own_loads);
}

static void threads_have_their_own_queues(void) {
    compare_with_one_thread(false);
}

static void threads_share_a_queue(void) {
    compare_with_one_thread(true);
}

static const check_case crowd_cases[] = {
    CASE(threads_have_their_own_queues), CASE(threads_share_a_queue), {0}};

const check_case *const case_lists[] = {crowd_cases, NULL};
