/* Addressing, 16-byte packs, and one named wrapper for each memory instruction that C++ cannot spell. */
#pragma once

#include "params.h"

#define HAS_ASYNC_COPY (__CUDA_ARCH__ >= 800)
#define DEVICE __device__ __forceinline__
#define KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)

template <class T>
struct alignas(PACK_BYTES) Pack {
    static constexpr int size = PACK_BYTES / sizeof(T);
    T at[size];
};

template <class T>
DEVICE T *global(uint64_t address) {
    return reinterpret_cast<T *>(address);
}

template <class T>
DEVICE bool is_pack_aligned(const T *pointer) {
    return reinterpret_cast<uintptr_t>(pointer) % PACK_BYTES == 0;
}

template <class T>
DEVICE Pack<T> &pack_at(T *pointer) {
    return *reinterpret_cast<Pack<T> *>(pointer);
}

DEVICE uint64_t thread_in_grid() {
    return uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/* Calls visit(axis, coordinate) for the index-th position of the axes. */
template <class Visit>
DEVICE void for_coordinates(const kernel_axes &axes, uint64_t index, Visit visit) {
#pragma unroll 1
    for (int axis = axes.rank - 1; axis > 0; axis--) {
        uint64_t outer = index / axes.shape[axis];
        visit(axis, index - outer * axes.shape[axis]);
        index = outer;
    }
    visit(0, index);
}

/* Copies from global to shared memory that run in the background. A thread's own copies have landed once
 * it has awaited their group. */
#if HAS_ASYNC_COPY

/* Reads `valid` bytes, and writes zeros for the rest. */
template <int BYTES>
DEVICE void async_copy(uint32_t to, const void *from, int valid = BYTES) {
    if constexpr (BYTES == PACK_BYTES)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(valid)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(from), "n"(BYTES),
                     "r"(valid)
                     : "memory");
}

DEVICE void async_close_group() {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

template <int NEWER_GROUPS>
DEVICE void async_await() {
    asm volatile("cp.async.wait_group %0;" ::"n"(NEWER_GROUPS) : "memory");
}

#else

DEVICE void async_close_group() {}

template <int NEWER_GROUPS>
DEVICE void async_await() {}

#endif

DEVICE uint32_t shared_address(const void *pointer) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}
