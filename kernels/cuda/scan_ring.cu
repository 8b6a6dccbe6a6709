/* A scan of long dense rows that reads and writes each element once, with the same bits on every run.
 *
 * In each round, every block takes the next tile into a ring of stages in shared memory. It publishes the
 * tile's total on arrival, and writes the tile SCAN_LAG rounds later, when the round's other totals have
 * long been there. Every block combines all of a round's totals in the same order, so all hold the same
 * carry. The launch is cooperative, so the blocks that one waits for are always running.
 *
 * The last warp of a block, its clerk, deals with the totals, and the others move the data. They meet at one
 * barrier in each round. A block that publishes round r has read round r - SCAN_LAG from all the others,
 * which by then had read round r - 2 SCAN_LAG: that round's mailboxes are free again. */
#include "mailbox.cuh"
#include "stage.cuh"

static_assert(SCAN_ROUNDS_KEPT >= 2 * SCAN_LAG && SCAN_LAG + 1 < SCAN_STAGES);
static_assert(SCAN_ROUNDS_KEPT * SCAN_BLOCKS_MAX <= MAILBOXES);

/* For each stage and warp: its total, which the clerk replaces with that of the warps before it, and then of
 * all the row before it. */
template <class T>
using Ledger = T[SCAN_STAGES][SCAN_WARPS_MAX];

/* Unlike __syncthreads, this may be reached in two places. */
DEVICE void meet() {
    asm volatile("barrier.sync 0;" ::: "memory");
}

DEVICE unsigned mailbox_of(unsigned round, unsigned block) {
    return round % SCAN_ROUNDS_KEPT * SCAN_BLOCKS_MAX + block;
}

/* This lane's share of one round's totals. */
template <class Op, class T = typename Op::T>
struct Inbox {
    static constexpr int COUNT = SCAN_BLOCKS_MAX / WARP;
    const unsigned lane = threadIdx.x % WARP;
    Letter<T> letters[COUNT];

    DEVICE void read(const ring_params &p, unsigned round) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (i * WARP + lane < gridDim.x)
                letters[i].read(p.state, mailbox_of(round, i * WARP + lane));
    }

    DEVICE bool is_complete(uint32_t tag) const {
        bool complete = true;
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            complete &= i * WARP + lane >= gridDim.x || letters[i].has(tag);
        return __all_sync(WHOLE_WARP, complete);
    }

    /* Of blocks begin to end. */
    DEVICE T total(unsigned begin, unsigned end) const {
        T totals[COUNT];
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            totals[i] = i * WARP + lane - begin < end - begin ? letters[i].total() : Op::identity();
        return lanes_total<Op>(tree_total<Op, COUNT>(totals));
    }
};

template <class Op, class T>
DEVICE void keep_ledger(const ring_params &p, Ledger<T> &ledger, unsigned warps) {
    const unsigned lane = threadIdx.x % WARP;
    Running<Op> carry;
    Inbox<Op> inbox = {};
#pragma unroll 1
    for (unsigned round = 0; round < p.rounds + SCAN_LAG; round++) {
        const unsigned due = round - SCAN_LAG;
        if (round >= SCAN_LAG) {
            while (!inbox.is_complete(p.first_tag + due))
                inbox.read(p, due);
            /* The tiles of its own row that precede this block's, and the next round's first. */
            unsigned mine = (due * gridDim.x + blockIdx.x) % p.tiles, next = (due + 1) * gridDim.x % p.tiles;
            T left = inbox.total(blockIdx.x - min(mine, blockIdx.x), blockIdx.x);
            T rest = inbox.total(gridDim.x - min(next, gridDim.x), gridDim.x);
            if (lane < warps) {
                T &entry = ledger[due % SCAN_STAGES][lane];
                left = Op::apply(left, entry);
                entry = mine > blockIdx.x ? carry.followed_by(left) : left;
            }
            if (next <= gridDim.x)
                carry = {};
            carry.add(rest);
        }
        meet();
        if (round + 1 >= SCAN_LAG)
            inbox.read(p, due + 1); /* early, to hide its latency */
        if (round < p.rounds) {
            T through = lanes_scan<Op>(lane < warps ? ledger[round % SCAN_STAGES][lane] : Op::identity());
            if (lane == WARP - 1)
                publish(p.state, mailbox_of(round, blockIdx.x), p.first_tag + round, through);
            T before = lanes_before<Op>(through);
            if (lane < warps)
                ledger[round % SCAN_STAGES][lane] = before;
        }
    }
}

