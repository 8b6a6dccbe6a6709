/* One global scan and one row-partitioned matmul over MPI ranks, each with a device of its own:
 *
 *   mpirun -n 3 build/examples/ranks
 *
 * Rank 0 deals out the inputs, gathers the results and checks them. Weft only ever sees one rank's part. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <weft/weft.h>

/* COUNT and ROWS are prime, so that the parts differ in size. */
enum { COUNT = 1000003, ROWS = 101, INNER = 67, COLS = 53, DEVICES_MAX = 64 };

static int rank, ranks;

/* A rank that only exited would leave the others waiting for it. MPI's own errors abort too. */
static _Noreturn void abort_all(const char *kind, const char *message) {
    fprintf(stderr, "rank %d: %s: %s\n", rank, kind, message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static void check(weft_status status) {
    if (status != WEFT_OK)
        abort_all(weft_status_name(status), weft_last_error());
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size); /* a part may be empty */
    if (!memory)
        abort_all("calloc", "out of memory");
    return memory;
}

/* ---- A device for each rank */

static int rank_on_this_machine(void) {
    MPI_Comm machine = MPI_COMM_NULL;
    int local_rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_free(&machine);
    return local_rank;
}

/* Whether it is one of the GPUs already found, seen through another backend. */
static bool is_among(const weft_device_info *info, const weft_device_info *const *found, int count) {
    static const uint8_t unknown[sizeof info->uuid];
    for (int i = 0; i < count; i++)
        if (memcmp(info->uuid, found[i]->uuid, sizeof unknown) == 0)
            return memcmp(info->uuid, unknown, sizeof unknown) != 0;
    return false;
}

/* A machine's ranks take its GPUs in turn, or those of the backend that $WEFT_DEVICE names. Where it names
 * one device, or there is no such GPU, this gives NULL, and they share Weft's usual choice. */
static const char *choose_selector(int local_rank) {
    const char *variable = getenv("WEFT_DEVICE");
    char wanted[65] = "gpu", more = 0;
    if (variable && sscanf(variable, "%64s %c", wanted, &more) == 2)
        return NULL;

    const weft_device_info *gpus[DEVICES_MAX], *info = NULL;
    int count = 0;
    for (size_t i = 0; count < DEVICES_MAX && (info = weft_device_at(i)) != NULL; i++) {
        bool is_wanted = strcasecmp(wanted, "gpu") == 0 || strcasecmp(wanted, info->backend) == 0;
        if (info->is_gpu && is_wanted && !is_among(info, gpus, count))
            gpus[count++] = info;
    }
    return count > 0 ? gpus[local_rank % count]->selector : NULL;
}

/* ---- Dealing out rows */

/* Each rank's count of elements and where they start, in one allocation. */
typedef struct parts {
    int *counts, *starts;
} parts;

static parts deal(int rows, int cols) {
    int *counts = allocate(2 * (size_t)ranks, sizeof *counts), *starts = counts + ranks;
    for (int each = 0, start = 0; each < ranks; start += counts[each++]) {
        counts[each] = (rows / ranks + (each < rows % ranks)) * cols;
        starts[each] = start;
    }
    return (parts){counts, starts};
}

/* ---- The scan */

/* Each rank scans its own part, then adds the total of the parts before it. Only the totals cross ranks. */
static void scan_part(weft_device *device, weft_queue *queue, int64_t *part, size_t count) {
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, count * sizeof *part, &buffer));
    weft_view host = weft_host_vector(part, WEFT_I64, count), sums = weft_vector(buffer, WEFT_I64, count);
    int64_t total = 0, before = 0;

    check(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, host, sums));
    if (count > 0)
        check(weft_copy(queue, weft_index(sums, 0, count - 1), weft_host_scalar(&total, WEFT_I64)));
    MPI_Exscan(&total, &before, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        before = 0; /* MPI leaves it undefined */
    check(weft_add(queue, sums, weft_broadcast(weft_host_scalar(&before, WEFT_I64), 1, &count), host));
    weft_buffer_release(buffer);
}

