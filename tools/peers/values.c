#include "tools/peers/values.h"

#include "tools/bench/program.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Far past any memory, and far from overflowing a count of bytes. */
enum { MAX_POWER = 50 };
static const size_t MAX_ELEMENTS = (size_t)1 << MAX_POWER;

int value_name(unsigned *bits, const char *what, const char *text, const char *(*name_of)(unsigned),
               unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (strcasecmp(text, name_of(i)) == 0) {
            *bits |= 1u << i;
            return EXIT_SUCCESS;
        }
    }
    return program_usage_error(PROGRAM, "unknown %s '%s'", what, text);
}

/* Reads a decimal number up to `most`, and returns what follows it, or NULL. */
static const char *read_number(const char *text, size_t most, size_t *out) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    *out = strtoul(text, &end, 10);
    return *out <= most ? end : NULL;
}

/* As read_number, but from 1, and also as a power of two or near one. */
static const char *read_size(const char *text, size_t most, size_t *out) {
    bool is_power = strncmp(text, "2^", 2) == 0;
    text = is_power ? read_number(text + 2, MAX_POWER, out) : read_number(text, most, out);
    if (text && is_power) {
        *out = (size_t)1 << *out;
        char sign = *text;
        size_t change = 0;
        if (sign == '+' || sign == '-')
            text = read_number(text + 1, *out, &change);
        *out = sign == '-' ? *out - change : *out + change;
    }
    return text && *out >= 1 && *out <= most ? text : NULL;
}

/* Reads from `least` to `count` sizes with commas between, each small enough for BLAS's int. */
static const char *read_sizes(const char *text, size_t *const *sizes, size_t least, size_t count) {
    text = read_size(text, INT_MAX, sizes[0]);
    size_t read = 1;
    while (text && read < count && text[0] == ',' && isdigit((unsigned char)text[1]))
        text = read_size(text + 1, INT_MAX, sizes[read++]);
    return read >= least ? text : NULL;
}

int value_number(size_t *out, const char *option, const char *text, size_t most) {
    const char *rest = read_number(text, most, out);
    if (!rest || *rest)
        return program_usage_error(PROGRAM, "%s takes a number from 0 to %zu, not '%s'", option, most, text);
    return EXIT_SUCCESS;
}

int value_offsets(size_t out[2], const char *text) {
    const char *rest = read_number(text, INT_MAX, &out[0]);
    out[1] = out[0];
    if (rest && *rest == ',')
        rest = read_number(rest + 1, INT_MAX, &out[1]);
    if (!rest || *rest)
        return program_usage_error(PROGRAM, "--offset takes IN[,OUT], each from 0 to %d, not '%s'", INT_MAX,
                                   text);
    return EXIT_SUCCESS;
}

int value_range(size_t out[2], const char *option, const char *text) {
    const char *rest = read_size(text, MAX_ELEMENTS, &out[0]);
    out[1] = out[0];
    if (rest && strncmp(rest, "..", 2) == 0)
        rest = read_size(rest + 2, MAX_ELEMENTS, &out[1]);
    if (!rest || *rest || out[1] < out[0])
        return program_usage_error(
            PROGRAM, "%s takes a size from 1 to 2^%d, or a rising range such as 1000..2^20+1, not '%s'",
            option, MAX_POWER, text);
    return EXIT_SUCCESS;
}

static int check_room(size_t count, double elements, const char *text) {
    if (elements > (double)MAX_ELEMENTS)
        return program_usage_error(PROGRAM, "the shape '%s' is too large", text);
    if (count == MAX_SHAPES)
        return program_usage_error(PROGRAM, "more than %d shapes", MAX_SHAPES);
    return EXIT_SUCCESS;
}

int value_lengths(size_t *list, const char *option, const char *text) {
    size_t range[2] = {0}, count = 0;
    while (list[count])
        count++;
    int code = value_range(range, option, text);
    for (size_t length = range[0]; code == EXIT_SUCCESS && length <= range[1]; length *= 2) {
        code = check_room(count, (double)length, text);
        if (code == EXIT_SUCCESS)
            list[count++] = length;
    }
    return code;
}

int value_matrix(matrix_shape *list, const char *text) {
    matrix_shape shape = {.batch = 1};
    const char *rest = read_sizes(text, (size_t *[]){&shape.rows, &shape.cols, &shape.batch}, 2, 3);
    if (!rest || *rest)
        return program_usage_error(PROGRAM, "--matrix takes ROWS,COLS[,BATCH], each from 1 to %d, not '%s'",
                                   INT_MAX, text);
    size_t count = 0;
    while (list[count].rows)
        count++;
    int code = check_room(count, (double)shape.rows * (double)shape.cols * (double)shape.batch, text);
    if (code == EXIT_SUCCESS)
        list[count] = shape;
    return code;
}

static int add_product(bench_work list[MAX_SHAPES], size_t *count, bench_work work, const char *text) {
    double m = (double)work.m, n = (double)work.n, k = (double)work.k;
    int code = check_room(*count, (double)work.batch * (m * k + k * n + m * n), text);
    if (code == EXIT_SUCCESS)
        list[(*count)++] = work;
    return code;
}

int value_shape(bench_work list[MAX_SHAPES], size_t *count, const char *text) {
    bench_work work = {.kind = BENCH_MATMUL, .batch = 1};
    const char *rest = read_sizes(text, (size_t *[]){&work.m, &work.n, &work.k, &work.batch}, 3, 4);
    if (rest && *rest == ',' && strspn(rest + 1, "NTnt") == 2) {
        work.transpose_a = toupper(rest[1]) == 'T';
        work.transpose_b = toupper(rest[2]) == 'T';
        rest += 3;
    }
    if (!rest || *rest)
        return program_usage_error(
            PROGRAM, "--shape takes M,N,K[,BATCH][,NN|NT|TN|TT], each size from 1 to %d, not '%s'", INT_MAX,
            text);
    return add_product(list, count, work, text);
}

int value_cubes(bench_work list[MAX_SHAPES], size_t *count, const char *text) {
    size_t range[2] = {0};
    int code = value_range(range, "--cube", text);
    for (size_t side = range[0]; code == EXIT_SUCCESS && side <= range[1]; side *= 2)
        code = add_product(list, count, (bench_work){BENCH_MATMUL, side, side, side, .batch = 1}, text);
    return code;
}
