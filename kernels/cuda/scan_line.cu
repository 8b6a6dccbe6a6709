/* A scan of one dense row that reads and writes each element once, with the same bits on every run.
 *
 * In each round, every block takes the next tile into a ring of stages in shared memory. It publishes the
 * tile's total on arrival, and writes the tile SCAN_LAG rounds later, when the round's other totals have
 * long been there. Every block combines all of a round's totals in the same order, so all hold the same
 * carry. The launch is cooperative, so the blocks that one waits for are always running.
 *
 * A total travels in the same 64-bit word as its round's tag, so it needs no fence, and the queue never
 * repeats a tag. A block that publishes round r has read round r - SCAN_LAG from all the others, which by
 * then had read round r - 2 SCAN_LAG: that round's words are free again. A thread reads only the part of
 * a stage that it loaded itself, so the ring needs no barrier, and the input may be the output. */
#include "rows.cuh"

static_assert(SCAN_ROUNDS_KEPT >= 2 * SCAN_LAG && SCAN_LAG + 1 < SCAN_STAGES);

DEVICE uint64_t load_relaxed(const uint64_t *word) {
    uint64_t value;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

DEVICE void store_relaxed(uint64_t *word, uint64_t value) {
    asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

/* One block's total in one round, 32 bits to a word. */
template <class T>
struct Mailbox {
    static constexpr int WORDS = sizeof(T) / 4;
    uint64_t *first, seen[WORDS];
    uint32_t tag;

    DEVICE Mailbox(const line_params &p, int round, unsigned block) : tag(p.first_tag + round) {
        first = &global<queue_state>(p.state)->mail[0][(round & (SCAN_ROUNDS_KEPT - 1)) * SCAN_BLOCKS_MAX + block];
    }

    DEVICE void publish(T total) {
        for (int i = 0; i < WORDS; i++)
            store_relaxed(first + i * MAILBOXES,
                          uint64_t{tag} << 32 | static_cast<uint32_t>(uint64_t{to_bits(total)} >> 32 * i));
    }

    /* Starts the first read early, to hide its latency. */
    DEVICE void peek() {
        for (int i = 0; i < WORDS; i++)
            seen[i] = load_relaxed(first + i * MAILBOXES);
    }

    DEVICE T await() {
        uint64_t bits = 0;
        for (int i = 0; i < WORDS; i++) {
            while (seen[i] >> 32 != tag)
                seen[i] = load_relaxed(first + i * MAILBOXES);
            bits |= uint64_t{static_cast<uint32_t>(seen[i])} << 32 * i;
        }
        return from_bits<T>(bits);
    }
};

/* This thread's packs in each round's tile. A warp's packs are adjacent. */
template <class T>
struct Ring {
    static constexpr int N = Pack<T>::size, APART = WARP * N;
    Span<T> in;
    T *stages;
    int tile, mine, rounds;

    DEVICE Ring(const line_params &p, T *shared)
        : in{global<T>(p.in), 1, static_cast<int64_t>(p.begin), static_cast<int64_t>(p.end)}, stages(shared),
          tile(blockDim.x * ROW_PACKS * N),
          mine(threadIdx.x / WARP * ROW_PACKS * APART + threadIdx.x % WARP * N), rounds(p.rounds) {}

    DEVICE int64_t position(int round) const {
        return (int64_t{round} * gridDim.x + blockIdx.x) * tile + mine;
    }

    DEVICE T *stage(int round) const {
        return stages + static_cast<unsigned>(round) % SCAN_STAGES * tile + mine;
    }

    DEVICE void fetch(int round, T padding) const {
        int64_t at = position(round);
        if (in.holds(at, (ROW_PACKS - 1) * APART + N)) {
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                async_copy<PACK_BYTES>(shared_address(stage(round) + i * APART), in.base + at + i * APART);
        } else if (round < rounds) {
            Pack<T> packs[ROW_PACKS];
            in.load_packs(packs, at, APART, padding);
#pragma unroll
            for (int i = 0; i < ROW_PACKS; i++)
                pack_at(stage(round) + i * APART) = packs[i];
        }
        async_close_group();
    }

    DEVICE void read(int round, Pack<T> (&packs)[ROW_PACKS]) const {
#pragma unroll
        for (int i = 0; i < ROW_PACKS; i++)
            packs[i] = pack_at(stage(round) + i * APART);
    }
};

/* The block has at least as many threads as the grid has blocks. */
template <class Op, class T = typename Op::T>
DEVICE void scan_line(const line_params &p) {
    constexpr int AHEAD = SCAN_STAGES - SCAN_LAG;
    extern __shared__ uint4 stages[];
    /* From each warp: its part of a tile; its share of a round's totals; and of those before this block. */
    __shared__ T of_tile[SCAN_STAGES][SCAN_WARPS_MAX], of_round[2][SCAN_WARPS_MAX],
        of_left[2][SCAN_WARPS_MAX];
    static_assert(sizeof of_tile + sizeof of_round + sizeof of_left <= SCAN_STATIC_BYTES);

    const Ring<T> ring(p, reinterpret_cast<T *>(stages));
    const Span<T> out = {global<T>(p.out), 1, ring.in.begin, ring.in.end};
    const T none = Op::identity(), padding = Op::turn(none, p.flip);
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
    const int rounds = p.rounds, lag = min(rounds, SCAN_LAG);
    Running<Op> carry;
    Pack<T> packs[ROW_PACKS];

#pragma unroll 1
    for (int round = 0; round < AHEAD; round++)
        ring.fetch(round, padding);
#pragma unroll 1
    for (int round = 0; round < rounds + lag; round++) {
        int due = round - lag, side = round & 1;
        bool listens = due >= 0 && threadIdx.x < gridDim.x;
        Mailbox<T> theirs(p, due, threadIdx.x);
        if (listens)
            theirs.peek();
        if (round < rounds) {
            async_await<AHEAD - 1>();
            ring.read(round, packs);
            T part = lanes_total<Op>(packs_total<Op>(packs, p.flip));
            if (lane == 0)
                of_tile[round % SCAN_STAGES][warp] = part;
        }
        T total = listens ? theirs.await() : none;
        T whole = lanes_total<Op>(total), left = lanes_total<Op>(threadIdx.x < blockIdx.x ? total : none);
        if (lane == 0) {
            of_round[side][warp] = whole;
            of_left[side][warp] = left;
        }
        __syncthreads();

        if (warp == 0 && round < rounds) {
            T own = lanes_total<Op>(lane < warps ? of_tile[round % SCAN_STAGES][lane] : none);
            if (lane == 0)
                Mailbox<T>(p, round, blockIdx.x).publish(own);
        }
        if (due >= 0)
            ring.read(due, packs);
        ring.fetch(round + AHEAD, padding); /* into the stage just read */
        if (due < 0)
            continue;
        T before = lanes_total<Op>(Op::apply(lane < warps ? of_left[side][lane] : none,
                                             lane < warp ? of_tile[due % SCAN_STAGES][lane] : none));
#pragma unroll
        for (int i = 0; i < ROW_PACKS; i++)
            packs[i] = scan_packs(packs[i], carry, before, p.exclusive, p.flip);
        out.store_packs(packs, ring.position(due), Ring<T>::APART);
        carry.add(lanes_total<Op>(lane < warps ? of_round[side][lane] : none));
    }
}

#define SCAN_KERNEL(name, Op)                                                                                \
    KERNEL(SCAN_WARPS_MAX *WARP, 1) scan_line_##name(const line_params p) {                                  \
        scan_line<Op>(p);                                                                                    \
    }

FOR_EACH_OPERATOR(SCAN_KERNEL)
