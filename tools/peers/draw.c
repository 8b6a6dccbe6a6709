#include "tools/peers/draw.h"

#include "tools/bench/random.h"

/* A place in a random stream. C leaves the order of arguments open, so each statement rolls at most once. */
typedef struct dice {
    uint64_t next;
} dice;

static size_t below(dice *rolls, size_t limit) {
    return bench_random_bits(BENCH_STREAM_SHAPES, rolls->next++) % limit;
}

/* From 2^low up to, but not including, 2^high; each doubling is as likely as another. */
static size_t log_uniform(dice *rolls, unsigned low, unsigned high) {
    size_t base = (size_t)1 << (low + below(rolls, high - low));
    return base + below(rolls, base);
}

#define ONE_OF(rolls, choices) ((choices)[below(rolls, sizeof(choices) / sizeof *(choices))])

static size_t tokens(dice *rolls) {
    return log_uniform(rolls, 0, 13);
}

/* The widths of a transformer and of its MLP, as in BERT, GPT-2, Llama, Qwen and Mistral. */
static const size_t MODELS[][2] = {{768, 3072},   {1024, 4096},  {1600, 6400},  {2048, 5632},
                                   {3584, 18944}, {4096, 11008}, {4096, 14336}, {5120, 13824}};

/* The attention's output, or its queries, keys and values together. */
static void projection(dice *rolls, bench_work *work) {
    work->m = tokens(rolls);
    work->k = ONE_OF(rolls, MODELS)[0];
    work->n = below(rolls, 2) ? work->k : 3 * work->k;
}

static void mlp(dice *rolls, bench_work *work) {
    const size_t *widths = ONE_OF(rolls, MODELS);
    size_t up = below(rolls, 2);
    work->m = tokens(rolls);
    work->n = widths[up];
    work->k = widths[1 - up];
}

/* Queries times keys, or scores times values, for each head of each sequence. */
static void attention(dice *rolls, bench_work *work) {
    static const size_t lengths[] = {128, 197, 256, 384, 512, 577, 1024, 2048};
    static const size_t widths[] = {64, 80, 128}, heads[] = {8, 12, 16, 32};
    size_t length = ONE_OF(rolls, lengths), width = ONE_OF(rolls, widths), scores = below(rolls, 2);
    work->batch = ONE_OF(rolls, heads);
    work->batch <<= below(rolls, 4);
    work->m = length;
    work->n = scores ? length : width;
    work->k = scores ? width : length;
}

/* A 3 x 3 layer of a ResNet, by im2col: each stage halves the image and doubles the channels. */
static void convolution(dice *rolls, bench_work *work) {
    size_t stage = below(rolls, 4), side = 56 >> stage;
    work->m = side * side << below(rolls, 8);
    work->n = (size_t)64 << stage;
    work->k = 9 * work->n;
}

/* The trailing update of a blocked LU or Cholesky factorisation. */
static void rank_k(dice *rolls, bench_work *work) {
    work->k = (size_t)16 << below(rolls, 6);
    work->m = work->n = log_uniform(rolls, 10, 13) / work->k * work->k;
}

/* The inner products of a few long vectors. */
static void gram(dice *rolls, bench_work *work) {
    work->m = work->n = 8 * log_uniform(rolls, 0, 6);
    work->k = 1000 * log_uniform(rolls, 4, 10);
}

/* A matrix times a vector, or a vector times a matrix. */
static void vector(dice *rolls, bench_work *work) {
    size_t length = 8 * log_uniform(rolls, 7, 11), on_right = below(rolls, 2);
    work->m = on_right ? length : 1;
    work->n = on_right ? 1 : length;
    work->k = 8 * log_uniform(rolls, 7, 11);
}

/* As for the elements of a mesh. */
static void small_batch(dice *rolls, bench_work *work) {
    static const size_t sides[] = {4, 8, 12, 16, 24, 27, 32, 48, 64};
    work->m = work->k = ONE_OF(rolls, sides);
    work->n = ONE_OF(rolls, sides);
    work->batch = log_uniform(rolls, 9, 15);
}

static void odd(dice *rolls, bench_work *work) {
    work->m = log_uniform(rolls, 7, 12) | 1;
    work->n = log_uniform(rolls, 7, 12) | 1;
    work->k = log_uniform(rolls, 7, 12) | 1;
}

static const struct {
    const char *name;
    void (*draw)(dice *rolls, bench_work *work);
} FAMILIES[DRAW_FAMILIES] = {
    {"projection", projection},
    {"mlp", mlp},
    {"attention", attention},
    {"convolution", convolution},
    {"rank-k", rank_k},
    {"gram", gram},
    {"vector", vector},
    {"small batch", small_batch},
    {"odd", odd},
};

static bool too_large(const bench_work *work) {
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT; operand++)
        if (bench_work_count(work, operand) > DRAW_MAX_ELEMENTS)
            return true;
    return false;
}

const char *draw_shape(uint32_t seed, size_t index, bench_work *work) {
    dice rolls = {bench_random_bits(BENCH_STREAM_SHAPES, (uint64_t)seed << 32 | index)};
    size_t family = index % DRAW_FAMILIES;
    do {
        *work = (bench_work){.kind = BENCH_MATMUL, .batch = 1};
        FAMILIES[family].draw(&rolls, work);
    } while (too_large(work));
    work->transpose_a = below(&rolls, 2);
    work->transpose_b = below(&rolls, 2);
    return FAMILIES[family].name;
}
