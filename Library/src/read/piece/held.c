#include "read/piece/held.h"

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

void held_drop_arrays(held_values *in, buffer_pool *spares)
{
    for (size_t i = 0; i < in->array_count; i++) {
        retire_values(in, &in->arrays[i], spares);
        exchange_destroy(&in->arrays[i].plan.exchange);
    }
    in->array_count = 0;
}

void held_clear(held_values *in, buffer_pool *spares)
{
    held_drop_arrays(in, spares);
    for (int64_t slot = 0; in->places && slot < in->block_count; slot++)
        for_each_buffer(&in->places[slot], hblock_buffer_release);
    free(in->places);
    free(in->refined);
    free(in->loose);
    if (in->dealt)
        arena_free(&in->dealt->memory);
    free(in->dealt);
    free(in->arrays);
    *in = (held_values){0};
}

void held_ghost_widths(const held_values *in, int ghost_levels, int64_t widths[3])
{
    for (int a = 0; a < 3; a++)
        widths[a] = in->period[a] ? min64(ghost_levels, in->period[a]) : ghost_levels;
}

/* A block has one more plane of points than of cells, and shares that plane with its neighbour.
 * Where the mesh wraps, the last block's neighbour is the first. */
array_shape held_shape(const held_values *in, bool on_cells, int ghost_levels)
{
    array_shape shape = {.layout = in->cells};
    held_ghost_widths(in, ghost_levels, shape.widths.below);
    for (int a = 0; a < 3; a++) {
        const int shared = !on_cells && !in->is_flat[a];
        shape.layout.axes[a].tail = shared && !in->period[a];
        shape.widths.above[a] = shape.widths.below[a] + shared;
        shape.widths.boundary[a] = in->period[a] ? HBLOCK_BOUNDARY_PERIODIC : HBLOCK_BOUNDARY_NONE;
    }
    return shape;
}

static hblock_box refined_box(const held_values *in, bool on_cells, int ghost_levels, int64_t slot)
{
    int64_t widths[3];
    held_ghost_widths(in, ghost_levels, widths);
    const bool wraps[3] = {in->period[0] > 0, in->period[1] > 0, in->period[2] > 0};
    hblock_box box =
        with_ghosts(in->refined[slot].cells, in->refined[slot].domain.hi, wraps, widths);
    for (int a = 0; a < 3; a++)
        box.hi[a] +=
            !on_cells && (in->loose ? in->loose[slot].points.axes[a].count > 1 : !in->is_flat[a]);
    return box;
}

hblock_box held_crop(const held_values *in, bool on_cells)
{
    hblock_box crop = in->crop;
    for (int a = 0; a < 3; a++)
        crop.hi[a] += !on_cells && !in->is_flat[a];
    return crop;
}

static hblock_box cut_box(const held_values *in, bool on_cells, int ghost_levels, int64_t slot)
{
    const array_shape shape = held_shape(in, on_cells, ghost_levels);
    const hblock_box box = block_memory(&shape, in->rank, slot, NULL, 1).box;
    return in->is_cropped ? box_intersect(box, held_crop(in, on_cells)) : box;
}

hblock_box held_box(const held_values *in, bool on_cells, int ghost_levels, int64_t slot)
{
    const hblock_box box = (in->refined ? refined_box : cut_box)(in, on_cells, ghost_levels, slot);
    if (!in->is_mirrored)
        return box;
    const int64_t end =
        (in->refined ? in->refined[slot].domain : in->crop).hi[2] + (!on_cells && !in->is_flat[2]);
    return (hblock_box){{box.lo[0], box.lo[1], end - box.hi[2]},
                        {box.hi[0], box.hi[1], end - box.lo[2]}};
}

size_t held_bytes(const held_values *in, const held_array *values, int64_t slot)
{
    return (size_t)hblock_box_volume(held_box(in, values->on_cells, in->ghost_levels, slot)) *
           values->sample_bytes;
}

box_memory held_memory(const held_values *in, const held_array *values, int64_t slot)
{
    return box_memory_dense(held_box(in, values->on_cells, in->ghost_levels, slot),
                            values->blocks[slot], values->sample_bytes);
}
