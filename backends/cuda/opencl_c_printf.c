/* OpenCL's printf on CUDA's vprintf, which takes a format and a block of naturally aligned values. vprintf
 * knows no vectors and no hh, and takes at most 32 values. So each call becomes a function that passes lane
 * after lane, under a format of its own, in as many parts as that takes. */
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_steps.h"

enum { MOST_VALUES = 32, MOST_LANES = 16 };

typedef struct argument {
    text_span type, element; /* the same, unless it is a vector */
    text_span value;
    size_t lanes;
    bool is_pointer;
} argument;

typedef struct printer {
    FILE *body, *format; /* the format has a NUL after each part, and is escaped as LLVM's strings are */
    const char *list;    /* the arguments not yet taken */
    argument argument;   /* the last one taken */
    size_t taken, values, parts;
    size_t format_bytes, part_start, part_values, part_bytes;
} printer;

/* "<4 x float> noundef %5", "ptr addrspace(4) noundef @.str", or LLVM 14's "i8 addrspace(4)* noundef ...". */
static bool take_argument(printer *p) {
    text_span item;
    if (!text_item(&p->list, &item))
        return false;
    const char *end = memmem(item.at, item.length, " noundef ", strlen(" noundef "));
    if (!end)
        end = memrchr(item.at, ' ', item.length);
    if (!end)
        return false;
    text_span type = {item.at, (size_t)(end - item.at)};
    p->argument = (argument){
        type, type, {end, item.length - type.length}, 1, text_after(type.at, "ptr") || end[-1] == '*'};
    const char *element = text_past(text_after(type.at, "<"), " x ");
    if (element && !p->argument.is_pointer) {
        p->argument.lanes = strtoul(type.at + 1, NULL, 10);
        p->argument.element = text_name(element);
    }
    p->taken++;
    return p->argument.lanes <= MOST_LANES;
}

/* The escaped text of the constant array that the argument points to the start of, or NULL. */
static const char *literal_of(const text_lines *ir, text_span value) {
    const char *symbol = memchr(value.at, '@', value.length);
    if (!symbol)
        return NULL;
    size_t length = 1 + text_name(symbol + 1).length;
    if (symbol + length != value.at + value.length && !text_after(symbol + length, ", i64 0, i64 0)"))
        return NULL;
    for (size_t i = 0; i < ir->count; i++)
        if (strncmp(ir->line[i], symbol, length) == 0 && ir->line[i][length] == ' ')
            return text_past(text_past(ir->line[i], " constant ["), " x i8] c\"");
    return NULL;
}

static void append(printer *p, const char *text, size_t length) {
    p->format_bytes += fwrite(text, 1, length, p->format);
}

static void end_part(printer *p) {
    size_t n = p->parts++;
    fprintf(p->body,
            "  %%part%zu = getelementptr i8, i8* %%format, i64 %zu\n"
            "  %%result%zu = call i32 @vprintf(i8* %%part%zu, i8* %%block)\n"
            "  %%results%zu = or i32 %%results%zu, %%result%zu\n",
            n, p->part_start, n, n, n + 1, n, n);
    fputs("\\00", p->format);
    p->part_start = ++p->format_bytes;
    p->part_values = p->part_bytes = 0;
}

/* Defines %bitsN, an i64, as one lane: an address, a double, or an integer with zeros above it. Gives its
 * width. */
static unsigned long write_bits(const printer *p, size_t lane) {
    const argument *a = &p->argument;
    size_t n = p->values, index = p->taken - 1;
    if (a->is_pointer) {
        fprintf(p->body, "  %%lane%zu = %s %.*s %%a%zu to i8*\n  %%bits%zu = ptrtoint i8* %%lane%zu to i64\n",
                n, memmem(a->type.at, a->type.length, "addrspace", 9) ? "addrspacecast" : "bitcast",
                TEXT_SPAN(a->type), index, n, n);
        return 64;
    }
    if (a->lanes > 1)
        fprintf(p->body, "  %%lane%zu = extractelement %.*s %%a%zu, i32 %zu\n", n, TEXT_SPAN(a->type), index,
                lane);
    else
        fprintf(p->body, "  %%lane%zu = freeze %.*s %%a%zu\n", n, TEXT_SPAN(a->type), index);
    if (*a->element.at == 'i') {
        unsigned long width = strtoul(a->element.at + 1, NULL, 10);
        fprintf(p->body, "  %%bits%zu = %s i%lu %%lane%zu to i64\n", n, width < 64 ? "zext" : "bitcast",
                width, n);
        return width;
    }
    fprintf(p->body,
            "  %%real%zu = %s %.*s %%lane%zu to double\n  %%bits%zu = bitcast double %%real%zu to i64\n", n,
            text_equals(a->element, "double") ? "bitcast" : "fpext", TEXT_SPAN(a->element), n, n, n);
    return 64;
}

