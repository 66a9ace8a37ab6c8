#include "store/hyperslab.h"

#include "base/numbers.h"

#define CACHE_BYTES (8 * MIB)

int64_t span_volume(const slab *wanted, const span *part)
{
    int64_t volume = 1;
    for (int d = 0; d < wanted->dims; d++)
        volume *= max64(part->hi[d] - part->lo[d], 0);
    return volume;
}

span slab_within(const slab *wanted, const int64_t origin[], const int64_t shape[])
{
    span part = wanted->span;
    for (int d = 0; d < wanted->dims; d++) {
        const int64_t offset = origin[d] - wanted->first[d];
        part.lo[d] = max64(part.lo[d], ceil_div(offset, wanted->step[d]));
        part.hi[d] = min64(part.hi[d], ceil_div(offset + shape[d], wanted->step[d]));
    }
    return part;
}

window window_packed(const slab *wanted, const span *part, void *data)
{
    window packed = {.span = *part, .data = data};
    ptrdiff_t stride = (ptrdiff_t)wanted->element;
    for (int d = wanted->dims - 1; d >= 0; d--) {
        packed.stride[d] = stride;
        stride *= part->hi[d] - part->lo[d];
    }
    return packed;
}

window window_part(const slab *wanted, window whole, const span *part)
{
    for (int d = 0; d < wanted->dims; d++)
        whole.data += (part->lo[d] - whole.span.lo[d]) * whole.stride[d];
    whole.span = *part;
    return whole;
}

void slab_scatter(const slab *wanted, const window *source, bool swap, ptrdiff_t byte_plane)
{
    for (size_t i = 0; i < wanted->target_count; i++) {
        const window *target = &wanted->targets[i];
        strided_copy copy = {.dims = wanted->dims,
                             .element = wanted->element,
                             .swap = swap,
                             .byte_plane = byte_plane};
        copy.past_cache =
            span_volume(wanted, &target->span) * (int64_t)wanted->element > CACHE_BYTES;
        span shared = {0};
        for (int d = 0; d < wanted->dims; d++) {
            shared.lo[d] = max64(source->span.lo[d], target->span.lo[d]);
            shared.hi[d] = min64(source->span.hi[d], target->span.hi[d]);
            copy.axes[d] =
                (copy_axis){shared.hi[d] - shared.lo[d], source->stride[d], target->stride[d]};
        }
        if (span_volume(wanted, &shared))
            copy_strided(copy, window_part(wanted, *source, &shared).data,
                         window_part(wanted, *target, &shared).data);
    }
}

tiling tiling_of(const slab *wanted, const span *whole, const int64_t shape[])
{
    tiling tiles = {.dims = wanted->dims, .whole = *whole, .tile = *whole};
    memcpy(tiles.shape, shape, (size_t)wanted->dims * sizeof *shape);
    return tiles;
}

tiling tiling_by_volume(const slab *wanted, const span *whole, int64_t samples)
{
    int64_t shape[MAX_DIMS];
    for (int d = wanted->dims - 1; d >= 0; d--) {
        shape[d] = max64(min64(samples, whole->hi[d] - whole->lo[d]), 1);
        samples /= shape[d];
    }
    return tiling_of(wanted, whole, shape);
}

bool tiling_next(tiling *tiles)
{
    span *tile = &tiles->tile;
    if (tiles->started) {
        int d = tiles->dims - 1;
        for (; d >= 0 && tile->hi[d] == tiles->whole.hi[d]; d--)
            tile->lo[d] = tiles->whole.lo[d];
        if (d < 0)
            return false;
        tile->lo[d] = tile->hi[d];
    }
    tiles->started = true;
    for (int d = 0; d < tiles->dims; d++)
        tile->hi[d] = min64(tile->lo[d] + tiles->shape[d], tiles->whole.hi[d]);
    return true;
}

bool chunk_walk_next(chunk_walk *walk)
{
    const slab *wanted = walk->wanted;
    span *part = &walk->part;
    if (walk->started) {
        int d = wanted->dims - 1;
        for (; d >= 0 && part->hi[d] == wanted->span.hi[d]; d--)
            part->lo[d] = wanted->span.lo[d];
        if (d < 0)
            return false;
        part->lo[d] = part->hi[d];
    } else {
        *part = wanted->span;
    }
    walk->started = true;
    for (int d = 0; d < wanted->dims; d++) {
        const int64_t index = slab_stored_index(wanted, d, part->lo[d]);
        walk->origin[d] = index - index % walk->shape[d];
    }
    *part = slab_within(wanted, walk->origin, walk->shape);
    return true;
}
