/* OpenCL C programs that compute: vectors, constant memory, f64, halves and the built-in functions. */
#include "functions.h"

static void nbody(void) {
    size_t group = user_group(32), count = group * suite_scale(2, 12);
    const float step = 0.25F, softening = 0.125F;
    weft_view bodies = user_reals(WEFT_F32, 4 * count, 0, 2),
              velocities = user_reals(WEFT_F32, 4 * count, -1, 1);
    user_launch(user_kernel_in(embedded_physics_cl, "nbody"), user_line(count, group),
                ARGS(weft_in(bodies), weft_inout(velocities), user_f32(step), user_f32(softening),
                     weft_local(16 * group)));

    float(*body)[4] = scene_before(&bodies), start[32 * 12][4];
    memcpy(start, scene_before(&velocities), count * sizeof start[0]);
    float(*got)[4] = user_result(velocities);
    for (size_t i = 0; i < count; i++) {
        double want[4] = {start[i][0], start[i][1], start[i][2]};
        for (size_t j = 0; j < count; j++) {
            double apart[3], square = softening;
            for (size_t k = 0; k < 3; k++) {
                apart[k] = (double)body[j][k] - body[i][k];
                square += apart[k] * apart[k];
            }
            for (size_t k = 0; k < 3; k++)
                want[k] += step * body[j][3] * apart[k] * pow(square, -1.5);
        }
        want[3] = hypot(hypot(want[0], want[1]), want[2]);
        for (size_t k = 0; k < 4; k++)
            user_check_near("velocities", 4 * i + k, got[i][k], want[k], 2e-6 * (double)count);
    }
    scene_verify(SAME_BITS);
}

static int32_t filter(const int32_t *signal, int count, int at, const int32_t *taps, int width) {
    int32_t sum = 0;
    for (int k = 0, from = at - width / 2; k < width; k++, from++)
        sum += taps[k] * signal[from < 0 ? 0 : from < count ? from : count - 1];
    return sum;
}

static weft_view small_integers(size_t count) {
    weft_view view = user_output(WEFT_I32, count);
    for (size_t i = 0; i < count; i++)
        input_set(view, i, (uint32_t)random_between(-1000, 1000));
    return view;
}

static void constant_parameter_and_tables(void) {
    const int32_t binomial[] = {1, 4, 6, 4, 1}, slope[] = {-1, 0, 1};
    int count = (int)suite_scale(64, 4096), width = 7;
    weft_view signal = small_integers(count), weights = small_integers(width);
    weft_view out = user_output(WEFT_I32, 3 * (size_t)count);
    user_launch(user_kernel_in(embedded_physics_cl, "convolve"), user_line(count, 0),
                ARGS(weft_in(signal), weft_in(weights), user_u32(width), weft_out(out)));
    int32_t *from = scene_before(&signal), *taps = scene_before(&weights), *want = scene_after(&out);
    for (int i = 0; i < count; i++) {
        *want++ = filter(from, count, i, taps, width);
        *want++ = filter(from, count, i, binomial, 5);
        *want++ = filter(from, count, i, from[i] & 1 ? taps : slope, 3);
    }
    scene_verify(SAME_BITS);
}

static double normal_below(double x) {
    return erfc(-x / sqrt(2)) / 2;
}

static void black_scholes_in_f64(void) {
    user_need(WEFT_FEATURE_F64);
    size_t count = suite_scale(32, 4096);
    const double rate = 0.02, volatility = 0.3;
    weft_view spots = user_reals(WEFT_F64, count, 5, 30), strikes = user_reals(WEFT_F64, count, 1, 100);
    weft_view terms = user_reals(WEFT_F64, count, 0.25, 10), prices = user_output(WEFT_F64, 2 * count);
    user_launch(user_kernel_in(embedded_black_scholes_cl, "black_scholes"), user_line(count, 0),
                ARGS(weft_in(spots), weft_in(strikes), weft_in(terms), weft_value(&rate, WEFT_F64),
                     weft_value(&volatility, WEFT_F64), weft_out(prices)));
    double *spot = scene_before(&spots), *strike = scene_before(&strikes), *years = scene_before(&terms);
    double *got = user_result(prices);
    for (size_t i = 0; i < count; i++) {
        double spread = volatility * sqrt(years[i]), discounted = strike[i] * exp(-rate * years[i]);
        double d = log(spot[i] / discounted) / spread + spread / 2;
        double call = spot[i] * normal_below(d) - discounted * normal_below(d - spread);
        user_check_near("calls", i, got[2 * i], call, 1e-11);
        user_check_near("puts", i, got[2 * i + 1], call - spot[i] + discounted, 1e-11);
    }
    scene_verify(SAME_BITS);
}

