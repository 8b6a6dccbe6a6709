/* A team's scan of its segment on a GPU.
 *
 * A step loads its elements striped over the team, which coalesces, and passes them through local memory so
 * that each lane holds a consecutive run. The lanes scan their runs, the team scans the runs' totals, and
 * the results go back the same way. An element is read and later written by the same work-item, so `in`
 * may be `out`.
 *
 * A barrier separates each write to local memory from every read by another work-item. A step needs none at
 * its end: the next one first writes only the slots that the same item has just read. */

/* The padding keeps both the striped and the consecutive order free of bank conflicts. */
INLINE uint slot_pad(uint slot) {
    return slot + slot / (2 * ITEMS);
}

INLINE void step_store(const element *values, global element *out, long at, long stride, int count,
                       kernel_bits flip) {
    UNROLL for (int i = 0; i < ITEMS; i++) {
        if (i < count)
            out[at + i * stride] = value_flip(values[i], flip);
    }
}

/* Hillis and Steele's scan over each team, between the two halves of `totals` in turn. Returns the half
 * that holds the inclusive results. */
INLINE local element *team_scan(local element *totals, element total, uint lane, uint lanes) {
    uint id = get_local_id(0), size = get_local_size(0), current = 0;
    totals[id] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < lanes; distance *= 2) {
        if (lane >= distance)
            total = combine(totals[current + id - distance], total);
        current ^= size;
        totals[current + id] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return totals + current;
}

/* `in` and `out` are at this lane's first element, and `start` is the total of all before the segment. */
INLINE void segment_scan(const segment *mine, element start, global const element *in, long in_stride,
                         global element *out, long out_stride, const kernel_split *split,
                         local element *totals) {
    uint id = get_local_id(0), lanes = mine->lanes;
    local element *stage = totals + 2 * get_local_size(0);
    uint striped = (id - mine->lane) * ITEMS + mine->lane, consecutive = slot_pad(id * ITEMS);
    running carry;
    running_start(&carry, start);

    for (long done = 0; done < split->span; done += lanes * ITEMS) {
        int count = step_count(mine, done, split);
        element values[ITEMS];
        step_load(values, in, done * in_stride, lanes * in_stride, count, split->flip);
        UNROLL for (int i = 0; i < ITEMS; i++) {
            stage[slot_pad(striped + i * lanes)] = values[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int i = 0; i < ITEMS; i++) {
            values[i] = stage[consecutive + i];
        }
        items_scan(values);

        local element *scanned = team_scan(totals, values[ITEMS - 1], mine->lane, lanes);
        element before = mine->lane > 0 ? scanned[id - 1] : IDENTITY;
        UNROLL for (int i = 0; i < ITEMS; i++) {
            element own = !split->exclusive ? values[i] : i > 0 ? values[i - 1] : IDENTITY;
            stage[consecutive + i] = combine(carry.total, combine(before, own));
        }
        running_add(&carry, scanned[id | (lanes - 1)]);
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLL for (int i = 0; i < ITEMS; i++) {
            values[i] = stage[slot_pad(striped + i * lanes)];
        }
        step_store(values, out, done * out_stride, lanes * out_stride, count, split->flip);
    }
}
