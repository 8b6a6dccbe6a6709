/* How scan and reduce share out their rows on a GPU. A team of `lanes` neighbouring work-items takes one
 * segment of one row, in steps of ITEMS elements to a lane. Neighbouring teams take neighbouring rows. So
 * a team as large as the group suits long rows, a small one short rows, and a team of one the columns of a
 * matrix. The group's size is a power of two. */

#ifdef SHORT_STEPS
#define ITEMS FOLD_SHORT_ITEM_ELEMENTS
#else
#define ITEMS FOLD_ITEM_ELEMENTS(ELEMENT_BYTES)
#endif

typedef struct segment {
    uint lane, lanes;
    long row, part, start;
    long length; /* 0 for a team past the last segment, which must still reach every barrier */
} segment;

INLINE void segment_move(segment *mine, long part, const kernel_split *split) {
    mine->part = part;
    mine->start = part * split->span;
    mine->length = part < split->parts ? long_min(split->span, split->length - mine->start) : 0;
}

INLINE segment segment_find(long first_group, const kernel_axes *axes, const kernel_split *split) {
    segment mine;
    mine.lanes = 1u << split->lane_bits;
    mine.lane = get_local_id(0) & (mine.lanes - 1);
    long team = item_number(first_group) >> split->lane_bits;
    mine.row = axes->count > 1 ? digit_take(&team, axes->count) : 0;
    segment_move(&mine, team, split);
    return mine;
}

/* This lane's first element. */
INLINE long segment_at(const segment *mine, const kernel_operand *operand, const kernel_axes *axes) {
    return operand_at(operand, axes, mine->row) + (mine->start + mine->lane) * operand->col_stride;
}

/* The segment's own element, in an operand that has one for each. */
INLINE long segment_slot(const segment *mine, const kernel_operand *operand, const kernel_axes *axes) {
    return operand_at(operand, axes, mine->row) + mine->part * operand->col_stride;
}

/* How many of a lane's ITEMS exist, in the step that begins `done` elements into the segment. */
INLINE int step_count(const segment *mine, long done, const kernel_split *split) {
    long left = mine->length - done - mine->lane;
    return left > 0 ? long_min((left + mine->lanes - 1) >> split->lane_bits, ITEMS) : 0;
}

/* Loads `count` elements, and IDENTITY for the rest. */
INLINE void step_load(element *values, global const element *in, long at, long stride, int count,
                      kernel_bits flip) {
    if (count == ITEMS) {
        UNROLL for (int i = 0; i < ITEMS; i++) {
            values[i] = in[at + i * stride];
        }
    } else {
        UNROLL for (int i = 0; i < ITEMS; i++) {
            values[i] = i < count ? in[at + i * stride] : identity_stored(flip);
        }
    }
    UNROLL for (int i = 0; i < ITEMS; i++) {
        values[i] = value_flip(values[i], flip);
    }
}

/* An inclusive scan in which every result is a balanced tree (Sklansky's). */
INLINE void items_scan(element *values) {
    UNROLL for (int level = 0; level < 4; level++) {
        UNROLL for (int i = 0; i < ITEMS; i++) {
            if (i >> level & 1)
                values[i] = combine(values[(i >> level << level) - 1], values[i]);
        }
    }
}

/* Of this lane's share of the segment. `in` is at its first element. */
INLINE element lane_total(const segment *mine, global const element *in, long stride,
                          const kernel_split *split) {
    running sum;
    running_start(&sum, IDENTITY);
    stride *= mine->lanes;
    for (long done = 0, at = 0; done < mine->length; done += mine->lanes * ITEMS, at += stride * ITEMS) {
        element values[ITEMS];
        step_load(values, in, at, stride, step_count(mine, done, split), split->flip);
        items_scan(values);
        running_add(&sum, values[ITEMS - 1]);
    }
    return sum.total;
}
