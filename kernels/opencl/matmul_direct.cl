/* Matmul for GPUs with one work-item to a result, any strides, any group size and no local memory. It serves
 * vectors, tiny matrices and devices too small for a tile. Work-items never communicate. */

kernel void matmul_direct(long first_group, kernel_axes axes, kernel_product product, global const element *a,
                          kernel_operand a_layout, global const element *b, kernel_operand b_layout,
                          global element *c, kernel_operand c_layout) {
    long batch = item_number(first_group);
    long col = digit_take(&batch, product.n), row = digit_take(&batch, product.m);
    long part = digit_take(&batch, product.parts), first_k = part * product.k_span;
    if (batch >= axes.count)
        return;
    a += operand_at(&a_layout, &axes, batch) + row * a_layout.row_stride + first_k * a_layout.col_stride;
    b += operand_at(&b_layout, &axes, batch) + first_k * b_layout.row_stride + col * b_layout.col_stride;
    c += operand_at(&c_layout, &axes, batch) + row * c_layout.row_stride + col * c_layout.col_stride;
    long depth = long_min(product.k_span, product.k - first_k);
    element sum = dot_product(a, a_layout.col_stride, b, b_layout.row_stride, depth);
    result_store(c + part * product.part_stride, sum, &product);
}

/* Finishes a product whose k was cut, by summing in order the dense parts that an earlier launch wrote. */
kernel void matmul_join(long first_group, kernel_axes axes, kernel_product product,
                        global const element *parts, kernel_operand parts_layout, global element *c,
                        kernel_operand c_layout) {
    long number = item_number(first_group), batch = number;
    long col = digit_take(&batch, product.n), row = digit_take(&batch, product.m);
    if (batch >= axes.count)
        return;
    element sum = 0;
    for (long part = 0; part < product.parts; part++)
        sum += parts[parts_layout.offset + part * product.part_stride + number];
    c += operand_at(&c_layout, &axes, batch) + row * c_layout.row_stride + col * c_layout.col_stride;
    result_store(c, sum, &product);
}