/* Puts the low `width` bits of a lane in the block, extended to `bytes`, or if that is 0 as C would. */
static void pass(printer *p, size_t lane, unsigned long width, bool is_signed, size_t bytes) {
    unsigned long own_width = write_bits(p, lane), unused = 64 - (own_width < width ? own_width : width);
    if (bytes == 0)
        bytes = own_width > 32 ? 8 : 4;
    size_t n = p->values++, offset = (p->part_bytes + bytes - 1) / bytes * bytes, bits = 8 * bytes;
    fprintf(p->body, "  %%high%zu = shl i64 %%bits%zu, %lu\n  %%wide%zu = %s i64 %%high%zu, %lu\n", n, n,
            unused, n, is_signed ? "ashr" : "lshr", n, unused);
    fprintf(p->body, "  %%value%zu = %s i64 %%wide%zu to i%zu\n", n, bytes < 8 ? "trunc" : "bitcast", n,
            bits);
    fprintf(
        p->body,
        "  %%byte%zu = getelementptr i8, i8* %%block, i64 %zu\n  %%slot%zu = bitcast i8* %%byte%zu to i%zu*\n"
        "  store i%zu %%value%zu, i%zu* %%slot%zu\n",
        n, offset, n, n, bits, bits, n, bits, n);
    p->part_bytes = offset + bytes;
    p->part_values++;
}

/* One conversion, from its %; gives what follows it. One that is malformed or has no argument prints itself.
 */
static const char *convert(printer *p, const char *start) {
    const char *vector = start + 1 + strspn(start + 1, "-+ #.0123456789");
    const char *length = *vector == 'v' ? vector + 1 + strspn(vector + 1, "0123456789") : vector;
    const char *letter = length + strspn(length, "hlzjt");
    if (!*letter || !strchr("diouxXfFeEgGaAcsp", *letter) || !take_argument(p) ||
        (*letter == 's' && !p->argument.is_pointer)) {
        append(p, "%%", 2);
        return start + 1 + (start[1] == '%');
    }
    text_span modifier = {length, (size_t)(letter - length)};
    bool is_integer = strchr("diouxX", *letter);
    unsigned long width = !is_integer                                      ? 64
                          : text_equals(modifier, "hh")                    ? 8
                          : text_equals(modifier, "h")                     ? 16
                          : modifier.length == 0 && p->argument.lanes == 1 ? 32
                                                                           : 64;
    for (size_t lane = 0; lane < p->argument.lanes; lane++) {
        if (p->part_values == MOST_VALUES)
            end_part(p);
        append(p, ",", lane > 0);
        append(p, start, (size_t)(vector - start));
        append(p, "ll", is_integer ? 2 : 0);
        append(p, *letter == 'F' ? "f" : letter, 1);
        pass(p, lane, width, *letter == 'd' || *letter == 'i', *letter == 'c' ? 4 : 8);
    }
    return letter + 1;
}

static void expand(printer *p, const char *format) {
    while (*format && *format != '"' && !text_after(format, "\\00")) {
        if (*format == '%') {
            format = convert(p, format);
            continue;
        }
        size_t length = *format != '\\' ? 1 : format[1] == '\\' ? 2 : strnlen(format, 3);
        fwrite(format, 1, length, p->format);
        p->format_bytes++;
        format += length;
    }
}

/* A format that is chosen as the kernel runs reaches vprintf as it is. */
static weft_status forward(printer *p, const char *name) {
    while (take_argument(p)) {
        if (p->argument.lanes > 1 || p->part_values == MOST_VALUES)
            return host->fail(WEFT_UNSUPPORTED,
                              "%s: on cuda, a printf of vectors or of more than %d values needs a string "
                              "literal as its format",
                              name, MOST_VALUES);
        pass(p, 0, 64, false, 0);
    }
    return WEFT_OK;
}

static void write_signature(const char *list, size_t number, FILE *out) {
    fprintf(out, "define internal i32 @weft.printf.%zu(", number);
    for (printer p = {.list = list}; take_argument(&p);)
        fprintf(out, "%s%.*s %%a%zu", p.taken > 1 ? ", " : "", TEXT_SPAN(p.argument.type), p.taken - 1);
    fputs(") alwaysinline nounwind {\n", out);
}

weft_status opencl_c_write_printf(const char *name, const text_lines *ir, const char *list, size_t number,
                                  FILE *out) {
    printer p = {.list = list};
    if (!take_argument(&p))
        return text_unexpected(list);
    text_span format_type = p.argument.type;
    const char *literal = literal_of(ir, p.argument.value);
    char *body = NULL, *format = NULL;
    size_t body_length = 0, format_length = 0;
    p.body = text_stream_open(&body, &body_length);
    if (!p.body)
        return text_out_of_memory();
    p.format = text_stream_open(&format, &format_length);
    if (!p.format)
        return text_close(p.body, text_out_of_memory(), &body);
    if (literal)
        expand(&p, literal);
    weft_status status = literal ? WEFT_OK : forward(&p, name);
    end_part(&p);
    status = text_close(p.body, text_close(p.format, status, &format), &body);
    if (status == WEFT_OK) {
        fprintf(out, "@weft.format.%zu = private addrspace(1) constant [%zu x i8] c\"%s\"\n", number,
                p.format_bytes, format);
        write_signature(list, number, out);
        if (literal)
            fprintf(out, "  %%format = addrspacecast [%zu x i8] addrspace(1)* @weft.format.%zu to i8*\n",
                    p.format_bytes, number);
        else
            fprintf(out, "  %%format = addrspacecast %.*s %%a0 to i8*\n", TEXT_SPAN(format_type));
        fprintf(out,
                "  %%block = alloca i8, i32 %zu, align 8\n  %%results0 = freeze i32 0\n%s"
                "  %%status = ashr i32 %%results%zu, 31\n  ret i32 %%status\n}\n",
                8 * (p.values < MOST_VALUES ? p.values + 1 : MOST_VALUES), body, p.parts);
    }
    free(body);
    free(format);
    return status;
}
