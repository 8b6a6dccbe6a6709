/* The frame of the Hopper products: persistent blocks, in which two threads have the copy engine fill a ring
 * of stages and each other warpgroup multiplies 64 rows of a tile.
 *
 * A stage has two barriers. `full` completes when all its bytes have landed, and `empty` when every
 * multiplying warp is done with it. The ring runs on from one tile into the next, so loads hide the output.
 * Which block takes a tile does not change its sums, so the bits repeat.
 *
 * Paired blocks are a cluster of two, with neighbouring tiles that have the same lines of one input. They
 * take turns to load its boxes into both rings, so a stage is empty only when the warps of both are done with
 * it. */
#pragma once

#include <type_traits>

#include "matmul_wgmma_cluster.cuh"
#include "product.cuh"

/* Through a shuffle, so that the compiler knows it to be the same across the warp. Only while every branch
 * is known to be so does it keep the matrix instructions' operands in uniform registers. */
DEVICE int warp_in_block() {
    return __shfl_sync(~0u, threadIdx.x / WARP, 0);
}

/* What the stages hold: the inputs as they are, both in planes, or a whole f32 a and the planes of b. */
enum class Inputs { DIRECT, PLANES, WHOLE_A };

template <int TILE_ROWS, int TILE_COLS, Inputs INPUTS, int CLUSTER_BLOCKS = 1>
struct Shape {
    static constexpr int M = TILE_ROWS, N = TILE_COLS, GROUPS = M / WARPGROUP_ROWS;
    static constexpr int THREADS = (GROUPS + 1) * WARPGROUP, WARPS = GROUPS * WARPGROUP / WARP;
    static constexpr bool SPLIT = INPUTS != Inputs::DIRECT, WHOLE_A = INPUTS == Inputs::WHOLE_A;
    static constexpr int BLOCKS = CLUSTER_BLOCKS;
    static constexpr bool PAIRED = BLOCKS == 2;
    static constexpr int BOX = SPLIT ? SPLIT_BOX_ROWS : BOX_ROWS;
    static constexpr int BOX_BYTES = BOX * (SPLIT ? SPLIT_PLANES * SPLIT_SLAB_BYTES : SLAB_BYTES);
    static constexpr int A_BOX = WHOLE_A ? WHOLE_BOX_ROWS : BOX,
                         A_BOX_BYTES = WHOLE_A ? A_BOX * SLAB_BYTES : BOX_BYTES;
    static constexpr int A_BYTES = M / A_BOX * A_BOX_BYTES,
                         STAGE_BYTES = A_BYTES + (N + BOX - 1) / BOX * BOX_BYTES;
    static constexpr int SLOTS = SPLIT ? SPLIT_WARP_SLOTS : WARP_SLOTS;
    static constexpr int SLOT_ROWS = SPLIT ? SPLIT_PIECE_ROWS : PIECE_ROWS,
                         SLOT_BYTES = SLOT_ROWS * PIECE_BYTES;

    static DEVICE int slab_depth(const matmul_params &p) {
        return SPLIT ? SPLIT_SLAB_BYTES / 2 : p.element == ELEMENT_F32 ? SLAB_BYTES / 4 : SLAB_BYTES / 2;
    }
};

/* One tile of one part of one batch. The second of a pair may lie wholly past the edge of c. */
template <class Tile>
struct Item {
    int row, col, part, batch[2], first_k, slabs;

