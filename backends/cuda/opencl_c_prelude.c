/* Parsing all of kernels/cuda/opencl_c would double a small build's time, so a source gets the parts it uses.
 */
#include <string.h>

#include "backends/cuda/opencl_c_steps.h"
#include "embedded.h"

/* The name of each function in a part holds one of its words. A part with no words is always there. */
static const struct part {
    const char *text, *words[8];
} parts[] = {
    {embedded_prelude_cl, {NULL}},
    {embedded_work_items_cl, {NULL}},
    {embedded_math_cl, {NULL}},
    {embedded_trigonometry_cl, {"sin", "cos"}},
    {embedded_math_repairs_cl, {"sinh", "cosh", "tgamma", "ldexp", "smoothstep"}},
    {embedded_native_cl, {"native_", "half_", "fast_"}},
    {embedded_integers_cl, {"mul24", "mad24", "mul_hi", "mad_hi", "sub_sat", "mad_sat"}},
    {embedded_conversions_cl, {"_sat", "_rtz", "_rtp", "_rtn"}},
    {embedded_half_stores_cl, {"vstore_half", "vstorea_half"}},
    {embedded_atomics_cl, {"atom_"}},
    {embedded_async_cl, {"async_work", "prefetch"}},
};
enum { PART_COUNT = sizeof parts / sizeof *parts };

unsigned opencl_c_prelude_for(const char *text) {
    unsigned chosen = 0;
    for (unsigned i = 0; i < PART_COUNT; i++) {
        bool used = !parts[i].words[0];
        for (const char *const *word = parts[i].words; *word && !used; word++)
            used = strstr(text, *word);
        chosen |= (unsigned)used << i;
    }
    return chosen;
}

weft_status opencl_c_with_prelude(unsigned chosen, const char *text, char **out) {
    size_t bytes = 0;
    FILE *stream = text_stream_open(out, &bytes);
    if (!stream)
        return text_out_of_memory();
    fputs("#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n", stream);
    for (unsigned i = 0; i < PART_COUNT; i++)
        if (chosen >> i & 1)
            fputs(parts[i].text, stream);
    fputs("#pragma clang diagnostic pop\n", stream);
    fputs(text, stream);
    return text_close(stream, WEFT_OK, out);
}
