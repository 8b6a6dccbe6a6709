/* printf. Only one work-item prints at a time, since their order is not defined. */

__kernel void report(__global const int *numbers, float real, long big, __global int *status) {
    int n = numbers[0];
    *status = printf("plain text, 100%%\n");
    printf("%d|%5u|%-6x|%c|%03hd|%ld\n", n, n & 0xFFF, n & 0xFFFF, 'w', (short)(n & 63), big);
    printf("%.3f|%8.2e|%g\n", real, real, 0.5f);
    printf("%s and %6s\n", "warp", "weft");
    printf("%v4hld\n", vload4(0, numbers));
    printf("%.2v2hlf\n", (float2)(real, -real));
    printf("%#v2hhx\n", (uchar2)(10, 250));
}

__kernel void list(int n, float real) {
    printf("%v4hld|%.2v2hlf|%#v2hhx\n", (int4)(n, 2, -3, 40), (float2)(real, -real), (uchar2)(10, 250));
}

__kernel void roll_call(void) {
    printf("item %u here\n", (uint)get_global_id(0));
}
