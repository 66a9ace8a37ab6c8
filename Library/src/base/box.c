#include "base/box.h"

#include "base/copy.h"
#include "base/numbers.h"

int64_t hblock_box_volume(hblock_box box)
{
    int64_t volume = 1;
    for (int axis = 0; axis < 3; axis++)
        volume *= max64(box.hi[axis] - box.lo[axis], 0);
    return volume;
}

hblock_box box_of_size(const int64_t size[3])
{
    return (hblock_box){.hi = {size[0], size[1], size[2]}};
}

hblock_box box_intersect(hblock_box a, hblock_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.lo[axis] = max64(a.lo[axis], b.lo[axis]);
        a.hi[axis] = max64(a.lo[axis], min64(a.hi[axis], b.hi[axis]));
    }
    return a;
}

hblock_box box_shift(hblock_box box, const int64_t shift[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] += shift[axis];
        box.hi[axis] += shift[axis];
    }
    return box;
}

hblock_box box_around(hblock_box a, hblock_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.lo[axis] = min64(a.lo[axis], b.lo[axis]);
        a.hi[axis] = max64(a.hi[axis], b.hi[axis]);
    }
    return a;
}

bool boxes_meet(hblock_box a, hblock_box b)
{
    for (int axis = 0; axis < 3; axis++)
        if (max64(a.lo[axis], b.lo[axis]) >= min64(a.hi[axis], b.hi[axis]))
            return false;
    return true;
}

bool box_contains(hblock_box outer, hblock_box inner)
{
    return hblock_box_volume(box_intersect(outer, inner)) == hblock_box_volume(inner);
}

int64_t count_chunks(const int64_t size[3], const int64_t chunk[3])
{
    return ceil_div(size[0], chunk[0]) * ceil_div(size[1], chunk[1]) * ceil_div(size[2], chunk[2]);
}

hblock_box chunk_box(const int64_t size[3], const int64_t chunk[3], int64_t number)
{
    hblock_box box;
    for (int a = 0; a < 3; number /= ceil_div(size[a], chunk[a]), a++) {
        box.lo[a] = number % ceil_div(size[a], chunk[a]) * chunk[a];
        box.hi[a] = min64(box.lo[a] + chunk[a], size[a]);
    }
    return number ? (hblock_box){0} : box;
}

box_memory box_memory_dense(hblock_box box, void *data, size_t sample_bytes)
{
    box_memory dense = {box, data, {(ptrdiff_t)sample_bytes}};
    for (int axis = 1; axis < 3; axis++)
        dense.stride[axis] = dense.stride[axis - 1] * (box.hi[axis - 1] - box.lo[axis - 1]);
    return dense;
}

box_memory box_memory_part(box_memory whole, hblock_box part)
{
    for (int axis = 0; axis < 3; axis++)
        whole.data += (part.lo[axis] - whole.box.lo[axis]) * whole.stride[axis];
    whole.box = part;
    return whole;
}

void box_copy(box_memory from, box_memory to)
{
    strided_copy copy = {.axis_count = 3, .element = (size_t)to.stride[0]};
    for (int axis = 0; axis < 3; axis++)
        copy.axes[2 - axis] =
            (copy_axis){to.box.hi[axis] - to.box.lo[axis], from.stride[axis], to.stride[axis]};
    copy_strided(copy, from.data, to.data);
}

void box_zero(box_memory to)
{
    const size_t row_bytes = (size_t)((to.box.hi[0] - to.box.lo[0]) * to.stride[0]);
    for (int64_t z = 0; z < to.box.hi[2] - to.box.lo[2]; z++)
        for (int64_t y = 0; y < to.box.hi[1] - to.box.lo[1]; y++)
            memset(to.data + z * to.stride[2] + y * to.stride[1], 0, row_bytes);
}