/* A warp's share of its block's tile in one round. Past the last row it is empty. */
template <class Op, class T = typename Op::T>
struct Share {
    Span<T> in, out;
    int64_t first;

    DEVICE Share(const ring_params &p, unsigned round, unsigned warps) {
        unsigned tile = round * gridDim.x + blockIdx.x, row = tile / p.tiles;
        T *to = global<T>(p.out) + row * p.out_stride;
        int64_t length = row < p.rows ? p.length : 0;
        in = Span<T>::dense(global<T>(p.in) + row * p.in_stride, length, lead_of(to));
        out = Span<T>::dense(to, length, lead_of(to));
        first = (int64_t{tile - row * p.tiles} * warps + threadIdx.x / WARP) * Stage<Op>::ELEMENTS;
    }
};

template <class Op, class T>
DEVICE void move_tiles(const ring_params &p, Ledger<T> &ledger, unsigned warps) {
    constexpr int AHEAD = SCAN_STAGES - SCAN_LAG;
    extern __shared__ uint4 stages[];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    auto stage = [&](unsigned round) {
        return Stage<Op>{reinterpret_cast<Pack<T> *>(stages) +
                         (round % SCAN_STAGES * warps + warp) * WARP * ROW_PACKS};
    };
    auto fetch = [&](unsigned round) {
        const Share<Op> share(p, round, warps);
        if (round < p.rounds)
            stage(round).fetch(share.in, share.first, p.flip);
        async_close_group();
    };

#pragma unroll 1
    for (unsigned round = 0; round < AHEAD; round++)
        fetch(round);
    T through[SCAN_LAG + 1] = {}; /* this lane, in the rounds from the one that is due to the newest */
#pragma unroll 1
    for (unsigned round = 0; round < p.rounds + SCAN_LAG; round++) {
        const unsigned due = round - SCAN_LAG;
        for (int i = 0; i < SCAN_LAG; i++)
            through[i] = through[i + 1];
        if (round < p.rounds) {
            async_await<AHEAD - 1>();
            through[SCAN_LAG] = stage(round).total_through_lane(p.flip);
            if (lane == WARP - 1)
                ledger[round % SCAN_STAGES][warp] = through[SCAN_LAG];
        }
        meet();
        Pack<T> results[ROW_PACKS];
        if (round >= SCAN_LAG) {
            stage(due).scan(ledger[due % SCAN_STAGES][warp], lanes_before<Op>(through[0]), p.exclusive,
                            p.flip);
            stage(due).take(results);
        }
        fetch(round + AHEAD); /* into the stage just taken */
        const Share<Op> share(p, due, warps);
        if (round >= SCAN_LAG)
            stage(due).store(share.out, share.first, results);
    }
}

template <class Op, class T = typename Op::T>
DEVICE void scan_ring(const ring_params &p) {
    __shared__ Ledger<T> ledger;
    static_assert(sizeof ledger <= SCAN_STATIC_BYTES);
    const unsigned warps = blockDim.x / WARP - 1;
    if (threadIdx.x / WARP == warps)
        keep_ledger<Op>(p, ledger, warps);
    else
        move_tiles<Op>(p, ledger, warps);
}

#define SCAN_KERNEL(name, Op)                                                                                \
    KERNEL((SCAN_WARPS_MAX + 1) * WARP, 1) scan_ring_##name(const ring_params p) {                           \
        scan_ring<Op>(p);                                                                                    \
    }

FOR_EACH_OPERATOR(SCAN_KERNEL)
