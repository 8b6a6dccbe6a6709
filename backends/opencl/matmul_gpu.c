#include "backends/opencl/embedded.h"
#include "backends/opencl/matmul.h"
#include "common/slots.h"

enum { MATMUL_DIRECT, MATMUL_JOIN };

enum {
    MIN_TILED_SIDE = 4, /* with a side or fewer results than these, a tile would be nearly all padding */
    MIN_TILED_RESULTS = 256,
    UNIT_ITEMS = 512, /* work-items that keep a compute unit busy */
    MIN_K_SPAN = 128  /* a shorter part of k would not repay writing and joining its results */
};

static const module_source tiled_source = {
    "matmul", {embedded_product_cl, embedded_matmul_cl}, {"matmul_tiles"}};
static const module_source direct_source = {
    "matmul", {embedded_product_cl, embedded_matmul_direct_cl}, {"matmul_direct", "matmul_join"}};

typedef struct tile_shape {
    size_t m, n, k, group_size;
    const char *defines;
} tile_shape;

#define TILE(m, n, k, item_m, item_n)                                                                        \
    {                                                                                                        \
        m, n, k, (size_t)(m) / (item_m) * (n) / (item_n),                                                    \
            "-DTILE_M=" #m " -DTILE_N=" #n " -DTILE_K=" #k " -DITEM_M=" #item_m " -DITEM_N=" #item_n         \
    }

/* Largest first. */
enum { TILE_SHAPES = 2 };
static const tile_shape f32_tiles[TILE_SHAPES] = {TILE(128, 128, 8, 8, 8), TILE(64, 64, 16, 8, 4)};
static const tile_shape f64_tiles[TILE_SHAPES] = {TILE(128, 128, 8, 8, 8), TILE(64, 64, 8, 8, 4)};

static size_t tiles_count(const weft_matmul_task *task, const tile_shape *tile) {
    return task->axes.count * size_divide_up(task->m, tile->m) * size_divide_up(task->n, tile->n);
}

/* Whether the product has enough for this tile to fill the device, if need be by cutting k. */
static bool tile_is_filled(const device_limits *limits, const weft_matmul_task *task,
                           const tile_shape *tile) {
    return task->m > tile->m / 2 && task->n > tile->n / 2 &&
           tiles_count(task, tile) * size_max(task->k / (8 * (size_t)MIN_K_SPAN), 1) >= limits->compute_units;
}

/* The best tile that the device can run, and its kernel; or NULL for both. */
static weft_status tile_choose(weft_backend_device *device, const weft_matmul_task *task,
                               const tile_shape **shape, kernel **tiles) {
    *shape = NULL;
    *tiles = NULL;
    if (size_min(task->m, task->n) < MIN_TILED_SIDE || task->m * task->n < MIN_TILED_RESULTS)
        return WEFT_OK;
    for (size_t i = 0; i < TILE_SHAPES; i++) {
        const tile_shape *tile = task->dtype == WEFT_F64 ? &f64_tiles[i] : &f32_tiles[i];
        size_t local_bytes = 2 * tile->k * (tile->m + tile->n) * host->dtype_size(task->dtype);
        if (tile->group_size > device->limits.group_size || local_bytes > device->limits.local_bytes ||
            (i + 1 < TILE_SHAPES && !tile_is_filled(&device->limits, task, tile)))
            continue;
        kernel *built = NULL;
        weft_status status =
            module_kernel(device, product_key(device, task, &tiled_source, tile->defines), 0, &built);
        if (status)
            return status;
        if (tile->group_size <= built->limits.group_size) {
            *shape = tile;
            *tiles = built;
            break;
        }
    }
    return WEFT_OK;
}

static weft_operand operand_transposed(weft_operand operand) {
    ptrdiff_t row_stride = operand.row_stride;
    operand.row_stride = operand.col_stride;
    operand.col_stride = row_stride;
    return operand;
}

/* Whether the tiled kernel can read this k x cols input as it lies. */
static bool input_has_runs(const weft_axes *axes, const weft_operand *input, size_t cols, size_t run) {
    size_t starts = input->offset | (size_t)input->row_stride | cols;
    for (int32_t axis = 0; axis < axes->rank; axis++)
        starts |= axes->shape[axis] > 1 ? (size_t)input->strides[axis] : 0;
    return input->col_stride == 1 && starts % run == 0 &&
           memory_describe(input->memory).address % MATMUL_RUN_BYTES == 0;
}

/* Replaces a k x cols input, where it must, by a copy whose rows are dense and aligned. */
static weft_status input_prepare(const weft_call *call, const weft_matmul_task *task, size_t cols,
                                 weft_operand *input, bool *ready) {
    size_t run = MATMUL_RUN_BYTES / host->dtype_size(task->dtype), pitch = size_round_up(cols, run);
    *ready = input_has_runs(&task->axes, input, cols, run);
    int32_t rank = task->axes.rank;
    weft_copy_task copy = {.element_bytes = host->dtype_size(task->dtype), .from = *input};
    if (*ready || rank + 2 > WEFT_MAX_RANK ||
        !packed_allocate(call, task, input, task->k * pitch, &copy.axes, &copy.to))
        return WEFT_OK;

    copy.axes.rank += 2;
    copy.axes.count *= task->k * cols;
    copy.axes.shape[rank] = task->k;
    copy.axes.shape[rank + 1] = cols;
    copy.from.strides[rank] = input->row_stride;
    copy.from.strides[rank + 1] = input->col_stride;
    copy.to.strides[rank] = copy.to.row_stride = (ptrdiff_t)pitch;
    copy.to.strides[rank + 1] = copy.to.col_stride = 1;
    *input = copy.to;
    *ready = true;
    return copy_submit(call, &copy);
}

