/* weft_for. Each group takes `share` consecutive values of i, and its work-items take turns along them, so
 * that neighbours read neighbours. WEFT_ITEMS calls go unchecked at a time, which lets their loads start
 * together. In a group of one, which is what a CPU gets, this is a plain loop for the compiler to vectorise.
 */
WEFT_KERNEL void weft_for(ulong weft_count, ulong weft_share WEFT_PARAMETERS) {
    ulong weft_i = WEFT_GROUP_ID * weft_share;
    ulong weft_end = weft_i + min(weft_count - weft_i, weft_share);
    ulong weft_steps = (weft_end - weft_i) / (WEFT_GROUP * WEFT_ITEMS);
    for (weft_i += WEFT_LOCAL_ID; weft_steps > 0; weft_steps--, weft_i += WEFT_GROUP * WEFT_ITEMS) {
#pragma unroll
        for (uint weft_j = 0; weft_j < WEFT_ITEMS; weft_j++)
            weft_body(weft_i + weft_j * WEFT_GROUP WEFT_ARGUMENTS);
    }
#if WEFT_GROUP * WEFT_ITEMS > 1
#pragma unroll 1
    for (; weft_i < weft_end; weft_i += WEFT_GROUP)
        weft_body(weft_i WEFT_ARGUMENTS);
#endif
}
