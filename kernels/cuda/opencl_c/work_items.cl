/* Work-item functions and fences.
 *
 * opencl_c_specialise may exchange the grid's x with its y or z in the PTX. LLVM takes those two to be below
 * 65536, so they are read where it cannot see. */

__WEFT uint __weft_axis(uint axis, uint x, uint y, uint z, uint otherwise) {
    return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : otherwise;
}

#define __WEFT_GRID(name)                                                                                    \
    __WEFT uint __weft_##name(uint axis, uint otherwise) {                                                   \
        uint value = otherwise;                                                                              \
        if (axis == 0)                                                                                       \
            value = __nvvm_read_ptx_sreg_##name##_x();                                                       \
        else if (axis == 1)                                                                                  \
            __asm__("mov.u32 %0, %%" #name ".y;" : "=r"(value));                                             \
        else if (axis == 2)                                                                                  \
            __asm__("mov.u32 %0, %%" #name ".z;" : "=r"(value));                                             \
        __builtin_assume(value <= INT_MAX);                                                                  \
        return value;                                                                                        \
    }
__WEFT_GRID(ctaid)
__WEFT_GRID(nctaid)

__WEFT size_t _Z12get_group_idj(uint axis) {
    return __weft_ctaid(axis, 0);
}

__WEFT size_t _Z14get_num_groupsj(uint axis) {
    return __weft_nctaid(axis, 1);
}

__WEFT size_t _Z12get_local_idj(uint axis) {
    return __weft_axis(axis, __nvvm_read_ptx_sreg_tid_x(), __nvvm_read_ptx_sreg_tid_y(),
                       __nvvm_read_ptx_sreg_tid_z(), 0);
}

__WEFT size_t _Z14get_local_sizej(uint axis) {
    return __weft_axis(axis, __nvvm_read_ptx_sreg_ntid_x(), __nvvm_read_ptx_sreg_ntid_y(),
                       __nvvm_read_ptx_sreg_ntid_z(), 1);
}

__WEFT size_t _Z13get_global_idj(uint axis) {
    return _Z12get_group_idj(axis) * _Z14get_local_sizej(axis) + _Z12get_local_idj(axis);
}

__WEFT size_t _Z15get_global_sizej(uint axis) {
    return _Z14get_num_groupsj(axis) * _Z14get_local_sizej(axis);
}

__WEFT size_t _Z17get_global_offsetj(uint axis) {
    return 0;
}

/* opencl_c_specialise finds the 1 by its comment. */
__WEFT uint _Z12get_work_dimv(void) {
    uint rank;
    __asm__("mov.u32 %0, 1; // weft rank" : "=r"(rank));
    return rank;
}

/* libclc's fences reach only the group, but kernels use them to publish results to other groups. */
__WEFT void _Z9mem_fencej(cl_mem_fence_flags flags) {
    if (flags & CLK_GLOBAL_MEM_FENCE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}

__WEFT void _Z14read_mem_fencej(cl_mem_fence_flags flags) {
    _Z9mem_fencej(flags);
}

__WEFT void _Z15write_mem_fencej(cl_mem_fence_flags flags) {
    _Z9mem_fencej(flags);
}
