/* Atomics on local and global memory. */
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable

#define BINS 64

__kernel void histogram(__global const uchar *samples, uint count, __global uint *totals) {
    __local uint bins[BINS];
    for (uint j = get_local_id(0); j < BINS; j += get_local_size(0))
        bins[j] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = get_global_id(0); j < count; j += get_global_size(0))
        atomic_inc(&bins[samples[j] % BINS]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = get_local_id(0); j < BINS; j += get_local_size(0))
        atomic_add(&totals[j], bins[j]);
}

inline void add_float(volatile __global float *sum, float value) {
    union {
        uint bits;
        float real;
    } seen, next;
    uint found = 0;
    do {
        seen.bits = found;
        next.real = seen.real + value;
        found = atomic_cmpxchg((volatile __global uint *)sum, seen.bits, next.bits);
    } while (found != seen.bits);
}

/* `cells` has one element for each operation. Those whose order shows leave what they found in `found`. */
__kernel void tally(__global const int *in, volatile __global int *cells, __global float *sum,
                    __global int2 *found) {
    int value = in[get_global_id(0)];
    atom_add(&cells[0], value);
    atomic_sub(&cells[1], value);
    atomic_min(&cells[2], value);
    atomic_max(&cells[3], value);
    atomic_min((volatile __global uint *)&cells[4], (uint)value);
    atomic_max((volatile __global uint *)&cells[5], (uint)value);
    atomic_and(&cells[6], ~(1 << (value & 15)));
    atomic_or(&cells[7], 1 << (value & 15));
    atomic_xor(&cells[8], value);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    found[get_global_id(0)] = (int2)(atomic_dec(&cells[9]), atomic_xchg(&cells[10], value));
    add_float(sum, value & 7);
}

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

__kernel void tally_64(__global const long *in, __global long *cells) {
    __local long group_sum;
    long value = in[get_global_id(0)];
    if (get_local_id(0) == 0)
        group_sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&group_sum, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atom_add(&cells[0], group_sum);
    atom_min(&cells[1], value);
    atom_max(&cells[2], value);
    atom_max((__global ulong *)&cells[3], (ulong)value);
    atom_xor(&cells[4], value);
    atom_inc(&cells[5]);
    for (long seen = 0, found; (found = atom_cmpxchg(&cells[6], seen, seen - value)) != seen;)
        seen = found;
}
#endif
