#include "read/slicing.h"

#include "base/numbers.h"

#include <stdlib.h>

hblock_box stored_box_of(const sampling *samples, hblock_box box)
{
    hblock_box stored;
    for (int a = 0; a < 3; a++) {
        const axis_sampling *axis = &samples->axes[a];
        const int64_t first = axis->first + box.lo[a] * axis->step;
        const int64_t last = axis->first + (box.hi[a] - 1) * axis->step;
        stored.lo[a] = min64(first, last);
        stored.hi[a] = max64(first, last) + 1;
    }
    return stored;
}

hblock_box samples_within(const sampling *samples, hblock_box stored)
{
    hblock_box box;
    for (int a = 0; a < 3; a++) {
        const axis_sampling *axis = &samples->axes[a];
        const int64_t nearest =
            axis->step > 0 ? stored.lo[a] - axis->first : axis->first - stored.hi[a] + 1;
        box.lo[a] = ceil_div(nearest, llabs(axis->step));
        box.hi[a] = ceil_div(nearest + stored.hi[a] - stored.lo[a], llabs(axis->step));
    }
    return box;
}

static int spatial_axis(char letter)
{
    return letter >= 'x' && letter <= 'z' ? letter - 'x' : -1;
}

/* A store reads with rising indices, so a reversed axis is counted from its other end. */
static hyperslab hyperslab_of(const sampling *samples, const stored_block *from, hblock_box box)
{
    const node *dataset = from->dataset;
    hyperslab part = {0};
    for (int d = 0; d < dataset->axis_count; d++) {
        const int a = spatial_axis(from->form->axes[d]);
        if (a < 0) {
            part.hi[d] = from->form->axes[d] == 'c' ? from->form->components : 1;
            continue;
        }
        const axis_sampling *axis = &samples->axes[a];
        part.lo[d] = axis->step > 0 ? box.lo[a] : axis->count - box.hi[a];
        part.hi[d] = part.lo[d] + box.hi[a] - box.lo[a];
    }
    const int member = from->form->member;
    part.lo[dataset->axis_count] = member ? member - 1 : 0;
    part.hi[dataset->axis_count] = member ? member : dataset->element.parts;
    return part;
}

hyperslab_read hyperslab_read_of(const sampled_field *field, const stored_block *from,
                                 hblock_box box)
{
    const node *dataset = from->dataset;
    hyperslab_read wanted = {.axis_count = dataset->axis_count + (dataset->element.parts > 1),
                             .indices = hyperslab_of(&field->samples, from, box),
                             .element = element_bytes(dataset->element)};
    wanted.step[dataset->axis_count] = 1;
    for (int d = 0; d < dataset->axis_count; d++) {
        const int a = spatial_axis(from->form->axes[d]);
        axis_sampling axis = {from->form->axes[d] == 't' ? field->at.time_index : 0, 1, 1, 0};
        if (a >= 0)
            axis = field->samples.axes[a];
        if (axis.step < 0)
            axis = reversed(axis);
        const int64_t spread = max64(from->form->step[d], 1);
        wanted.first[d] = from->start[d] + spread * (axis.first - (a < 0 ? 0 : from->box.lo[a]));
        wanted.step[d] = spread * axis.step;
        wanted.time_axes |= (unsigned)(from->form->axes[d] == 't') << d;
    }
    return wanted;
}

hyperslab_memory hyperslab_memory_of(const sampled_field *field, const stored_block *from,
                                     box_memory place, size_t component_bytes)
{
    const node *dataset = from->dataset;
    hyperslab_memory target = {.indices = hyperslab_of(&field->samples, from, place.box),
                               .data = place.data};
    target.stride[dataset->axis_count] = (ptrdiff_t)component_bytes;
    for (int d = 0; d < dataset->axis_count; d++) {
        const int a = spatial_axis(from->form->axes[d]);
        target.stride[d] =
            a < 0 ? (ptrdiff_t)component_bytes * dataset->element.parts : place.stride[a];
        if (a >= 0 && field->samples.axes[a].step < 0) {
            target.data += (place.box.hi[a] - place.box.lo[a] - 1) * place.stride[a];
            target.stride[d] = -place.stride[a];
        }
    }
    return target;
}

/* There is a border every `width` stored samples, and one of them is at `border`. */
static chunking chunking_along(const axis_sampling *axis, int64_t border, int64_t width)
{
    if (width <= llabs(axis->step))
        return (chunking){0};
    const int64_t within = modulo(axis->first - border, width);
    return (chunking){width, axis->step > 0 ? within : width - 1 - within, llabs(axis->step)};
}

void chunking_of(const sampling *samples, const stored_block *from, const storage *stored,
                 chunking chunks[3])
{
    for (int d = 0; d < from->dataset->axis_count; d++) {
        const int a = spatial_axis(from->form->axes[d]);
        if (a >= 0 && from->form->step[d] <= 1)
            chunks[a] = chunking_along(&samples->axes[a], from->box.lo[a] - from->start[d],
                                       stored->chunk[d]);
    }
}

void chunking_of_blocks(const sampling *samples, const block_list *blocks, chunking chunks[3])
{
    for (int a = 0; a < 3; a++) {
        const int64_t whole = blocks->bounds.hi[a] - blocks->bounds.lo[a];
        chunks[a] = chunking_along(&samples->axes[a], blocks->bounds.lo[a],
                                   blocks->lattice[a] ? blocks->lattice[a] : whole);
    }
}

void chunking_of_leaves(const sampling *samples, const hierarchy *levels, const int64_t scale[3],
                        chunking chunks[3])
{
    const hblock_box first = box_at_scale(box_of_size(levels->leaves.lattice),
                                          levels->scale[levels->leaves.items->level], scale);
    for (int a = 0; a < 3; a++)
        chunks[a] = chunking_along(&samples->axes[a], 0, first.hi[a]);
}