static void vector_results(const int32_t *n, const float *x, int32_t (*want)[4]) {
    int32_t wide[16], whole[4];
    for (size_t k = 0; k < 4; k++) {
        wide[k] = n[k], wide[4 + k] = n[3 - k], wide[8 + k] = n[k] >> 1, wide[12 + k] = n[k] & 0xFF;
        whole[k] = (int32_t)floorf(x[k]);
    }
    const int32_t summary[] = {(n[0] | n[1] | n[2] | n[3]) < 0, (n[0] & n[1] & n[2] & n[3]) < 0, n[1] >> 16,
                               4};
    for (size_t k = 0; k < 4; k++) {
        size_t next = (k + 1) % 3, last = (k + 2) % 3;
        want[0][k] = n[(size_t[]){1, 3, 1, 0}[k]];
        want[1][k] = -(x[k] > x[(k + 1) % 4]);
        want[2][k] = x[k] < 0 ? ~n[k] : n[k];
        want[3][k] = (int32_t)fminf(fmaxf(rintf(x[k]), 0), UINT8_MAX);
        want[4][k] = n[n[k] & 3];
        want[5][k] = wide[(size_t[]){15, 9, 4, 10}[k]] ^ wide[8 + 2 * k];
        want[6][k] = summary[k];
        want[7][k] = k == 3 ? 0 : whole[next] * whole[(last + 3) % 4] - whole[last] * whole[(next + 3) % 4];
    }
}

static void vector_operations(void) {
    size_t count = suite_scale(32, 1024);
    weft_view whole = user_bits(WEFT_I32, 4 * count), real = user_reals(WEFT_F32, 4 * count, -300, 300);
    weft_view out = user_output(WEFT_I32, 32 * count);
    user_launch(user_kernel_in(embedded_language_cl, "vectors"), user_line(count, 0),
                ARGS(weft_in(whole), weft_in(real), weft_out(out)));
    int32_t(*n)[4] = scene_before(&whole), (*want)[8][4] = scene_after(&out);
    float(*x)[4] = scene_before(&real);
    for (size_t i = 0; i < count; i++)
        vector_results(n[i], x[i], want[i]);
    scene_verify(SAME_BITS);
}

/* The nearest f16 that is no further from zero, or no nearer to it. */
static uint16_t directed_half(double value, bool outwards) {
    uint16_t nearest = half_from_real(WEFT_F16, value);
    double excess = fabs(half_to_real(WEFT_F16, nearest)) - fabs(value);
    return (uint16_t)(outwards ? nearest + (excess < 0) : nearest - (excess > 0));
}

static void halves_in_every_rounding_mode(void) {
    size_t count = suite_scale(128, 8192);
    weft_view real = user_output(WEFT_F32, count), narrowed = user_output(WEFT_F16, 4 * count);
    weft_view stored = user_bits(WEFT_F16, count), widened = user_output(WEFT_F32, count);
    functions_draw_near_ties(real, WEFT_F16);
    functions_quieten(stored);
    user_launch(user_kernel_in(embedded_language_cl, "halves"), user_line(count / 2, 0),
                ARGS(weft_in(real), weft_out(narrowed), weft_in(stored), weft_out(widened)));
    float *x = scene_before(&real), *wide = scene_after(&widened);
    uint16_t *narrow = scene_after(&narrowed), *half = scene_before(&stored);
    for (size_t i = 0; i < count; i++) {
        narrow[i] = half_from_real(WEFT_F16, x[i]);
        narrow[count + i] = directed_half(x[i], false);
        narrow[2 * count + i] = directed_half(x[i], x[i] > 0);
        narrow[3 * count + i] = directed_half(x[i], x[i] < 0);
        wide[i] = (float)half_to_real(WEFT_F16, half[i]);
    }
    scene_verify(SAME_BITS_OR_NAN);
}

static void built_in_functions(void) {
    folder_write("functions.inc", embedded_functions_inc);
    weft_program *program = user_load(folder_write("functions.cl", embedded_functions_cl), NULL);
    functions_run run = functions_prepare();
    user_launch(user_kernel(program, "evaluate"), user_line(run.count, 1),
                ARGS(weft_in(run.whole), weft_in(run.real), weft_out(run.results), user_u32(run.lines)));
    functions_verify(&run);
}

const check_case cl_numeric_cases[] = {
    CASE(nbody),
    CASE(constant_parameter_and_tables),
    CASE(black_scholes_in_f64),
    CASE(vector_operations),
    CASE(halves_in_every_rounding_mode),
    CASE(built_in_functions),
    {0},
};
