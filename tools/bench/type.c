#include "tools/bench/type.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    weft_dtype dtype;
    weft_precision precision;
} TYPES[BENCH_TYPES] = {
    [BENCH_F32] = {"f32", WEFT_F32, WEFT_PRECISION_DEFAULT},
    [BENCH_IEEE] = {"ieee", WEFT_F32, WEFT_PRECISION_IEEE},
    [BENCH_TF32] = {"tf32", WEFT_F32, WEFT_PRECISION_TF32},
    [BENCH_BF16] = {"bf16", WEFT_BF16, WEFT_PRECISION_DEFAULT},
    [BENCH_F16] = {"f16", WEFT_F16, WEFT_PRECISION_DEFAULT},
    [BENCH_F64] = {"f64", WEFT_F64, WEFT_PRECISION_DEFAULT},
    [BENCH_I32] = {"i32", WEFT_I32, WEFT_PRECISION_DEFAULT},
    [BENCH_I64] = {"i64", WEFT_I64, WEFT_PRECISION_DEFAULT},
    [BENCH_U8] = {"u8", WEFT_U8, WEFT_PRECISION_DEFAULT},
};

const char *bench_type_name(bench_type type) {
    return TYPES[type].name;
}

weft_dtype bench_type_dtype(bench_type type) {
    return TYPES[type].dtype;
}

weft_precision bench_type_precision(bench_type type) {
    return TYPES[type].precision;
}

size_t bench_type_bytes(bench_type type) {
    return weft_dtype_size(TYPES[type].dtype);
}

static float from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Drops the low bits, rounding to nearest and ties to even. */
static uint32_t round_off(uint32_t bits, unsigned dropped) {
    return (bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

/* An f16's fields, moved into an f32's places, give 2^-112 of its value, even if it is subnormal. */
static float from_f16(uint32_t bits) {
    uint32_t inf_or_nan = (bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
    return from_bits((bits & 0x8000) << 16 | inf_or_nan | (bits & 0x7fff) << 13) * 0x1p112f;
}

static uint16_t to_f16(float value) {
    return (uint16_t)((to_bits(value) >> 16 & 0x8000) | round_off(to_bits(fabsf(value) * 0x1p-112f), 13));
}

void bench_type_read(bench_type type, const void *array, size_t first, size_t count, double *out) {
    switch (type) {
    case BENCH_BF16:
        for (size_t i = 0; i < count; i++)
            out[i] = from_bits((uint32_t)((const uint16_t *)array)[first + i] << 16);
        break;
    case BENCH_F16:
        for (size_t i = 0; i < count; i++)
            out[i] = from_f16(((const uint16_t *)array)[first + i]);
        break;
    case BENCH_F64: memcpy(out, (const double *)array + first, count * sizeof *out); break;
    default:
        for (size_t i = 0; i < count; i++)
            out[i] = ((const float *)array)[first + i];
    }
}

void bench_type_write(bench_type type, void *array, size_t index, double value) {
    switch (type) {
    case BENCH_BF16: ((uint16_t *)array)[index] = (uint16_t)round_off(to_bits((float)value), 16); break;
    case BENCH_F16: ((uint16_t *)array)[index] = to_f16((float)value); break;
    case BENCH_F64: ((double *)array)[index] = value; break;
    case BENCH_I32: ((int32_t *)array)[index] = (int32_t)value; break;
    case BENCH_I64: ((int64_t *)array)[index] = (int64_t)value; break;
    case BENCH_U8: ((uint8_t *)array)[index] = (uint8_t)value; break;
    default: ((float *)array)[index] = (float)value;
    }
}
