#include "tools/peers/plan.h"

#include "tools/peers/row.h"
#include "tools/peers/series.h"

#include <err.h>
#include <stdlib.h>

enum { QUICK_ELEMENTS = 1 << 16 };

typedef struct planner {
    const options *chosen;
    const weft_device_info *device;
    bool has_peers;
    plan result;
} planner;

static bool same_row(const planned_row *x, const planned_row *y) {
    const bench_work *a = &x->work, *b = &y->work;
    return x->peer == y->peer && a->kind == b->kind && a->type == b->type && a->op == b->op &&
           a->on_host == b->on_host && a->m == b->m && a->n == b->n && a->batch == b->batch &&
           a->in_offset == b->in_offset && a->out_offset == b->out_offset;
}

static void add_row(planner *self, bench_work work, bool against_copy) {
    const options *chosen = self->chosen;
    peer *rival = options_peer(chosen, self->device, against_copy ? BENCH_COPY : work.kind);
    planned_row next = {work, self->has_peers ? rival : NULL};
    size_t count = bench_work_count(&work, BENCH_A);
    if ((next.peer && !peer_covers(next.peer, work.kind)) || count < chosen->within[0] ||
        count > chosen->within[1])
        return;
    plan *result = &self->result;
    for (size_t i = 0; i < result->count; i++)
        if (same_row(&result->rows[i], &next))
            return;
    result->rows = reallocarray(result->rows, result->count + 1, sizeof next);
    if (!result->rows)
        err(EXIT_FAILURE, "cannot list the rows");
    result->rows[result->count++] = next;
}

/* Halves the longest axis, keeping an odd one odd, until the work suits the device. */
static bench_work cut_down(const planner *self, bench_work work) {
    size_t most = self->chosen->quick ? QUICK_ELEMENTS : bench_work_standard_count(self->device);
    for (;;) {
        size_t *longest = work.m > work.n ? &work.m : &work.n;
        if (work.batch > *longest)
            longest = &work.batch;
        if (*longest == 1 ||
            (bench_work_count(&work, BENCH_A) <= most && bench_work_fits(&work, self->device, ROW_SIDES)))
            return work;
        *longest = *longest / 2 | *longest % 2;
    }
}

static void add_sizes(planner *self, const series *from, bench_work work) {
    const options *chosen = self->chosen;
    bool as_given = from->matrices ? chosen->matrices[0].rows : chosen->lengths[0];
    for (const matrix_shape *shape = from->matrices; shape && shape->rows; shape++) {
        work.m = shape->rows, work.n = shape->cols, work.batch = shape->batch;
        add_row(self, as_given ? work : cut_down(self, work), from->against_copy);
    }
    for (const size_t *length = from->lengths; length && *length; length++) {
        work.m = 1, work.n = *length;
        bench_work whole = as_given ? work : cut_down(self, work);
        if (!from->row_lengths)
            add_row(self, whole, from->against_copy);
        for (const size_t *row_length = from->row_lengths; row_length && *row_length; row_length++) {
            work.m = whole.n / *row_length, work.n = *row_length;
            if (work.m > 0)
                add_row(self, work, from->against_copy);
        }
    }
}

/* Narrows a series to what the options name, or gives a model the user's own sizes, types and operators. */
static series adapt(series usual, const options *chosen) {
    series result = usual;
    result.kinds &= chosen->kinds ? chosen->kinds : ~0u;
    result.types = usual.types ? usual.types : 1u << BENCH_F32;
    result.ops = usual.ops ? usual.ops : 1u << WEFT_SUM;
    if (chosen->types)
        result.types = chosen->types & (chosen->own_rows ? ~0u : result.types);
    if (chosen->ops)
        result.ops = chosen->ops & (chosen->own_rows ? ~0u : result.ops);
    if (!chosen->own_rows)
        return result;

    bool lengths = chosen->lengths[0], rows = chosen->row_lengths[0], matrices = chosen->matrices[0].rows;
    bool passed_over =
        usual.matrices ? !matrices && (lengths || rows) : usual.row_lengths && matrices && !lengths && !rows;
    if (!usual.is_model || passed_over)
        result.kinds = 0;
    if (usual.lengths && lengths)
        result.lengths = chosen->lengths;
    if (usual.row_lengths && rows)
        result.row_lengths = chosen->row_lengths;
    if (usual.matrices && matrices)
        result.matrices = chosen->matrices;
    if (OFFSET_SETS >> usual.set & 1)
        result.in_offset = chosen->offsets[0], result.out_offset = chosen->offsets[1];
    return result;
}

static void add_series(planner *self, const series *from) {
    for (unsigned i = 0; i < BENCH_TYPES * BENCH_OPS * BENCH_KINDS; i++) {
        bench_work work = {
            .kind = i % BENCH_KINDS,
            .op = i / BENCH_KINDS % BENCH_OPS,
            .type = i / BENCH_KINDS / BENCH_OPS,
            .batch = 1,
            .on_host = from->on_host,
            .in_offset = from->in_offset,
            .out_offset = from->out_offset,
        };
        unsigned types = from->types & (bench_work_is(&work, BENCH_COPIES) ? COPIED_TYPES : VECTOR_TYPES);
        unsigned ops = from->ops & (bench_work_is(&work, BENCH_FOLDS) ? ~0u : 1u << WEFT_SUM);
        if (bench_work_is(&work, from->kinds) && (types >> work.type & 1) && (ops >> work.op & 1))
            add_sizes(self, from, work);
    }
}

plan plan_set(unsigned set, const options *chosen, const weft_device_info *device) {
    planner self = {.chosen = chosen, .device = device, .has_peers = set != SET_GROWTH};
    for (unsigned kind = 0; kind < BENCH_BUILTINS && set == SET_BUILTINS; kind++)
        if (!chosen->kinds || (chosen->kinds >> kind & 1))
            add_row(&self, bench_work_for(kind, device, ROW_SIDES, chosen->quick), false);
    for (const series *usual = SERIES; usual->kinds; usual++) {
        if (usual->set == set) {
            series adapted = adapt(*usual, chosen);
            add_series(&self, &adapted);
        }
    }
    return self.result;
}