static int64_t term(int i) {
    return (int64_t)i * 7919 % 100003 - 1000;
}

/* Returns, on rank 0, how many results are wrong. */
static int scan(weft_device *device, weft_queue *queue) {
    static int64_t whole[COUNT];
    for (int i = 0; rank == 0 && i < COUNT; i++)
        whole[i] = term(i);

    parts dealt = deal(COUNT, 1);
    int count = dealt.counts[rank];
    int64_t *part = allocate(count, sizeof *part);
    MPI_Scatterv(whole, dealt.counts, dealt.starts, MPI_INT64_T, part, count, MPI_INT64_T, 0, MPI_COMM_WORLD);
    scan_part(device, queue, part, count);
    MPI_Gatherv(part, count, MPI_INT64_T, whole, dealt.counts, dealt.starts, MPI_INT64_T, 0, MPI_COMM_WORLD);
    free(part);
    free(dealt.counts);

    int wrong = 0;
    int64_t expected = 0;
    for (int i = 0; rank == 0 && i < COUNT; i++) {
        expected += term(i);
        wrong += whole[i] != expected;
    }
    return wrong;
}

/* ---- The matmul */

/* Each rank has all of b, and some rows of a and of c. */
static void multiply(weft_queue *queue, const float *a, float *b, float *c) {
    parts of_a = deal(ROWS, INNER), of_c = deal(ROWS, COLS);
    int a_count = of_a.counts[rank], c_count = of_c.counts[rank], rows = c_count / COLS;
    float *my_a = allocate(a_count, sizeof *my_a), *my_c = allocate(c_count, sizeof *my_c);

    MPI_Scatterv(a, of_a.counts, of_a.starts, MPI_FLOAT, my_a, a_count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    MPI_Bcast(b, INNER * COLS, MPI_FLOAT, 0, MPI_COMM_WORLD);
    check(weft_matmul(queue, weft_host_matrix(my_a, WEFT_F32, rows, INNER),
                      weft_host_matrix(b, WEFT_F32, INNER, COLS),
                      weft_host_matrix(my_c, WEFT_F32, rows, COLS)));
    MPI_Gatherv(my_c, c_count, MPI_FLOAT, c, of_c.counts, of_c.starts, MPI_FLOAT, 0, MPI_COMM_WORLD);

    free(my_a);
    free(my_c);
    free(of_a.counts);
    free(of_c.counts);
}

/* Likewise. The inputs are small integers, so the check needs no tolerance. */
static int matmul(weft_queue *queue) {
    static float a[ROWS * INNER], b[INNER * COLS], c[ROWS * COLS];
    for (int i = 0; rank == 0 && i < ROWS * INNER; i++)
        a[i] = (float)(term(i) % 17);
    for (int i = 0; rank == 0 && i < INNER * COLS; i++)
        b[i] = (float)(term(i) % 13);

    multiply(queue, a, b, c);

    int wrong = 0;
    for (int i = 0; rank == 0 && i < ROWS * COLS; i++) {
        float expected = 0;
        for (int k = 0; k < INNER; k++)
            expected += a[i / COLS * INNER + k] * b[k * COLS + i % COLS];
        wrong += c[i] != expected;
    }
    return wrong;
}

int main(int argc, char **argv) {
    /* Weft and the drivers have threads, though none of them calls MPI. */
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(choose_selector(rank_on_this_machine()), 0, &device));
    check(weft_queue_create(device, &queue));
    printf("Rank %d of %d is on %s.\n", rank, ranks, weft_device_describe(device)->selector);

    int wrong_sums = scan(device, queue), wrong_products = matmul(queue);
    if (rank == 0)
        printf("Scan of %d: %d wrong. Product of %d rows: %d wrong.\n", COUNT, wrong_sums, ROWS,
               wrong_products);

    weft_queue_release(queue);
    weft_device_release(device);
    MPI_Finalize();
    return wrong_sums + wrong_products == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
