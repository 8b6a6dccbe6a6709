/* Launching the gathering product, and telling when it is faster than packing first. */
#include "kernels/cuda/matmul_gather.h"

#include "backends/cuda/matmul_pack.h"

/* A rough model, good enough to rank the choices. Times are in a multiprocessor's cycles. */
typedef struct kind {
    unsigned resident, shared_bytes;    /* blocks on a multiprocessor, and for each */
    unsigned slab_latency, slab_cycles; /* that resident blocks wait out together, and that each adds */
    unsigned packed_cycles, packed_work_per_cycle; /* the launches and the multiply-adds of packing first */
} kind;

static const kind split = {GATHER_SPLIT_BLOCKS, GATHER_SPLIT_BYTES, 1000, 800, 33000, 270};
static const kind halves = {GATHER_HALF_BLOCKS, GATHER_HALF_BYTES, 700, 350, 15000, 1300};

/* The rates are the whole GPU's. */
enum {
    PARTS_CYCLES = 5500, /* for the launch that sums them */
    PARTIALS_PER_CYCLE = 500,
    PART_SLABS_MIN = 2,
    PACKED_BYTES_PER_CYCLE = 640,
    PACKED_RESULTS_PER_CYCLE = 600,
    PACKED_ODD_RESULTS_PER_CYCLE = 180 /* where the rows of c are not whole pairs */
};

enum { EXTENT_MAX = (1 << 29) - 1 }; /* of k and of a stride, whose bytes the kernel counts in 32 bits */

static const kind *kind_of(const matmul_params *p) {
    return p->element == ELEMENT_F32 ? &split : &halves;
}

bool gather_can_take(const product *self) {
    const matmul_params *p = &self->params;
    int64_t strides =
        llabs(p->a.row_stride) | llabs(p->a.col_stride) | llabs(p->b.row_stride) | llabs(p->b.col_stride);
    return self->call->device->tier == TIER_SM_90A && ((uint64_t)strides | p->k) <= EXTENT_MAX;
}

/* Starting and storing a tile take as long as one more slab. */
static double estimate_cycles(const matmul_params *p, uint64_t parts, uint64_t units) {
    const kind *own = kind_of(p);
    uint64_t blocks = size_divide_up(count_tiles(p, GATHER_TILE, GATHER_TILE) * parts, units);
    uint64_t each = size_divide_up(blocks, own->resident) * own->slab_latency + blocks * own->slab_cycles;
    double cycles = (double)(size_divide_up(p->k, parts * GATHER_DEPTH) + 1) * (double)each;
    if (parts > 1)
        cycles += PARTS_CYCLES + (double)(parts * p->axes.count * p->m * p->n) / PARTIALS_PER_CYCLE;
    return cycles;
}

/* Tries as many as give each multiprocessor one block, two, and so on. */
static uint64_t choose_parts(const matmul_params *p, uint64_t units) {
    uint64_t best = 1, tiles = count_tiles(p, GATHER_TILE, GATHER_TILE);
    for (uint64_t share = 1; share <= kind_of(p)->resident; share++) {
        uint64_t parts = size_min(share * units / tiles, p->k / GATHER_DEPTH / PART_SLABS_MIN);
        if (parts > 1 && estimate_cycles(p, parts, units) < estimate_cycles(p, best, units))
            best = parts;
    }
    return best;
}

bool gather_beats_packing(const product *self, matmul_element packed) {
    const matmul_params *p = &self->params;
    uint64_t units = (uint64_t)self->call->device->limits.units, bytes = pack_bytes(*self, packed);
    /* Nothing that is packed would be read twice, and the copy engine writes only whole packs of c. */
    if (longer_side(p) <= GATHER_TILE)
        return bytes > 0 || p->n * element_bytes(p->c_element) % PACK_BYTES != 0;
    if (bytes == 0)
        return false;
    const kind *own = kind_of(p);
    double results = (double)(p->axes.count * p->m * p->n);
    double packing = own->packed_cycles + (double)bytes / PACKED_BYTES_PER_CYCLE +
                     count_work(p, PACKED_TILE) / (double)units / own->packed_work_per_cycle +
                     results / (p->n % 2 ? PACKED_ODD_RESULTS_PER_CYCLE : PACKED_RESULTS_PER_CYCLE);
    return estimate_cycles(p, choose_parts(p, units), units) < packing;
}

/* Blocks that start early crowd onto whichever multiprocessors are free first. Asking for more shared memory
 * than they need leaves room on each for only its share. */
static unsigned count_shared_bytes(const kind *own, uint64_t blocks, const device_limits *limits) {
    enum { MARGIN_BYTES = 1024 };
    uint64_t share = size_divide_up(blocks, (uint64_t)limits->units);
    unsigned crowding = (unsigned)((uint64_t)limits->shared_bytes / (share + 1)) + MARGIN_BYTES;
    return share < own->resident && crowding > own->shared_bytes ? crowding : own->shared_bytes;
}

weft_status gather_submit(const product *self) {
    const device_limits *limits = &self->call->device->limits;
    product by_rows = *self;
    by_rows.params = product_by_rows(&self->params);
    const matmul_params *p = &by_rows.params;
    uint64_t parts = choose_parts(p, (uint64_t)limits->units);
    gather_params q = {parts_begin(&by_rows, parts, GATHER_DEPTH),
                       is_closer(p->a.col_stride, p->a.row_stride),
                       is_closer(p->b.row_stride, p->b.col_stride)};
    uint64_t blocks = count_tiles(p, GATHER_TILE, GATHER_TILE) * q.product.parts;
    launch grid = {.kernel = {embedded_matmul_gather_sm_90a_ptx, "matmul_gather", element_name(p->element),
                              limits->shared_bytes},
                   .blocks = blocks,
                   .threads = GATHER_THREADS,
                   .shared_bytes = count_shared_bytes(kind_of(p), blocks, limits)};
    TRY(launch_in_grids(self->call, grid, &q.product, true));
    return parts_end(&by_rows, &q.product);
}
