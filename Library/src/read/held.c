#include "read/held.h"

#include <stdlib.h>

static int by_index(const void *a, const void *b)
{
    return ((const held_array *)a)->index - ((const held_array *)b)->index;
}

held_array *held_find(const held_values *in, int index)
{
    const held_array wanted = {.index = index};
    return in->array_count ? bsearch(&wanted, in->arrays, in->array_count, sizeof wanted, by_index)
                           : NULL;
}

static void retire_values(const held_values *in, held_array *values, buffer_pool *spares)
{
    for (int64_t slot = 0; values->blocks && slot < in->block_count; slot++)
        pool_put(spares, values->blocks[slot]);
    free(values->blocks);
    values->blocks = NULL;
}

void held_clear(held_values *in, buffer_pool *spares)
{
    for (size_t i = 0; i < in->array_count; i++) {
        retire_values(in, &in->arrays[i], spares);
        exchange_destroy(&in->arrays[i].plan.exchange);
    }
    free(in->arrays);
    *in = (held_values){0};
}

/* A block has one more plane of points than of cells, and shares that plane with its neighbour. */
array_shape held_shape(const held_values *in, bool on_cells, int ghost_levels)
{
    array_shape shape = {.layout = in->cells};
    for (int a = 0; a < 3; a++) {
        const int shared = !on_cells && !in->is_flat[a];
        shape.layout.axes[a].tail = shared;
        shape.widths.below[a] = ghost_levels;
        shape.widths.above[a] = (int64_t)ghost_levels + shared;
    }
    return shape;
}

hblock_box held_crop(const held_values *in, bool on_cells)
{
    hblock_box crop = in->crop;
    for (int a = 0; a < 3; a++)
        crop.hi[a] += !on_cells && !in->is_flat[a];
    return crop;
}

hblock_box held_box(const held_values *in, bool on_cells, int ghost_levels, int64_t slot)
{
    const array_shape shape = held_shape(in, on_cells, ghost_levels);
    const hblock_box box = block_memory(&shape, in->rank, slot, NULL, 1).box;
    return in->is_cropped ? box_intersect(box, held_crop(in, on_cells)) : box;
}

int64_t held_block_count(const held_values *in)
{
    const int64_t count = hblock_layout_block_count(&in->cells, in->rank);
    return count == 1 && hblock_box_volume(held_box(in, true, 0, 0)) == 0 ? 0 : count;
}

size_t held_bytes(const held_values *in, const held_array *values, int64_t slot)
{
    return (size_t)hblock_box_volume(held_box(in, values->on_cells, in->ghost_levels, slot)) *
           sample_bytes(&values->field);
}

void held_sort(held_values *in)
{
    qsort(in->arrays, in->array_count, sizeof(held_array), by_index);
}
