#include "template.h"

#include <stdlib.h>

#include "core/embedded.h"
#include "dialect.h"
#include "names.h"

typedef struct filling {
    FILE *out;
    const expression_key *key;
    bool is_cuda_c;
    name names[EXPRESSION_ARGS_MAX];
} filling;

static const struct {
    const char *element, *value, *passed, *widen; /* a 16-bit value is passed as its bits */
    const char *smallest, *largest;               /* of an integer */
} types[] = {
    [WEFT_I8] = {"weft_i8", "weft_i8", "weft_i8", "", "SCHAR_MIN", "SCHAR_MAX"},
    [WEFT_U8] = {"uchar", "uchar", "uchar", "", "0", "UCHAR_MAX"},
    [WEFT_I16] = {"short", "short", "short", "", "SHRT_MIN", "SHRT_MAX"},
    [WEFT_U16] = {"ushort", "ushort", "ushort", "", "0", "USHRT_MAX"},
    [WEFT_I32] = {"int", "int", "int", "", "INT_MIN", "INT_MAX"},
    [WEFT_U32] = {"uint", "uint", "uint", "", "0", "UINT_MAX"},
    [WEFT_I64] = {"long", "long", "long", "", "LONG_MIN", "LONG_MAX"},
    [WEFT_U64] = {"ulong", "ulong", "ulong", "", "0", "ULONG_MAX"},
    [WEFT_F16] = {"half", "float", "ushort", "weft_from_f16", NULL, NULL},
    [WEFT_BF16] = {"weft_bf16", "float", "ushort", "weft_from_bf16", NULL, NULL},
    [WEFT_F32] = {"float", "float", "float", "", NULL, NULL},
    [WEFT_F64] = {"double", "double", "double", "", NULL, NULL},
};

static void write_user_text(const filling *self, const char *text, size_t length) {
    if (self->is_cuda_c)
        dialect_write(self->out, text, length);
    else
        fwrite(text, 1, length, self->out);
}

static void write_pointer(FILE *out, const arg *given) {
    fprintf(out, ", %s__global %s *", arg_is_written(given) ? "" : "const ", types[given->dtype].element);
}

/* A view is passed as its allocation and an offset, which need no alignment. Inputs are clear of written
 * views, so without twins the compiler may move any load above any store. */
static void write_kernel_lists(const filling *self) {
    const binding_list *list = self->key->arguments;
    fputs("\n#define WEFT_PARAMETERS ", self->out);
    for (size_t i = 0; i < list->count; i++) {
        if (arg_is_view(&list->args[i])) {
            write_pointer(self->out, &list->args[i]);
            fprintf(self->out, "%s weft_%zu, ulong weft_at_%zu", list->has_twins ? "" : "restrict", i, i);
        } else {
            fprintf(self->out, ", %s weft_%zu", types[list->args[i].dtype].passed, i);
        }
    }
    fputs("\n#define WEFT_ARGUMENTS ", self->out);
    for (size_t i = 0; i < list->count; i++) {
        if (arg_is_view(&list->args[i]))
            fprintf(self->out, ", weft_%zu + weft_at_%zu", i, i);
        else
            fprintf(self->out, ", %s(weft_%zu)", types[list->args[i].dtype].widen, i);
    }
    fputc('\n', self->out);
}

static void write_named_head(const filling *self, const char *head) {
    const binding_list *list = self->key->arguments;
    source_write_origin(self->out, "names");
    fprintf(self->out, "WEFT_FUNCTION %s(size_t i", head);
    for (size_t i = 0; i < list->count; i++) {
        if (arg_is_view(&list->args[i]))
            write_pointer(self->out, &list->args[i]);
        else
            fprintf(self->out, ", %s ", types[list->args[i].dtype].value);
        write_user_text(self, self->names[i].start, (size_t)self->names[i].length);
    }
    fputs(")", self->out);
}

/* The function ends on the text's last line where it can, so that an error there has the user's line number.
 */
static void write_block(const filling *self, const char *opening, const char *origin, const char *text,
                        size_t length, const char *closing) {
    fputs(" {", self->out);
    source_write_origin(self->out, origin);
    fputs(opening, self->out);
    write_user_text(self, text, length);
    fprintf(self->out, "%s%s;}\n", strstr(text, "//") || strchr(text, '#') ? "\n\n" : " ", closing);
}

/* In brackets, so that a second statement is an error, instead of never running. */
static void write_value(const filling *self, const char *opening, const char *origin, int which) {
    const char *text = text_skip_mark(self->key->texts[which]);
    size_t length = strlen(text);
    while (length > 0 && strchr(TEXT_SPACES ";", text[length - 1]))
        length--;
    write_block(self, opening, origin, text, length, "))");
}

/* C leaves it undefined to convert a real to an integer that cannot hold it, such as INFINITY for a minimum.
 */
