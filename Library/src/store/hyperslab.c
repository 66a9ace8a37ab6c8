#include "store/hyperslab.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/types.h"

#include <math.h>

#define CACHE_BYTES (8 * MIB)

int64_t hyperslab_volume(const hyperslab_read *wanted, const hyperslab *part)
{
    int64_t volume = 1;
    for (int d = 0; d < wanted->axis_count; d++)
        volume *= max64(part->hi[d] - part->lo[d], 0);
    return volume;
}

hyperslab hyperslab_within(const hyperslab_read *wanted, const int64_t origin[],
                           const int64_t shape[])
{
    hyperslab part = wanted->indices;
    for (int d = 0; d < wanted->axis_count; d++) {
        const int64_t offset = origin[d] - wanted->first[d];
        part.lo[d] = max64(part.lo[d], ceil_div(offset, wanted->step[d]));
        part.hi[d] = min64(part.hi[d], ceil_div(offset + shape[d], wanted->step[d]));
    }
    return part;
}

hyperslab_memory hyperslab_memory_dense(const hyperslab_read *wanted, const hyperslab *part,
                                        void *data)
{
    hyperslab_memory packed = {.indices = *part, .data = data};
    ptrdiff_t stride = (ptrdiff_t)wanted->element;
    for (int d = wanted->axis_count - 1; d >= 0; d--) {
        packed.stride[d] = stride;
        stride *= part->hi[d] - part->lo[d];
    }
    return packed;
}

hyperslab_memory hyperslab_memory_part(const hyperslab_read *wanted, hyperslab_memory whole,
                                       const hyperslab *part)
{
    for (int d = 0; d < wanted->axis_count; d++)
        whole.data += (part->lo[d] - whole.indices.lo[d]) * whole.stride[d];
    whole.indices = *part;
    return whole;
}

void hyperslab_scatter(const hyperslab_read *wanted, const hyperslab_memory *source, bool swap,
                       ptrdiff_t byte_plane)
{
    for (size_t i = 0; i < wanted->target_count; i++) {
        const hyperslab_memory *target = &wanted->targets[i];
        strided_copy copy = {.axis_count = wanted->axis_count,
                             .element = wanted->element,
                             .swap = swap,
                             .byte_plane = byte_plane};
        copy.past_cache =
            hyperslab_volume(wanted, &target->indices) * (int64_t)wanted->element > CACHE_BYTES;
        hyperslab shared = {0};
        for (int d = 0; d < wanted->axis_count; d++) {
            shared.lo[d] = max64(source->indices.lo[d], target->indices.lo[d]);
            shared.hi[d] = min64(source->indices.hi[d], target->indices.hi[d]);
            copy.axes[d] =
                (copy_axis){shared.hi[d] - shared.lo[d], source->stride[d], target->stride[d]};
        }
        if (hyperslab_volume(wanted, &shared))
            copy_strided(copy, hyperslab_memory_part(wanted, *source, &shared).data,
                         hyperslab_memory_part(wanted, *target, &shared).data);
    }
}

hblock_status gaps_fill(const hyperslab_read *wanted, hblock_type type, hblock_error *error)
{
    if (wanted->gaps->count && !type_is_float(type))
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "some of its integers were never written. If the file has changed since it was "
                    "opened, reload it");
    hyperslab_read widened = *wanted;
    widened.element = hblock_type_size(type);
    char *missing = type == HBLOCK_FLOAT32 ? (char *)&(float){NAN} : (char *)&(double){NAN};
    for (size_t i = 0; i < wanted->gaps->count; i++)
        hyperslab_scatter(&widened, &(hyperslab_memory){wanted->gaps->items[i], .data = missing},
                          false, 0);
    return HBLOCK_OK;
}

batching batching_of(const hyperslab_read *wanted, const hyperslab *whole, const int64_t shape[])
{
    batching batches = {.axis_count = wanted->axis_count, .whole = *whole, .batch = *whole};
    memcpy(batches.shape, shape, (size_t)wanted->axis_count * sizeof *shape);
    return batches;
}

batching batching_by_volume(const hyperslab_read *wanted, const hyperslab *whole, int64_t samples)
{
    int64_t shape[MAX_AXES];
    for (int d = wanted->axis_count - 1; d >= 0; d--) {
        shape[d] = max64(min64(samples, whole->hi[d] - whole->lo[d]), 1);
        samples /= shape[d];
    }
    return batching_of(wanted, whole, shape);
}

/* Moves the start of `part` on, last axis fastest. False if it was the last. */
static bool move_on(int axis_count, const hyperslab *whole, hyperslab *part)
{
    int d = axis_count - 1;
    for (; d >= 0 && part->hi[d] == whole->hi[d]; d--)
        part->lo[d] = whole->lo[d];
    if (d >= 0)
        part->lo[d] = part->hi[d];
    return d >= 0;
}

bool batching_next(batching *batches)
{
    hyperslab *batch = &batches->batch;
    if (batches->started && !move_on(batches->axis_count, &batches->whole, batch))
        return false;
    batches->started = true;
    for (int d = 0; d < batches->axis_count; d++)
        batch->hi[d] = min64(batch->lo[d] + batches->shape[d], batches->whole.hi[d]);
    return true;
}

bool chunk_walk_next(chunk_walk *walk)
{
    const hyperslab_read *wanted = walk->wanted;
    hyperslab *part = &walk->part;
    if (!walk->started)
        *part = wanted->indices;
    else if (!move_on(wanted->axis_count, &wanted->indices, part))
        return false;
    walk->started = true;
    for (int d = 0; d < wanted->axis_count; d++) {
        const int64_t index = stored_index(wanted, d, part->lo[d]);
        walk->origin[d] = index - index % walk->shape[d];
    }
    *part = hyperslab_within(wanted, walk->origin, walk->shape);
    return true;
}
