/* Finding memory for a piece's arrays. */
#include "base/buffer.h"
#include "base/memory.h"
#include "read/piece/held.h"

#include <inttypes.h>
#include <stdlib.h>

/* Below this it is not worth reading the limits. */
#define SURE_TO_FIT (64 * MIB)

void pool_put(buffer_pool *spares, void *buffer)
{
    if (!buffer || spares->count == POOL_SIZE) {
        hblock_buffer_release(buffer);
        return;
    }
    buffer_set_spare(buffer, true);
    spares->buffers[spares->count++] = buffer;
}

/* One of that size that all others have released, or NULL. Its contents are undefined. */
static void *pool_take(buffer_pool *spares, size_t bytes)
{
    for (size_t i = 0; i < spares->count; i++) {
        void *buffer = spares->buffers[i];
        if (buffer && buffer_size(buffer) == bytes && buffer_is_unshared(buffer)) {
            spares->buffers[i] = NULL;
            buffer_set_spare(buffer, false);
            return buffer;
        }
    }
    return NULL;
}

void pool_trim(buffer_pool *spares, size_t oldest)
{
    size_t kept = 0;
    for (size_t i = 0; i < spares->count; i++) {
        void *buffer = spares->buffers[i];
        if (!buffer)
            continue;
        if (i >= oldest && !buffer_is_unshared(buffer)) {
            spares->buffers[kept++] = buffer;
        } else {
            buffer_set_spare(buffer, false);
            hblock_buffer_release(buffer);
        }
    }
    spares->count = kept;
}

/* It leaves most of the memory to the filters. */
static int64_t preview_that_fits(hblock_box cells, double bytes, double memory)
{
    for (int64_t stride = 2;; stride += stride / 4 + 1) {
        double left = bytes;
        int64_t longest = 1;
        for (int a = 0; a < 3; a++) {
            const int64_t size = cells.hi[a] - cells.lo[a];
            left *= (double)ceil_div(size, stride) / (double)size;
            longest = max64(longest, ceil_div(size, stride));
        }
        if (left <= memory / 4 || longest == 1)
            return min64(longest, INT32_MAX);
    }
}

/* Linux overcommits: malloc would succeed, and the process be killed later. So check first. */
hblock_status check_memory(const hblock_comm *comm, const held_values *next, bool is_curved,
                           hblock_error *error)
{
    double bytes = 0;
    for (int64_t slot = 0; is_curved && slot < next->block_count; slot++)
        bytes += 3.0 * sizeof(double) *
                 (double)hblock_box_volume(held_box(next, false, next->ghost_levels, slot));
    for (size_t i = 0; i < next->array_count; i++)
        for (int64_t slot = 0; slot < next->block_count; slot++)
            bytes += (double)held_bytes(next, &next->arrays[i], slot);
    bytes = comm_node_sum(comm, bytes);
    if (bytes < (double)SURE_TO_FIT)
        return HBLOCK_OK;
    const double memory = memory_limit();
    if (bytes <= memory)
        return HBLOCK_OK;
    return FAIL(
        error, HBLOCK_ERROR_MEMORY,
        "%s: the arrays need %.1f GiB on a machine that has %.1f GiB for this job. A "
        "Preview of %" PRId64 " would fit. Otherwise choose a Region, a Stride or fewer "
        "arrays, or run more ranks on more machines. Or turn all arrays off, and add the filter "
        "HaloBlock Slice, HaloBlock Contour or HaloBlock Projection, which load nothing",
        next->array_count ? next->arrays->field.file->path : "", bytes / GIB, memory / GIB,
        preview_that_fits(next->loose && next->block_count ? next->refined->domain : next->crop,
                          bytes, memory));
}

/* Spare buffers that do not fit are freed before any new one is touched. */
hblock_status find_buffers(const held_values *next, const held_values *reused, buffer_pool *spares,
                           size_t oldest_spares, hblock_error *error)
{
    for (size_t i = 0; i < next->array_count; i++) {
        held_array *values = &next->arrays[i], *old = held_find(reused, values->index);
        values->blocks = calloc((size_t)next->block_count + 1, sizeof(void *));
        if (!values->blocks)
            return FAIL_MEMORY(error);
        for (int64_t slot = 0; slot < next->block_count; slot++) {
            const size_t bytes = held_bytes(next, values, slot);
            void **block = &values->blocks[slot];
            if (old && reused->ghost_levels == next->ghost_levels &&
                reused->z_falls == next->z_falls)
                hblock_buffer_retain(*block = old->blocks[slot]);
            else if (!(*block = pool_take(spares, bytes)) &&
                     !(*block = hblock_buffer_create(bytes)))
                return FAIL(error, HBLOCK_ERROR_MEMORY,
                            "%s: out of memory for array %s (%zu bytes)", values->field.file->path,
                            values->field.name, bytes);
        }
    }
    pool_trim(spares, oldest_spares);
    return HBLOCK_OK;
}
