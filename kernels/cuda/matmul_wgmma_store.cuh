/* How a warp's 16 rows of sums reach c. They pass, a piece of PIECE_BYTES a row at a time, through slots of
 * shared memory that no other warp touches. From there the copy engine takes them while the next tile is
 * being multiplied; or, where c is not fit for that, the warp writes them itself.
 * A split product has little room for slots, so where it need not read c it stores from its registers. */
#pragma once

#include "matmul_wgmma_pipeline.cuh"

template <class Tile>
struct Outlet {
    static constexpr int COUNT = Tile::N / 2, ROWS = Tile::SLOT_ROWS, FLOATS = PIECE_BYTES / 4;
    const tensor_map (&maps)[2];
    const wgmma_params &w;
    uint32_t first_slot, pieces = 0;

    DEVICE Outlet(const wgmma_maps &all, const wgmma_params &params, const Ring<Tile> &ring)
        : maps(all.c), w(params), first_slot(ring.first_slot(warp_in_block())) {}

    static DEVICE int lane() {
        return threadIdx.x % WARP;
    }

    DEVICE uint32_t take_slot() {
        if (!Tile::SPLIT && lane() == 0)
            tensor_await_stores<Tile::SLOTS - 1>();
        __syncwarp();
        return first_slot + pieces++ % Tile::SLOTS * Tile::SLOT_BYTES;
    }

    template <int PIECE_COLS>
    DEVICE void hand_over(uint32_t slot, const Item<Tile> &item, int row, int col) const {
        bool is_tail = Tile::N % PIECE_COLS != 0 && col - item.col + PIECE_COLS > Tile::N;
        publish_to_copy_engine();
        __syncwarp();
        if (lane() == 0)
            tensor_store(maps[is_tail], {col, row, item.part, item.batch[0], item.batch[1]}, slot);
    }

    template <class C>
    DEVICE C *element_of_c(const Item<Tile> &item, int row, int col) const {
        const matmul_params &p = w.product;
        return global<C>(p.c.address) + item.batch[1] * p.c.strides[0] + item.batch[0] * p.c.strides[1] +
               item.part * p.c_part_stride + row * p.c.row_stride + col * p.c.col_stride;
    }

    /* Whichever of c's axes is contiguous, a warp's stores fill whole sectors. */
    DEVICE void write_registers(const float (&sums)[COUNT], const Item<Tile> &item, int row) const {
        const matmul_params &p = w.product;
        int col = item.col + lane() % 4 * 2, cols = static_cast<int>(p.n) - col;
#pragma unroll
        for (int lower = 0; lower < 2; lower++) {
            int own_row = row + lower * 8 + lane() / 4;
            float *c = element_of_c<float>(item, own_row, col);
            if (own_row >= static_cast<int>(p.m))
                continue;
            if (p.c.col_stride == 1 && reinterpret_cast<uintptr_t>(c) % 8 == 0 && cols >= Tile::N - 6) {
#pragma unroll
                for (int at = 0; at < Tile::N; at += 8)
                    *reinterpret_cast<float2 *>(c + at) = {sums[at / 2 + lower * 2],
                                                           sums[at / 2 + lower * 2 + 1]};
                continue;
            }
#pragma unroll
            for (int at = 0; at < Tile::N; at += 8, c += 8 * p.c.col_stride) {
                if (at < cols)
                    c[0] = sums[at / 2 + lower * 2];
                if (at + 1 < cols)
                    c[p.c.col_stride] = sums[at / 2 + lower * 2 + 1];
            }
        }
        __syncwarp();
    }

    /* A lane's share of a piece: `count` elements of c from (row, col) on, `step` apart. */
    struct Share {
        float values[ROWS];
        int row, col, count;
        int64_t step;
    };

    /* Neighbouring lanes take neighbours in c: each has a column, or else every other element of a row. */
    DEVICE Share read_share(uint32_t slot, const Item<Tile> &item, int row, int col) const {
        const matmul_params &p = w.product;
        int rows = static_cast<int>(p.m) - row, cols = static_cast<int>(p.n) - col;
        if (Tile::N % FLOATS != 0)
            cols = min(cols, item.col + Tile::N - col);
        Share own;
        if (!Tile::SPLIT && p.c.row_stride == 1) {
            int down = lane() % ROWS, across = lane() / ROWS;
            own = {
                {}, row + down, col + across, down < rows ? (cols - across + 1) / 2 : 0, 2 * p.c.col_stride};
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                own.values[i] = load_shared(swizzled(slot, down, (2 * i + across) * 4));
        } else {
            own = {{}, row, col + lane(), lane() < cols ? rows : 0, p.c.row_stride};
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                own.values[i] = load_shared(swizzled(slot, i, lane() * 4));
        }
        return own;
    }

