/* A view is a typed, strided window on a buffer or on plain host memory. It is a value and owns nothing.
 *
 * Every operation takes any valid view: a call that names plain host memory moves the data itself and is
 * done with that memory when it returns. Where an output overlaps an input, the result is as if the
 * inputs were read first; in-place calls and disjoint blocks of one matrix cost no copy. A stride may be
 * negative, and an input's may be 0; an output that overlaps itself is refused. Bytes outside an output
 * view are never written.
 *
 * A view is valid if its elements lie inside its buffer (or its host address is a multiple of the
 * element size), and neither they nor the range that they span exceed 2^60 bytes. */
#ifndef WEFT_VIEW_H
#define WEFT_VIEW_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

typedef enum weft_dtype {
    WEFT_I8 = 1,
    WEFT_U8,
    WEFT_I16,
    WEFT_U16,
    WEFT_I32,
    WEFT_U32,
    WEFT_I64,
    WEFT_U64,
    WEFT_F16,
    WEFT_BF16,
    WEFT_F32,
    WEFT_F64
} weft_dtype;

/* An element's bytes; 0 for a value that is no type. */
WEFT_API size_t weft_dtype_size(weft_dtype dtype);

/* Such as "f32". Never NULL. */
WEFT_API const char *weft_dtype_name(weft_dtype dtype);

#define WEFT_MAX_RANK 8

typedef struct weft_view {
    weft_buffer *buffer; /* or NULL, and then: */
    void *host;
    size_t offset; /* of the first element; in elements, as are the strides */
    weft_dtype dtype;
    int32_t rank;
    size_t shape[WEFT_MAX_RANK];
    ptrdiff_t strides[WEFT_MAX_RANK];
} weft_view;

/* Dense views from the start of a buffer or from a host address. Matrices are row-major. */
WEFT_API weft_view weft_vector(weft_buffer *buffer, weft_dtype dtype, size_t count);
WEFT_API weft_view weft_matrix(weft_buffer *buffer, weft_dtype dtype, size_t rows, size_t cols);
WEFT_API weft_view weft_host_scalar(const void *data, weft_dtype dtype);
WEFT_API weft_view weft_host_vector(const void *data, weft_dtype dtype, size_t count);
WEFT_API weft_view weft_host_matrix(const void *data, weft_dtype dtype, size_t rows, size_t cols);

/* An array of any rank, as NumPy and Python's buffer protocol describe one: `data` is its first element, and
 * its strides are in bytes. NULL strides mean dense and row-major. A step that is no whole number of elements
 * is an impossible request, as below. */
WEFT_API weft_view weft_host_array(const void *data, weft_dtype dtype, int rank, const size_t *shape,
                                   const ptrdiff_t *stride_bytes);

/* These move no data, and count axes from 0. An impossible request gives a view with a negative rank.
 * They pass such a view on, and every other call refuses it with a message that names the request. */
WEFT_API weft_view weft_slice(weft_view view, int axis, size_t start, size_t count);
WEFT_API weft_view weft_index(weft_view view, int axis, size_t at); /* drops the axis */
WEFT_API weft_view weft_transpose(weft_view view);                  /* swaps the last two axes */
/* The same elements in the same row-major order, where strides can express that. */
WEFT_API weft_view weft_reshape(weft_view view, int rank, const size_t *shape);
WEFT_API weft_view weft_broadcast(weft_view view, int rank, const size_t *shape); /* by NumPy's rule */

WEFT_END_DECLS

#endif