static void write_identity_conversion(FILE *out, weft_dtype dtype) {
    if (!types[dtype].largest) {
        fputs("#define WEFT_AS_IDENTITY(v) v\n", out);
        return;
    }
    fprintf(out,
            "#define WEFT_AS_IDENTITY(v) (0 ? v : 1) / 2 == 0 ? (WEFT_TYPE)v : "
            "v >= (float)%s ? (WEFT_TYPE)%s : v <= (float)%s ? (WEFT_TYPE)%s : (WEFT_TYPE)v\n",
            types[dtype].largest, types[dtype].largest, types[dtype].smallest, types[dtype].smallest);
}

static void write_for(const filling *self) {
    const char *body = text_skip_mark(self->key->texts[TEXT_BODY]);
    write_named_head(self, "void weft_body");
    write_block(self, "", "body", body, strlen(body), "");
    source_write_origin(self->out, "weft_for");
    fputs(embedded_for_cl, self->out);
}

static void write_aggregate(const filling *self) {
    FILE *out = self->out;
    fprintf(out, "#define WEFT_TYPE %s\n", types[self->key->result].element);
    write_identity_conversion(out, self->key->result);
    write_named_head(self, "WEFT_TYPE weft_term");
    write_value(self, "return ((", "term", TEXT_TERM);
    fputs("WEFT_FUNCTION WEFT_TYPE weft_combine(WEFT_TYPE a, WEFT_TYPE b)", out);
    write_value(self, "return ((", "combine", TEXT_COMBINE);
    fputs("WEFT_FUNCTION WEFT_TYPE weft_identity(void)", out);
    write_value(self, "return WEFT_AS_IDENTITY((", "identity", TEXT_IDENTITY);
    source_write_origin(out, "weft_aggregate");
    fprintf(
        out,
        "#define WEFT_FOLD weft_fold_terms\n"
        "#define WEFT_FOLD_PARAMETERS WEFT_PARAMETERS\n"
        "#define WEFT_FOLD_TERM(at) weft_term(at WEFT_ARGUMENTS)\n%s"
        "#define WEFT_FOLD weft_fold_parts\n"
        "#define WEFT_FOLD_PARAMETERS , const __global WEFT_TYPE *restrict weft_parts, ulong weft_parts_at\n"
        "#define WEFT_FOLD_TERM(at) weft_parts[weft_parts_at + at]\n%s",
        embedded_fold_cl, embedded_fold_cl);
}

static void write_all(const filling *self, const weft_device *device, expression_shape shape) {
    const char *architecture = device->info.architecture;
    fprintf(self->out, "#define WEFT_GROUP %zu\n#define WEFT_ITEMS %zu\n#define WEFT_SM %ld\n", shape.group,
            shape.items, strncmp(architecture, "sm_", 3) == 0 ? strtol(architecture + 3, NULL, 10) : 0);
    if (self->is_cuda_c)
        fprintf(self->out, "%s%s%s", embedded_cuda_c_cuh, embedded_cuda_c_integer_cuh,
                embedded_cuda_c_math_cuh);
    else
        fputs(embedded_opencl_c_cl, self->out);
    fputs(embedded_library_cl, self->out);
    write_kernel_lists(self);
    if (self->key->result)
        write_aggregate(self);
    else
        write_for(self);
    fputs("WEFT_END\n", self->out);
}

weft_status template_fill(const weft_device *device, const expression_key *key, expression_shape shape,
                          source **out) {
    uint32_t languages = device->info.features & (WEFT_FEATURE_OPENCL_C | WEFT_FEATURE_CUDA_C);
    filling self = {.key = key, .is_cuda_c = languages == WEFT_FEATURE_CUDA_C};
    TRY(names_parse(key->texts[TEXT_NAMES], key->arguments->count, self.names));
    for (int i = TEXT_BODY; i < TEXTS; i++)
        if (strnlen(key->texts[i], SOURCE_BYTES_MAX + 1) > SOURCE_BYTES_MAX)
            return FAIL(WEFT_INVALID_ARGUMENT, "the text is over the limit of %d MiB; make it smaller",
                        SOURCE_BYTES_MAX >> 20);
    text_writer writer;
    char *text = NULL;
    TRY(text_begin(&writer));
    self.out = writer.file;
    write_all(&self, device, shape);
    TRY(text_end(&writer, WEFT_OK, &text));

    static const char *const cuda_c[] = {"-std=c++17", "--fmad=false", "-w", NULL};
    const char *const opencl_c[] = {
        "-w", device_has(device, WEFT_OFFER_EXACT_DIVIDE) ? "-cl-fp32-correctly-rounded-divide-sqrt" : NULL,
        NULL};
    weft_status status = source_from_text(self.is_cuda_c ? WEFT_CUDA_C : WEFT_OPENCL_C, "the text", text,
                                          self.is_cuda_c ? cuda_c : opencl_c, out);
    free(text);
    return status;
}