    template <class C>
    DEVICE void write_out(Share &own, const Item<Tile> &item) const {
        C *c = element_of_c<C>(item, own.row, own.col);
        float beta = w.product.beta;
        if (beta != 0) {
            C old[ROWS] = {}, *from = c;
#pragma unroll
            for (int i = 0; i < ROWS; i++, from += own.step)
                if (i < own.count)
                    old[i] = *from;
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                own.values[i] = fma(beta, widen(old[i]), own.values[i]);
        }
#pragma unroll
        for (int i = 0; i < ROWS; i++, c += own.step)
            if (i < own.count)
                *c = narrow<C>(own.values[i]);
    }

    template <class C>
    DEVICE void send_halves(const float (&sums)[COUNT], const Item<Tile> &item, int row) {
#pragma unroll
        for (int col = 0; col < Tile::N; col += PIECE_BYTES / 2) {
            uint32_t slot = take_slot();
#pragma unroll
            for (int byte = 0; byte < PIECE_BYTES && col + byte / 2 < Tile::N; byte += 32) {
                const float *eight = &sums[col / 2 + byte / 4];
                uint32_t pairs[4];
                for (int i = 0; i < 4; i++)
                    pairs[i] = narrow_pair<C>(eight[2 * i], eight[2 * i + 1]);
                store_matrices(swizzled(slot, lane() % 16, byte + lane() / 16 * 16), pairs);
            }
            hand_over<PIECE_BYTES / 2>(slot, item, row, item.col + col);
        }
    }

    /* The loop stays rolled, for the code's size, so each piece's registers are picked by a comparison. */
    DEVICE void send_floats(const float (&sums)[COUNT], const Item<Tile> &item, int row) {
        constexpr int DOWN = WARP_ROWS / ROWS, PIECES = (Tile::N + FLOATS - 1) / FLOATS * DOWN;
#pragma unroll 1
        for (int piece = 0; piece < PIECES; piece++) {
            int piece_row = row + piece % DOWN * ROWS, piece_col = item.col + piece / DOWN * FLOATS;
            if (piece_col >= static_cast<int>(w.product.n))
                break;
            uint32_t slot = take_slot();
#pragma unroll
            for (int each = 0; each < PIECES; each++) {
                if (each != piece)
                    continue;
#pragma unroll
                for (int i = 0; i < FLOATS / 8 * (ROWS / 8); i++) {
                    int eighth = i / (ROWS / 8), lower = i % (ROWS / 8);
                    if (each / DOWN * FLOATS + eighth * 8 >= Tile::N)
                        continue;
                    const float *two =
                        &sums[each / DOWN * FLOATS / 2 + eighth * 4 + (each % DOWN + lower) * 2];
                    store_shared_pair(swizzled(slot, lane() / 4 + lower * 8, eighth * 32 + lane() % 4 * 8),
                                      two[0], two[1]);
                }
            }
            if (!Tile::SPLIT && w.has_c_map) {
                hand_over<FLOATS>(slot, item, piece_row, piece_col);
                continue;
            }
            __syncwarp();
            Share own = read_share(slot, item, piece_row, piece_col);
            if (Tile::SPLIT || w.product.c_element == ELEMENT_F32)
                write_out<float>(own, item);
            else if (w.product.c_element == ELEMENT_BF16)
                write_out<bf16>(own, item);
            else
                write_out<f16>(own, item);
        }
    }

    DEVICE void send(float (&sums)[COUNT], const Item<Tile> &item) {
        int row = item.row + warp_in_block() * WARP_ROWS;
        float alpha = w.product.alpha;
        if (row >= static_cast<int>(w.product.m) ||
            (Tile::PAIRED && item.col >= static_cast<int>(w.product.n)))
            return;
        if (alpha != 1)
            for (float &sum : sums)
                sum *= alpha;
        if (Tile::WHOLE_A || (Tile::SPLIT && w.product.beta == 0))
            write_registers(sums, item, row);
        else if (Tile::SPLIT || !w.has_c_map || w.product.c_element == ELEMENT_F32)
            send_floats(sums, item, row);
        else if (w.product.c_element == ELEMENT_BF16)
            send_halves<bf16>(sums, item, row);
        else
            send_halves<f16>(sums, item, row);
    }

    /* Shared memory must outlive the stores that read it. */
    DEVICE void close() const {
        tensor_await_stores<0>();
    }
};
