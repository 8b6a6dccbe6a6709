/* Random layouts, placements and overlaps for the views of one call. */
#include "scene.h"

#define MAX_VIEWS 3

static bool same_shape(const weft_view *a, const weft_view *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof a->shape[0]) == 0;
}

/* The output's elements, or nearly, in the ways that programs really alias them. */
static weft_view alias(weft_view out) {
    int first = (int)random_below(out.rank), second = (int)random_below(out.rank);
    switch (random_below(5)) {
    case 0: out.offset += random_size(40); break;
    case 1: out = out.rank ? layout_reverse(out, first) : out; break;
    case 2:
        if (out.shape[first] == out.shape[second]) {
            ptrdiff_t stride = out.strides[first];
            out.strides[first] = out.strides[second];
            out.strides[second] = stride;
        }
        break;
    case 3: out.strides[first] = 0; break;
    default: break;
    }
    return out;
}

static placement random_placement(arrangement how) {
    if (how == ARRANGE_STRIDES || (how == ARRANGE_OVERLAPS && random_one_in(3)))
        return ON_DEVICE;
    return (placement)random_below(PLACEMENT_COUNT);
}

void scene_arrange(arrangement how, weft_view *views, size_t count) {
    CHECK(count >= 1 && count <= MAX_VIEWS);
    weft_view *out = &views[count - 1];
    *out = layout_random_output(*out);

    bool shares[MAX_VIEWS] = {false};
    size_t end = 0, surely_shared = random_below(count - 1);
    for (size_t i = 0; i + 1 < count; i++) {
        shares[i] = how == ARRANGE_OVERLAPS && (i == surely_shared || random_one_in(2));
        bool aliases = shares[i] && same_shape(&views[i], out) && !random_one_in(4);
        views[i] = aliases ? alias(*out) : layout_random_input(views[i]);
        if (!shares[i])
            views[i] = scene_add(random_placement(how), views[i]);
        else if (layout_end(&views[i]) > end)
            end = layout_end(&views[i]);
    }
    if (how == ARRANGE_OVERLAPS && random_one_in(4))
        out->offset += random_size(40);
    if (layout_end(out) > end)
        end = layout_end(out);

    placement place = random_placement(how);
    weft_view whole = scene_add(place, layout_vector(out->dtype, end, 0));
    shares[count - 1] = true;
    for (size_t i = 0; i < count; i++) {
        if (!shares[i])
            continue;
        views[i] = scene_share(whole, views[i]);
        if (place == ON_PINNED && random_one_in(3))
            views[i] = scene_as_host(views[i]);
    }
}
