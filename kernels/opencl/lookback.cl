/* Reduce and scan for GPUs in one launch, so close together that the second read comes from cache. A group
 * totals one segment of a dense row, a tile, and posts that on a board. Above the tiles is a tree: whoever
 * has the last of FAN nodes also posts their total, one level up. What precedes a tile is then the earlier
 * siblings of its ancestors, one node for each work-item to fetch. The group scans its tile from their total.
 *
 * OpenCL does not promise that an earlier group runs while a later one waits. So a group that has asked
 * PATIENCE times for a node takes the tile that would have posted it, and does that itself. A group thus
 * finishes even if no other ever runs. A node's bits depend only on the input, never on who posts it. Any
 * group may read any of `in`, so it must not be `out`.
 *
 * Nor does OpenCL order the accesses of two groups. They share only the board, and only through atomics: each
 * word holds 16 bits of a total and a mark of its own, so no word vouches for another. */

#define FAN (1 << LOOKBACK_FAN_BITS)
#define WORDS LOOKBACK_WORDS(ELEMENT_BYTES)
#define POSTED 0x10000u
#define PATIENCE 256
#define SIDE 16 /* the group's work-items, as a square */

typedef struct board {
    volatile global uint *words;
    long word_stride;
    uint tiles;
} board;

/* A node's first word. Each level has half the room of the one below. */
INLINE volatile global uint *node_at(const board *posts, uint level, uint node) {
    return posts->words + (2 * posts->tiles - (2 * posts->tiles >> level) + node);
}

INLINE uint tile_ancestor(uint tile, uint level) {
    return tile >> level * LOOKBACK_FAN_BITS;
}

INLINE void node_post(const board *posts, uint level, uint node, element total) {
    uint id = get_local_id(0);
    if (id < WORDS) {
        uint part = (ushort)(JOIN(as_, BITS)(total) >> 16 * id);
        atomic_xchg(node_at(posts, level, node) + id * posts->word_stride, POSTED | part);
    }
}

INLINE bool node_fetch(const board *posts, uint level, uint node, element *total) {
    uint marks = POSTED;
    BITS bits = 0;
    UNROLL for (int i = 0; i < WORDS; i++) {
        uint word = atomic_or(node_at(posts, level, node) + i * posts->word_stride, 0);
        marks &= word;
        bits |= (BITS)(ushort)word << 16 * i;
    }
    *total = JOIN(as_, ELEMENT)(bits);
    return marks != 0;
}

INLINE element side_total(local const element *from, uint stride) {
    element values[SIDE];
    UNROLL for (int i = 0; i < SIDE; i++) {
        values[i] = from[i * stride];
    }
    UNROLL for (int i = SIDE - 1; i > 0; i--) {
        values[i & (i - 1)] = combine(values[i & (i - 1)], values[i]);
    }
    return values[0];
}

typedef struct meeting {
    element values[LOOKBACK_GROUP_SIZE], columns[SIDE];
    int awaited; /* the last tile of a node that is missing, or -1 */
} meeting;

/* Totals one value from each work-item. Returns what was awaited when they all had arrived. */
INLINE int group_meet(local meeting *group, element value, element *total) {
    uint id = get_local_id(0);
    group->values[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    int awaited = group->awaited;
    if (id < SIDE)
        group->columns[id] = side_total(group->values + id, SIDE);
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = side_total(group->columns, 1);
    return awaited;
}

/* Totals the earlier siblings of the tile's ancestors, on the levels whose bits are set. Returns -1, or else
 * a tile whose posts are needed first. */
INLINE int siblings_total(const board *posts, uint tile, uint levels, int patience, local meeting *group,
                          element *total) {
    uint id = get_local_id(0), level = id / FAN, ancestor = tile_ancestor(tile, level);
    uint node = ancestor / FAN * FAN + id % FAN;
    element fetched = IDENTITY;
    if ((levels >> level & 1) && node < ancestor) {
        bool found = false;
        for (int asked = 0; asked < patience && !found; asked++)
            found = node_fetch(posts, level, node, &fetched);
        if (!found)
            atomic_max(&group->awaited, (int)((node + 1) << level * LOOKBACK_FAN_BITS) - 1);
    }
    return group_meet(group, fetched, total);
}

/* Posts the tile, and each node that it ends. Returns as siblings_total. */
INLINE int tile_post(const board *posts, uint tile, element total, int patience, local meeting *group) {
    node_post(posts, 0, tile, total);
    int awaited = -1;
    for (uint level = 0; awaited < 0 && tile_ancestor(tile, level) % FAN == FAN - 1; level++) {
        element siblings;
        awaited = siblings_total(posts, tile, 1u << level, patience, group, &siblings);
        total = combine(siblings, total);
        if (awaited < 0)
            node_post(posts, level + 1, tile_ancestor(tile, level + 1), total);
    }
    return awaited;
}

kernel void board_clear(long first_group, kernel_axes axes, kernel_split split, global uint *words,
                        kernel_operand words_layout) {
    long at = item_number(first_group);
    if (at < WORDS * words_layout.col_stride)
        words[at] = 0;
}

kernel __attribute__((reqd_work_group_size(LOOKBACK_GROUP_SIZE, 1, 1))) void
scan_tiles(long first_group, kernel_axes axes, kernel_split split, global const element *in,
           kernel_operand in_layout, global element *out, kernel_operand out_layout, global uint *words,
           kernel_operand words_layout, local element *totals) {
    local meeting group;
    /* These are so already. As constants they free registers for more groups. */
    split.lane_bits = LOOKBACK_GROUP_BITS;
    in_layout.col_stride = out_layout.col_stride = 1;

    segment mine = segment_find(first_group, &axes, &split);
    board posts = {words + mine.row * LOOKBACK_NODES(split.parts), words_layout.col_stride, split.parts};
    long own = mine.part;

    element start;
    for (int patience = PATIENCE;; patience = 1) {
        if (get_local_id(0) == 0)
            group.awaited = -1;
        element total = lane_total(&mine, in + segment_at(&mine, &in_layout, &axes), 1, &split);
        group_meet(&group, total, &total);
        int awaited = tile_post(&posts, mine.part, total, patience, &group);
        if (awaited < 0)
            awaited = siblings_total(&posts, own, ~0u, patience, &group, &start);
        if (awaited < 0)
            break;
        segment_move(&mine, awaited, &split);
        barrier(CLK_GLOBAL_MEM_FENCE); /* so that the group finds its own posts */
    }
    segment_move(&mine, own, &split);
    segment_scan(&mine, start, in + segment_at(&mine, &in_layout, &axes), 1,
                 out + segment_at(&mine, &out_layout, &axes), 1, &split, totals);
}