/* Cuts k where `items` work-items would leave the device mostly idle, and finds memory for the parts. These
 * take at most half of what the inputs do, and can be done without, unless the driver would end the loop over
 * an uncut k early. */
static weft_status product_cut(const weft_call *call, const weft_matmul_task *task, size_t items,
                               kernel_product *product, weft_operand *parts) {
    const device_limits *limits = &call->device->limits;
    size_t results = task->m * task->n, busy = limits->compute_units * UNIT_ITEMS;
    size_t count = size_min(busy / items, task->k / MIN_K_SPAN);
    count = size_min(count, (task->m + task->n) * task->k / (2 * results));

    size_t longest = limits->loop_turns ? limits->loop_turns / 2 : task->k;
    size_t fewest = size_divide_up(task->k, longest);
    if (fewest > longest)
        return host->fail(WEFT_UNSUPPORTED,
                          "matmul: k is %zu, and the limit on opencl:%u is %zu; multiply in parts", task->k,
                          call->device->ordinal, longest * longest);
    count = size_max(count, fewest);
    if (count < 2)
        return WEFT_OK;
    size_t span = size_divide_up(task->k, count);
    count = size_divide_up(task->k, span);

    *parts = (weft_operand){.row_stride = (ptrdiff_t)task->n, .col_stride = 1};
    for (int32_t axis = task->axes.rank - 1; axis >= 0; axis--) {
        parts->strides[axis] = (ptrdiff_t)results;
        results *= task->axes.shape[axis];
    }
    weft_status status = host->scratch(call, count * results * host->dtype_size(task->dtype), &parts->memory);
    if (status)
        return fewest > 1 ? status : WEFT_OK;
    product->k_span = (kernel_long)span;
    product->parts = (kernel_long)count;
    product->part_stride = (kernel_long)results;
    return WEFT_OK;
}

/* Runs a kernel that needs `items` work-items for each part of k, in groups of `group_size`. */
static weft_status product_launch(const weft_call *call, const weft_matmul_task *task, kernel *multiply,
                                  size_t items, size_t group_size) {
    kernel_product product = product_describe(task);
    weft_operand parts;
    TRY(product_cut(call, task, items, &product, &parts));
    launch_grid grid = {.groups = size_divide_up(items * (size_t)product.parts, group_size),
                        .group_size = group_size};
    if (product.parts == 1)
        return launch_submit(call, multiply,
                             &(launch){grid, &task->axes, &product, sizeof product,
                                       .operands = {&task->a, &task->b, &task->c}});

    kernel *join = NULL;
    kernel_product unscaled = product;
    unscaled.alpha = scalar_bits(task->dtype, 1);
    unscaled.beta = scalar_bits(task->dtype, 0);
    weft_status status = module_kernel(call->device, product_key(call->device, task, &direct_source, NULL),
                                       MATMUL_JOIN, &join);
    if (!status)
        status = launch_submit(call, multiply,
                               &(launch){grid, &task->axes, &unscaled, sizeof unscaled,
                                         .operands = {&task->a, &task->b, &parts}});
    if (status)
        return status;
    grid = grid_cover(&join->limits, (size_t)product.part_stride);
    return launch_submit(
        call, join, &(launch){grid, &task->axes, &product, sizeof product, .operands = {&parts, &task->c}});
}

static weft_status direct_run(const weft_call *call, const weft_matmul_task *task) {
    kernel *direct = NULL;
    TRY(module_kernel(call->device, product_key(call->device, task, &direct_source, NULL), MATMUL_DIRECT,
                      &direct));
    return product_launch(call, task, direct, task->axes.count * task->m * task->n,
                          group_size_choose(&direct->limits, 0));
}

weft_status matmul_gpu_submit(const weft_call *call, const weft_matmul_task *task) {
    const tile_shape *tile = NULL;
    kernel *tiles = NULL;
    weft_status status = tile_choose(call->device, task, &tile, &tiles);

    weft_matmul_task prepared = *task;
    weft_operand a_transposed = operand_transposed(task->a);
    bool ready = tile != NULL;
    if (ready)
        status = input_prepare(call, task, task->m, &a_transposed, &ready);
    if (ready && !status)
        status = input_prepare(call, task, task->n, &prepared.b, &ready);
    if (status)
        return status;
    if (!ready)
        return direct_run(call, task);
    prepared.a = operand_transposed(a_transposed);
    return product_launch(call, &prepared, tiles, tiles_count(task, tile) * tile->group_size,
                          tile->group_size);
}