    DEVICE Item(const wgmma_params &w, uint32_t index) {
        /* Blocks that run together go down a band of about this many rows first, to share a and b in L2. */
        constexpr uint32_t BAND_ROWS = 2048;
        const matmul_params &p = w.product;
        uint32_t band_tiles = BAND_ROWS / Tile::M >> (Tile::PAIRED ? w.b.shared : 0);
        uint32_t rest = index / (w.down * w.across), tile = index - rest * w.down * w.across;
        uint32_t band = tile / (band_tiles * w.across), in_band = tile - band * band_tiles * w.across;
        uint32_t height = min(band_tiles, w.down - band * band_tiles), across = in_band / height;
        row = (band * band_tiles + in_band - across * height) * Tile::M;
        col = (band % 2 ? w.across - 1 - across : across) * Tile::N; /* turning back finds b still in L2 */
        if (Tile::PAIRED && w.b.shared)
            row = 2 * row + blockIdx.x % 2 * Tile::M;
        else if (Tile::PAIRED)
            col = 2 * col + blockIdx.x % 2 * Tile::N;

        uint32_t parts = p.parts, inner = p.axes.shape[1];
        part = rest % parts;
        batch[0] = rest / parts % inner;
        batch[1] = rest / parts / inner;
        first_k = part * static_cast<int>(p.part_k);
        int depth = min(static_cast<int>(p.part_k), static_cast<int>(p.k) - first_k);
        slabs = (depth + Tile::slab_depth(p) - 1) / static_cast<uint32_t>(Tile::slab_depth(p));
    }

    template <class Visit>
    static DEVICE void for_each(const wgmma_params &w, Visit visit) {
#pragma unroll 1
        for (uint32_t index = blockIdx.x / Tile::BLOCKS; index < w.items; index += gridDim.x / Tile::BLOCKS)
            visit(Item(w, index));
    }
};

/* A thread's place in the ring. Shared memory holds the stages, the slots, and then the barriers. */
template <class Tile>
struct Ring {
    uint32_t base, barriers, stages, index = 0, lap = 0;

    DEVICE explicit Ring(const wgmma_params &w) : stages(w.stages) {
        extern __shared__ __align__(1024) uint8_t shared[];
        base = shared_address(shared);
        barriers = first_slot(Tile::WARPS);
    }

    DEVICE uint32_t first_slot(int warp) const {
        return base + stages * Tile::STAGE_BYTES + warp * Tile::SLOTS * Tile::SLOT_BYTES;
    }

    DEVICE uint32_t stage() const {
        return base + index * Tile::STAGE_BYTES;
    }
    DEVICE uint32_t full(uint32_t at) const {
        return barriers + at * 16;
    }
    DEVICE uint32_t empty(uint32_t at) const {
        return full(at) + 8;
    }
    DEVICE void await_full() const {
        barrier_await(full(index), lap);
    }
    DEVICE void await_empty() const {
        barrier_await(empty(index), lap ^ 1);
    } /* at once, on the first lap */

    DEVICE void release(uint32_t at) const {
        if (Tile::PAIRED && threadIdx.x % WARP < 2)
            barrier_arrive_in(threadIdx.x % WARP, empty(at));
        if (!Tile::PAIRED && threadIdx.x % WARP == 0)
            barrier_arrive(empty(at));
    }

    DEVICE void advance() {
        if (++index == stages) {
            index = 0;
            lap ^= 1;
        }
    }
};

/* A tile's rows of a, or its columns of b. The copy engine is slower to make up zeros than to fetch values,
 * so it is not asked for lines past the edge: the stage keeps what it had there, and nobody stores those
 * sums. A split takes whole boxes, because its planes lie a box apart and its range must see only real
 * values. */
template <class Tile, int COUNT, int BOX, int BOX_BYTES>
struct Lines {
    const wgmma_input &input;
    /* `left` runs to the edge, however far ahead or behind that is. It is not clamped, since ptxas 13.0 gets
     * max(0, min(x, COUNT)) == COUNT wrong for this GPU. */
    int first, left;

    DEVICE Lines(const wgmma_input &of, int start, int extent)
        : input(of), first(start), left(Tile::SPLIT ? COUNT : extent - start) {}

    DEVICE uint32_t bytes() const {
        if (left >= COUNT)
            return COUNT * (BOX_BYTES / BOX);
        return left > 0 ? left / BOX * BOX_BYTES + (left % BOX ? input.edge_bytes : 0) : 0;
    }

