/* The Black-Scholes prices of European options, in f64. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

static double normal_below(double x) {
    return 0.5 * erfc(-x * M_SQRT1_2);
}

__kernel void black_scholes(__global const double *spot, __global const double *strike,
                            __global const double *years, double rate, double volatility,
                            __global double2 *call_and_put) {
    size_t i = get_global_id(0);
    double spread = volatility * sqrt(years[i]);
    double d1 = (log(spot[i] / strike[i]) + (rate + 0.5 * pown(volatility, 2)) * years[i]) / spread;
    double d2 = d1 - spread, discounted = strike[i] * exp(-rate * years[i]);
    call_and_put[i] = (double2)(spot[i] * normal_below(d1) - discounted * normal_below(d2),
                                discounted * normal_below(-d2) - spot[i] * normal_below(-d1));
}
