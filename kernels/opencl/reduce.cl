/* Reduce for GPUs: one result for each segment. Each lane totals its share alone, and the team then joins
 * its lanes as a tree in local memory, with a barrier between the levels. Groups never communicate: where a
 * row has several segments, a later launch reduces their results. */

kernel void reduce_segments(long first_group, kernel_axes axes, kernel_split split, global const element *in,
                            kernel_operand in_layout, global element *out, kernel_operand out_layout,
                            local element *totals) {
    segment mine = segment_find(first_group, &axes, &split);
    uint id = get_local_id(0);
    totals[id] = lane_total(&mine, in + segment_at(&mine, &in_layout, &axes), in_layout.col_stride, &split);
    for (uint distance = (1u << split.lane_bits) / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (mine.lane < distance)
            totals[id] = combine(totals[id], totals[id + distance]);
    }
    if (mine.lane == 0 && mine.length > 0)
        out[segment_slot(&mine, &out_layout, &axes)] = value_flip(totals[id], split.flip);
}