    DEVICE void load(uint32_t to, const tensor_map *maps, const Item<Tile> &item, int slab, int k,
                     uint32_t full) const {
#pragma unroll
        for (int line = 0; line < COUNT; line += BOX, to += BOX_BYTES) {
            BoxCorner corner = {input.along_k ? k : first + line, input.along_k ? first + line : k, 0,
                                input.moves[0] ? item.batch[0] : 0, input.moves[1] ? item.batch[1] : 0};
            box_kind kind = COUNT - line < BOX ? (left < COUNT ? BOX_EDGE : BOX_TAIL)
                                               : (left - line < BOX ? BOX_EDGE : BOX_WHOLE);
            if (line >= left)
                continue;
            if (!Tile::PAIRED || !input.shared)
                tensor_load(to, maps[kind], corner, full);
            else if ((blockIdx.x + slab + line / BOX) % 2 == 0)
                tensor_load_for_pair(to, maps[kind], corner, full);
        }
    }
};

/* Each input has a thread of its own, because one could not ask for a small tile's boxes fast enough. */
template <class Tile, bool IS_A>
DEVICE void produce(const wgmma_maps &maps, const wgmma_params &w, Ring<Tile> ring) {
    using Own = std::conditional_t<IS_A, Lines<Tile, Tile::M, Tile::A_BOX, Tile::A_BOX_BYTES>,
                                   Lines<Tile, Tile::N, Tile::BOX, Tile::BOX_BYTES>>;
    Item<Tile>::for_each(w, [&](const Item<Tile> &item) {
        Own lines = IS_A ? Own(w.a, item.row, w.product.m) : Own(w.b, item.col, w.product.n);
#pragma unroll 1
        for (int slab = 0; slab < item.slabs; slab++, ring.advance()) {
            uint32_t full = ring.full(ring.index);
            ring.await_empty();
            barrier_arrive_expecting(full, lines.bytes());
            lines.load(ring.stage() + (IS_A ? 0 : Tile::A_BYTES), IS_A ? maps.a : maps.b, item, slab,
                       item.first_k + slab * Tile::slab_depth(w.product), full);
        }
    });
    /* The block must outlive the other's last arrivals at its barriers. */
#pragma unroll 1
    for (uint32_t stage = 0; Tile::PAIRED && IS_A && stage < ring.stages; stage++, ring.advance())
        ring.await_empty();
}

/* Calls consume(ring) in each multiplying warpgroup. */
template <class Tile, class Consume>
DEVICE void run_pipeline(const wgmma_maps &maps, const wgmma_params &w, Consume consume) {
    constexpr int PRODUCERS = 2, PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;
    Ring<Tile> ring(w);
    if (threadIdx.x < ring.stages) {
        barrier_init(ring.full(threadIdx.x), PRODUCERS);
        barrier_init(ring.empty(threadIdx.x), Tile::BLOCKS * Tile::WARPS);
        publish_to_copy_engine();
    } else if (threadIdx.x == WARP) {
        for (int edge = 0; edge < (Tile::SPLIT ? 1 : 2); edge++) {
            tensor_prefetch_map(maps.a[edge]);
            tensor_prefetch_map(maps.b[edge]);
        }
        if (Tile::N % Tile::BOX)
            tensor_prefetch_map(maps.b[BOX_TAIL]);
    }
    if constexpr (Tile::PAIRED)
        cluster_meet();
    else
        __syncthreads();
    let_next_kernel_start();
    await_previous_kernel();
    if (Tile::SPLIT && !Tile::WHOLE_A && __any_sync(~0u, is_other_paths_turn(w.product)))
        return;

    if (warp_in_block() >= Tile::WARPS) {
        if constexpr (Tile::GROUPS > 1)
            shrink_registers_to<PRODUCER_REGISTERS>();
        int producer = warp_in_block() - Tile::WARPS;
        if (producer == 0 && threadIdx.x % WARP == 0)
            produce<Tile, true>(maps, w, ring);
        else if (producer == 1 && threadIdx.x % WARP == 0)
            produce<Tile, false>(maps, w, ring);
    } else {
        if constexpr (Tile::GROUPS > 1)
            grow_registers_to<CONSUMER_REGISTERS>();
        consume(ring);
    }
}
