/* Turning a matrix of bytes whose lines start anywhere, with whole aligned words to and from memory.
 *
 * A warp copies the words that cover a piece of a source column into shared memory, as they are. After the
 * barrier, each thread gathers the four bytes of an aligned word of the target. A row's first such word may
 * start up to three columns before the tile, so tiles overlap by that much in what they read, and never in
 * what they write. Only a word that straddles the matrix's edge moves a byte at a time. */
#include "copy.cuh"

constexpr int WORD = 4, OVERLAP = WORD - 1, ITEMS = 16;
constexpr int COLUMNS = TRANSPOSE_BYTES_COLS + WORD, ROW_WORDS = COLUMNS / WORD;
constexpr int COLUMN_STEP = TRANSPOSE_THREADS_MAX / WARP, ROW_STEP = TRANSPOSE_THREADS_MAX / ROW_WORDS;
static_assert(TRANSPOSE_BYTES_ROWS + OVERLAP == WARP * WORD && ITEMS * COLUMN_STEP == COLUMNS);
static_assert(ITEMS * ROW_STEP == WARP * WORD && TRANSPOSE_THREADS_MAX == 2 * COLUMNS);
static_assert(COLUMN_STEP % WORD == 0 && ROW_STEP % WORD == 0, "a thread's lines are all aligned alike");

/* Every fourth column is a neighbour here, in the next bank, since that is how a warp reads them. */
using Columns = uint32_t[WORD][ROW_WORDS][WARP + 1];

DEVICE int misalignment(const uint8_t *address) {
    return reinterpret_cast<uintptr_t>(address) % WORD;
}

/* The indices that lie inside the matrix, counted from the tile's first. */
struct Inside {
    int begin, end;

    DEVICE Inside(int64_t first, uint64_t extent)
        : begin(first > 0 ? -WORD : -static_cast<int>(first)), end(min(extent - first, uint64_t{COLUMNS})) {}

    DEVICE bool has(int index, int count = 1) const {
        return index >= begin && index + count <= end;
    }
};

DEVICE void read_words(Columns &tile, const uint8_t *corner, int64_t stride, Inside rows, Inside cols) {
    const int col = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const int row = lane * WORD - misalignment(corner + col * stride);
    if (!rows.has(row, WORD))
        return;
    const uint8_t *from = corner + col * stride + row;
    uint32_t words[ITEMS] = {};
#pragma unroll
    for (int i = 0; i < ITEMS; i++, from += COLUMN_STEP * stride)
        if (cols.has(col + i * COLUMN_STEP))
            words[i] = *reinterpret_cast<const uint32_t *>(from);
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        tile[col % WORD][col / WORD + i * COLUMN_STEP / WORD][lane] = words[i];
}

/* A thread for each end of each column. */
DEVICE void read_ends(Columns &tile, const uint8_t *corner, int64_t stride, Inside rows, Inside cols) {
    const int col = threadIdx.x / 2, skipped = misalignment(corner + col * stride);
    const int word = (skipped + (threadIdx.x % 2 ? rows.end : rows.begin)) & -WORD;
    if (word < 0 || word >= WARP * WORD || !cols.has(col) || rows.has(word - skipped, WORD))
        return;
    for (int at = word; at < word + WORD; at++)
        if (rows.has(at - skipped))
            reinterpret_cast<uint8_t *>(tile[col % WORD][col / WORD])[at] =
                corner[col * stride + at - skipped];
}

DEVICE void write_rows(const Columns &tile, const uint8_t *source, int64_t source_stride, uint8_t *corner,
                       int64_t stride, Inside rows, Inside cols) {
    const int row = threadIdx.x / ROW_WORDS, word = threadIdx.x % ROW_WORDS;
    const int col = word * WORD + OVERLAP - misalignment(corner + row * stride + OVERLAP);
    if (word * WORD >= TRANSPOSE_BYTES_COLS)
        return;
    auto column = [&](int at) {
        return reinterpret_cast<const uint8_t *>(tile[at % WORD][at / WORD]) + row +
               misalignment(source + at * source_stride);
    };
    const int height = min(rows.end, int{TRANSPOSE_BYTES_ROWS}) - row;
    uint8_t *to = corner + row * stride + col;
    if (cols.has(col, WORD)) {
        const uint8_t *bytes[WORD] = {column(col), column(col + 1), column(col + 2), column(col + 3)};
#pragma unroll
        for (int down = 0; down < ITEMS * ROW_STEP; down += ROW_STEP, to += ROW_STEP * stride) {
            uint32_t gathered = 0;
            for (int j = 0; j < WORD; j++)
                gathered |= uint32_t{bytes[j][down]} << 8 * j;
            if (down < height)
                *reinterpret_cast<uint32_t *>(to) = gathered;
        }
        return;
    }
#pragma unroll 1
    for (int j = max(cols.begin - col, 0); j < min(cols.end - col, WORD); j++)
        for (int down = 0; down < height; down += ROW_STEP)
            to[down * stride + j] = column(col + j)[down];
}

KERNEL(TRANSPOSE_THREADS_MAX, 3) transpose_bytes(const transpose_params p) {
    __shared__ Columns tile;
    const unsigned tiles_across = (p.cols + OVERLAP - 1) / TRANSPOSE_BYTES_COLS + 1,
                   tiles_down = (p.rows - 1) / TRANSPOSE_BYTES_ROWS + 1, band = blockIdx.x / tiles_across;
    const int64_t top = int64_t{band % tiles_down} * TRANSPOSE_BYTES_ROWS,
                  left = int64_t{blockIdx.x % tiles_across} * TRANSPOSE_BYTES_COLS - OVERLAP;
    const int64_t from_stride = p.copy.from.col_stride, to_stride = p.copy.to.row_stride;
    const Inside rows(top, p.rows), cols(left, p.cols);
    uint8_t *from, *to;
    locate(p.copy, band / tiles_down, from, to);
    from += left * from_stride + top;

    read_words(tile, from, from_stride, rows, cols);
    read_ends(tile, from, from_stride, rows, cols);
    __syncthreads();
    write_rows(tile, from, from_stride, to + top * to_stride + left, to_stride, rows, cols);
}
