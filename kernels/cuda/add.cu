/* out = a + b, for dense arrays at any alignment. Each thread reads its own elements before it writes them,
 * so an input may be the output. Signed integers use the unsigned kernels, whose sums wrap to the same bits.
 */
#include "copy.h"
#include "early.cuh"
#include "span.cuh"

template <class T>
DEVICE void add_dense(const add_dense_params &p) {
    constexpr int N = Pack<T>::size;
    int lead = lead_of(global<T>(p.out));
    const auto a = Span<T>::dense(global<T>(p.a), p.count, lead),
               b = Span<T>::dense(global<T>(p.b), p.count, lead),
               out = Span<T>::dense(global<T>(p.out), p.count, lead);
    int64_t at = thread_in_grid() * N;
    let_next_kernel_start();
    await_previous_kernel();
    Pack<T> x, y;
    if (out.holds(at, N) && is_pack_aligned(a.base) && is_pack_aligned(b.base)) {
        x = pack_at(a.base + at);
        y = pack_at(b.base + at);
    } else {
        x = a.load(at, 0);
        y = b.load(at, 0);
    }
    for (int i = 0; i < N; i++)
        x.at[i] += y.at[i];
    out.store(at, x);
}

#define ADD_KERNEL(name, T)                                                                                  \
    KERNEL(BLOCK_THREADS) add_dense_##name(const add_dense_params p) {                                       \
        add_dense<T>(p);                                                                                     \
    }

ADD_KERNEL(u32, uint32_t)
ADD_KERNEL(u64, uint64_t)
ADD_KERNEL(f32, float)
ADD_KERNEL(f64, double)
