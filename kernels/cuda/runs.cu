/* Scans and reductions of short rows that lie end to end. A warp reads a run of whole rows as if it were one,
 * in aligned packs whatever their length, and scans it with a fresh start at each row; a row's total is its
 * last result. Each lane knows by counting where in a row it is, so no flags travel between lanes. A thread
 * writes only elements that it has read, so a scan's input may be its output. */
#include "packs.cuh"
#include "span.cuh"

/* This lane's way through its warp's run. A row is at least a pack long, so a pack has one start at most. */
template <class Op, class T = typename Op::T>
struct Walk {
    static constexpr int N = Pack<T>::size, APART = WARP * N;
    const int lane = threadIdx.x % WARP, length;
    int row, column; /* of the next pack's first element; what precedes the run is in negative rows */
    T carry = Op::identity();

    DEVICE Walk(int length, int lead) : length(length) {
        unsigned at = lane * N - lead + WARP * length;
        row = at / length - WARP;
        column = at % length;
    }

    /* The results for the next pack of each lane, as they are to be stored. */
    DEVICE Pack<T> scan(Pack<T> pack, bool exclusive, uint64_t flip) {
        int start = column == 0 ? 0 : min(length - column, N); /* where a row starts in the pack, or N */
        unsigned starts = 1 << start; /* as bits, or the compiler would index the pack by `start` */
        int reach =
            unsigned(start < N ? N - 1 - start : column + N - 1) / N; /* in lanes, of the last one's row */
        pack = turned<Op>(pack, flip);
        for (int i = 1; i < N; i++)
            pack.at[i] = starts >> i & 1 ? pack.at[i] : Op::apply(pack.at[i - 1], pack.at[i]);

        T through = pack.at[N - 1];
        int lanes_back = min(lane, reach);
#pragma unroll
        for (int distance = 1; distance < WARP; distance *= 2) {
            T left = __shfl_up_sync(WHOLE_WARP, through, distance);
            through = distance <= lanes_back ? Op::apply(left, through) : through;
        }
        through = lane < reach ? Op::apply(carry, through) : through;
        T left = __shfl_up_sync(WHOLE_WARP, through, 1);
        T before = lane > 0 ? left : carry, previous = before;
        carry = __shfl_sync(WHOLE_WARP, through, WARP - 1);

        for (int i = 0; i < N; i++) {
            T current = i < start ? Op::apply(before, pack.at[i]) : pack.at[i];
            pack.at[i] = Op::turn(!exclusive ? current : starts >> i & 1 ? Op::identity() : previous, flip);
            previous = current;
        }
        return pack;
    }

    /* Calls visit(at, pack) for each of this lane's packs. */
    template <class Visit>
    DEVICE void along(const Span<T, int> &in, uint64_t flip, Visit visit) {
        const int end = in.end, rows_apart = APART / length, columns_apart = APART % length;
#pragma unroll 1
        for (int done = 0; done < end; done += ROW_PACKS * APART) {
            Pack<T> packs[ROW_PACKS];
            in.load_packs(packs, done + lane * N, APART, Op::turn(Op::identity(), flip));
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++) {
                visit(done + lane * N + i * APART, packs[i]);
                column += columns_apart;
                row += rows_apart + (column >= length);
                column -= column >= length ? length : 0;
            }
        }
    }
};

/* This warp's rows. */
struct Run {
    uint64_t first;
    int rows;

    DEVICE explicit Run(const runs_params &p)
        : first(thread_in_grid() / WARP * p.run),
          rows(first < p.rows ? min(p.rows - first, uint64_t{p.run}) : 0) {}
};

template <class Op, class T = typename Op::T>
DEVICE void scan_runs(const runs_params &p) {
    const Run run(p);
    T *from = global<T>(p.in) + run.first * p.length, *to = global<T>(p.out) + run.first * p.length;
    const int lead = lead_of(to), count = run.rows * p.length;
    const auto out = Span<T, int>::dense(to, count, lead);
    Walk<Op> walk(p.length, lead);
    walk.along(Span<T, int>::dense(from, count, lead), p.flip,
               [&](int at, const Pack<T> &pack) { out.store(at, walk.scan(pack, p.exclusive, p.flip)); });
}

template <class Op, class T = typename Op::T>
DEVICE void reduce_runs(const runs_params &p) {
    const Run run(p);
    T *from = global<T>(p.in) + run.first * p.length, *to = global<T>(p.out) + run.first * p.out_stride;
    const int lead = lead_of<PACK_BYTES>(from), count = run.rows * p.length;
    Walk<Op> walk(p.length, lead);
    walk.along(Span<T, int>::dense(from, count, lead), p.flip, [&](int, const Pack<T> &pack) {
        const Pack<T> results = walk.scan(pack, false, p.flip);
        int last = walk.length - 1 - walk.column;
        T total = results.at[0];
        for (int i = 1; i < Pack<T>::size; i++)
            total = last >= i ? results.at[i] : total;
        if (last < Pack<T>::size && walk.row >= 0 && walk.row < run.rows)
            to[walk.row * p.out_stride] = total;
    });
}

#define RUN_KERNELS(name, Op)                                                                                \
    KERNEL(BLOCK_THREADS) scan_runs_##name(const runs_params p) {                                            \
        scan_runs<Op>(p);                                                                                    \
    }                                                                                                        \
    KERNEL(BLOCK_THREADS) reduce_runs_##name(const runs_params p) {                                          \
        reduce_runs<Op>(p);                                                                                  \
    }

FOR_EACH_OPERATOR(RUN_KERNELS)
