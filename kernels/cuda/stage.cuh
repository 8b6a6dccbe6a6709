/* One warp's share of a scan's tile, on its way through shared memory. The warp moves it in and out with its
 * lanes side by side, as global memory wants. In between, each lane works on ROW_PACKS packs that follow each
 * other, so that one scan across the lanes serves them all. A warp writes only the elements that it has read,
 * so the input may be the output. */
#pragma once

#include "packs.cuh"
#include "span.cuh"

template <class Op, class T = typename Op::T>
struct Stage {
    static constexpr int N = Pack<T>::size, ELEMENTS = WARP * ROW_PACKS * N;
    Pack<T> *packs;
    unsigned lane = threadIdx.x % WARP;

    /* Shuffled, so that both ways of reading meet no conflict between banks. */
    DEVICE Pack<T> &pack(unsigned index) const {
        return packs[index ^ index / 8 % ROW_PACKS];
    }

    DEVICE T &element(unsigned index) const {
        return pack(index / N).at[index % N];
    }

    /* Starts to copy the elements from `first` on. */
    template <class Row, class Index>
    DEVICE void fetch(const Row &in, Index first, uint64_t flip) const {
        const T *from = in.base + first;
        if (in.is_packed(first, ELEMENTS)) {
#pragma unroll
            for (unsigned i = 0; i < ROW_PACKS; i++)
                async_copy<PACK_BYTES>(shared_address(&pack(lane) + i * WARP), from + (lane + i * WARP) * N);
        } else if (in.holds(first, ELEMENTS)) {
#pragma unroll
            for (unsigned i = 0; i < ELEMENTS; i += WARP)
                async_copy<sizeof(T)>(shared_address(&element(lane + i)), from + lane + i);
        } else {
#pragma unroll 1
            for (unsigned i = lane; i < ELEMENTS; i += WARP) {
                if (in.holds(first + i))
                    async_copy<sizeof(T)>(shared_address(&element(i)), from + i);
                else
                    element(i) = Op::turn(Op::identity(), flip);
            }
        }
    }

    /* Once the copies have landed: the total of the lanes up to and including this one. */
    DEVICE T total_through_lane(uint64_t flip) const {
        __syncwarp();
        Pack<T> own[ROW_PACKS];
#pragma unroll
        for (int i = 0; i < ROW_PACKS; i++)
            own[i] = pack(lane * ROW_PACKS + i);
        return lanes_scan<Op>(packs_total<Op>(own, flip));
    }

    /* Scans this lane's elements in place. `start` precedes the warp, and `before` the lane within it. A
     * float sum adds `start` last, so that the small steps do not round at its scale. */
    DEVICE void scan(T start, T before, bool exclusive, uint64_t flip) const {
        if constexpr (!Op::rounds)
            before = Op::apply(start, before);
        T previous = Op::rounds ? Op::apply(start, before) : before;
#pragma unroll
        for (int i = 0; i < ROW_PACKS; i++) {
            Pack<T> values = turned<Op>(pack(lane * ROW_PACKS + i), flip);
            T within = Op::rounds ? Op::identity() : before;
            for (T &x : values.at) {
                within = Op::apply(within, x);
                T current = Op::rounds ? start + (before + within) : within;
                x = Op::turn(exclusive ? previous : current, flip);
                previous = current;
            }
            before = Op::rounds ? before + within : within;
            pack(lane * ROW_PACKS + i) = values;
        }
    }

    /* The stage is then free for the next fetch. */
    DEVICE void take(Pack<T> (&results)[ROW_PACKS]) const {
        __syncwarp();
#pragma unroll
        for (int i = 0; i < ROW_PACKS; i++)
            results[i] = (&pack(lane))[i * WARP];
        __syncwarp();
    }

    template <class Row, class Index>
    DEVICE void store(const Row &out, Index first, const Pack<T> (&results)[ROW_PACKS]) const {
        if (out.holds(first, ELEMENTS)) {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                pack_at(out.base + first + lane * N + i * WARP * N) = results[i];
        } else {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                out.store(first + (lane + i * WARP) * N, results[i]);
        }
    }
};
