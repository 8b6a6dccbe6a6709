/* One pass of weft_aggregate: each group combines `share` terms into one element of `out`. It is compiled
 * twice, as WEFT_FOLD: once for the user's terms, and once for the results of the pass before.
 *
 * A work-item keeps WEFT_ITEMS short running totals, which then meet in a tree, as the work-items' do. So the
 * order depends on the sizes alone, and a sum's error grows with the tree's depth. */
WEFT_KERNEL void WEFT_FOLD(ulong weft_count, ulong weft_share, __global WEFT_TYPE *weft_out,
                           ulong weft_out_at WEFT_FOLD_PARAMETERS) {
    ulong weft_i = WEFT_GROUP_ID * weft_share;
    ulong weft_end = weft_i + min(weft_count - weft_i, weft_share);
    ulong weft_steps = (weft_end - weft_i) / (WEFT_GROUP * WEFT_ITEMS);
    WEFT_TYPE weft_totals[WEFT_ITEMS], weft_total = weft_identity();
#pragma unroll
    for (uint weft_j = 0; weft_j < WEFT_ITEMS; weft_j++)
        weft_totals[weft_j] = weft_total;
#pragma unroll 1
    for (weft_i += WEFT_LOCAL_ID; weft_steps > 0; weft_steps--, weft_i += WEFT_GROUP * WEFT_ITEMS) {
#pragma unroll
        for (uint weft_j = 0; weft_j < WEFT_ITEMS; weft_j++)
            weft_totals[weft_j] =
                weft_combine(weft_totals[weft_j], WEFT_FOLD_TERM(weft_i + weft_j * WEFT_GROUP));
    }
    for (; weft_i < weft_end; weft_i += WEFT_GROUP)
        weft_total = weft_combine(weft_total, WEFT_FOLD_TERM(weft_i));
#pragma unroll
    for (uint weft_j = WEFT_ITEMS - 1; weft_j > 0; weft_j--) {
        uint weft_parent = weft_j & (weft_j - 1);
        weft_totals[weft_parent] = weft_combine(weft_totals[weft_parent], weft_totals[weft_j]);
    }
    weft_total = weft_combine(weft_totals[0], weft_total);

#if WEFT_GROUP > 1
    WEFT_LOCAL WEFT_TYPE weft_shared[WEFT_GROUP];
    uint weft_own = (uint)WEFT_LOCAL_ID;
    for (uint weft_half = WEFT_GROUP / 2; weft_half > 0; weft_half /= 2) {
        /* Each round writes a half that no earlier round touched, so one barrier will do. */
        if (weft_own >= weft_half && weft_own < 2 * weft_half)
            weft_shared[weft_own] = weft_total;
        WEFT_BARRIER();
        if (weft_own < weft_half)
            weft_total = weft_combine(weft_total, weft_shared[weft_own + weft_half]);
    }
#endif
    if (WEFT_LOCAL_ID == 0)
        weft_out[weft_out_at + WEFT_GROUP_ID] = weft_total;
}
#undef WEFT_FOLD
#undef WEFT_FOLD_PARAMETERS
#undef WEFT_FOLD_TERM
