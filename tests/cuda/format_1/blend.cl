/* The source of blend.ptx. That file is frozen: it stands for those that users have stored. */
typedef struct weights {
    float near, far;
    int count;
} weights;

__kernel void blend(__global const float *in, __global float *out, __local uchar *marks, __local float *tile,
                    __constant float *bias, weights by) {
    size_t i = get_global_id(0), at = get_local_id(0);
    marks[at] = i < (size_t)by.count;
    tile[at] = marks[at] ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (marks[at])
        out[i] = by.near * tile[at] + by.far * tile[get_local_size(0) - 1 - at] + bias[0];
}

__kernel __attribute__((reqd_work_group_size(2, 1, 1))) void where(__global uint *out) {
    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    out[row * get_global_size(0) + get_global_id(0)] = (uint)row * 4 + get_work_dim();
}
