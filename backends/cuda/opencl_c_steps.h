/* The steps before, between and after clang's two runs. `name` is the source's, for messages, and the caller
 * checks the stream that is written to. */
#ifndef BACKENDS_CUDA_OPENCL_C_STEPS_H
#define BACKENDS_CUDA_OPENCL_C_STEPS_H

#include "backends/cuda/opencl_c_text.h"

/* The set of the prelude's parts that a source, or its IR, seems to need; and the source after those. */
unsigned opencl_c_prelude_for(const char *text);
weft_status opencl_c_with_prelude(unsigned chosen, const char *text, char **out);

/* Since version 21, clang makes a kernel call its own body, which it marks as another kernel, of this name.
 */
#define OPENCL_C_KERNEL_BODY " @__clang_ocl_kern_imp_"

/* Whether this line of IR starts a kernel's definition. */
bool opencl_c_defines_kernel(const char *line);

/* The comment lines that describe the kernels, from the IR's metadata. */
weft_status opencl_c_write_header(const char *name, const text_lines *ir, FILE *out);

/* IR that LLVM's NVPTX target can compile. */
weft_status opencl_c_write_ir(const char *name, const text_lines *ir, FILE *out);

/* For a line of IR that calls printf, which `list` points into after "@printf(": the function
 * @weft.printf.NUMBER, which takes the same arguments. */
weft_status opencl_c_write_printf(const char *name, const text_lines *ir, const char *list, size_t number,
                                  FILE *out);

/* PTX that keeps the conventions of opencl_c.h. */
weft_status opencl_c_write_ptx(const char *name, const char *header, const text_lines *ptx, FILE *out);

#endif
