#include "tools/peers/series.h"

#define P(power) ((size_t)1 << (power))

enum {
    F16 = 1 << BENCH_F16,
    F32 = 1 << BENCH_F32,
    F64 = 1 << BENCH_F64,
    U8 = 1 << BENCH_U8,
    I32 = 1 << BENCH_I32,
    I64 = 1 << BENCH_I64,
    MIN = 1 << WEFT_MIN,
    MAX = 1 << WEFT_MAX,
    SCAN = 1 << BENCH_SCAN,
    TRANSPOSE = 1 << BENCH_TRANSPOSE
};

static const size_t POWERS[] = {P(10), P(11), P(12), P(13), P(14), P(15), P(16), P(17), P(18), P(19),
                                P(20), P(21), P(22), P(23), P(24), P(25), P(26), P(27), P(28), 0};
static const size_t ODD[] = {1025, 9999, P(16) - 1, 300007, P(20) + 1, 3000017, P(24) - 1, 50000017, 0};
static const size_t SOME[] = {P(10), P(16), P(20), P(23), P(25), 0};
static const size_t LARGE[] = {P(26), 0}, LARGEST[] = {P(28), 0};
/* A tenth of this is still too large for a cache. */
static const size_t TENFOLD[] = {250000000, 0};

static const size_t ROWS[] = {8,     9,      16,    24,    32,    64,    100,   128,   256,
                              512,   1000,   1024,  2048,  4096,  4097,  P(13), P(14), P(15),
                              P(16), 100003, P(17), P(18), P(19), P(20), 0};

static const matrix_shape MATRICES[] = {
    {8192, 8192, 1},  {8191, 8193, 1},  {P(20), 64, 1},   {64, P(20), 1},  {P(23), 8, 1},   {8, P(23), 1},
    {20000001, 3, 1}, {3, 20000001, 1}, {1024, 1024, 64}, {49, 80, 17000}, {16, 16, P(18)}, {0},
};
static const matrix_shape SQUARES[] = {{8192, 8192, 1}, {8191, 8193, 1}, {0}};

const series SERIES[] = {
    {SET_SIZES, BENCH_VECTORS, .lengths = POWERS, .is_model = true},
    {SET_SIZES, SCAN, I32, .lengths = LARGEST},
    {SET_SIZES, SCAN, F32 | I32, .lengths = LARGEST, .against_copy = true},
    {SET_SIZES, BENCH_VECTORS, .lengths = ODD},
    {SET_SIZES, BENCH_VECTORS, .lengths = SOME, .in_offset = 1, .out_offset = 1},
    {SET_SIZES, BENCH_VECTORS, .lengths = SOME, .in_offset = 3},
    {SET_SIZES, BENCH_VECTORS, I32 | F64 | I64, .lengths = SOME},
    {SET_SIZES, BENCH_FOLDS, F32 | I64, MIN, .lengths = SOME},
    {SET_SIZES, BENCH_FOLDS, F64 | I32, MAX, .lengths = SOME},

    {SET_ROWS, BENCH_FOLDS, .lengths = LARGE, .row_lengths = ROWS, .against_copy = true, .is_model = true},
    {SET_ROWS, TRANSPOSE, .matrices = MATRICES, .is_model = true},
    {SET_ROWS, TRANSPOSE, U8 | F16 | F64, .matrices = SQUARES},

    {SET_HOST, BENCH_TRANSFERS, .lengths = LARGE, .is_model = true},
    {SET_HOST, BENCH_VECTORS, .lengths = LARGE, .on_host = true, .is_model = true},

    {SET_GROWTH, BENCH_VECTORS | BENCH_TRANSFERS, .lengths = TENFOLD, .is_model = true},
    {SET_GROWTH, BENCH_VECTORS, .lengths = TENFOLD, .on_host = true, .is_model = true},
    {0},
};
