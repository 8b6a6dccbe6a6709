/* The work-item functions. */

size_t flat_id(void) {
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

/* 29 answers for each work-item: the rank, then seven for each of three axes and for one that no launch has.
 */
__kernel void ask_everything(__global uint *answers, uint absent_axis) {
    __global uint *out = answers + 29 * flat_id();
    *out++ = get_work_dim();
    for (uint k = 0; k < 4; k++) {
        uint axis = k < 3 ? k : absent_axis;
        *out++ = get_global_id(axis);
        *out++ = get_local_id(axis);
        *out++ = get_group_id(axis);
        *out++ = get_global_offset(axis);
        *out++ = get_global_size(axis);
        *out++ = get_local_size(axis);
        *out++ = get_num_groups(axis);
    }
}
