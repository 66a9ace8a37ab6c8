#include "store/direct/chunk_task.h"

#include "base/numbers.h"
#include "store/direct/raw.h"

#include <stdio.h>

void name_chunk(int axis_count, const int64_t origin[], hblock_error *error)
{
    char place[MAX_AXES * 24] = "";
    for (int d = 0, length = 0; d < axis_count; d++)
        length += snprintf(place + length, sizeof place - (size_t)length, d ? ", %lld" : "%lld",
                           (long long)origin[d]);
    error_prefix(error, "the chunk at (%s)", place);
}

void scatter_chunk(const hyperslab_read *wanted, const int64_t shape[], const int64_t origin[],
                   const hyperslab *part, chunk_bytes chunk, bool is_swapped)
{
    dense_block block = {.shape = shape};
    memcpy(block.origin, origin, sizeof block.origin);
    hyperslab_memory source = {.indices = *part};
    source.data =
        (char *)chunk.data +
        dense_locate(wanted, &block, part, chunk.is_shuffled ? 1 : wanted->element, source.stride);
    hyperslab_scatter(wanted, &source, is_swapped,
                      chunk.is_shuffled ? (ptrdiff_t)(chunk.size / wanted->element) : 0);
}

static hblock_status fetch(const chunk_task *task, task_tools *tools, hblock_error *error)
{
    if (!scratch_reserve(&tools->stored, (size_t)task->place.size))
        return FAIL_MEMORY(error);
    const double started = seconds_now();
    TRY(read_exactly(task->read->descriptor, tools->stored.data, task->place.size,
                     task->place.address, &tools->cost, error));
    tools->cost.read_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static hblock_status place_chunk(const chunk_task *task, const char *stored, task_tools *tools,
                                 hblock_error *error)
{
    const hyperslab_read *wanted = task->read->wanted;
    const dataset_map *map = task->read->map;
    const double started = seconds_now();
    chunk_bytes chunk = {stored, (size_t)task->place.size, false};
    const hblock_status status =
        decode_chunk(&tools->decoder, &map->codecs, task->place.skipped,
                     (size_t)map_chunk_bytes(map, wanted), wanted->element, &chunk, error);
    if (status != HBLOCK_OK) {
        name_chunk(map->axis_count, task->origin, error);
        return status;
    }
    scatter_chunk(wanted, map->chunk, task->origin, &task->part, chunk, map->is_swapped);
    if (task->kept)
        cache_fill(task->kept, chunk, map->is_swapped);
    tools->cost.chunks_decoded += map->codecs.count > 0;
    tools->cost.decode_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static hblock_status place_chunks(const chunk_task *task, task_tools *tools, hblock_error *error)
{
    if (!task->members && is_cached(task->kept)) {
        scatter_chunk(task->read->wanted, task->read->map->chunk, task->origin, &task->part,
                      task->kept->bytes, task->kept->is_swapped);
        return HBLOCK_OK;
    }
    const hblock_status status = task->fetched ? HBLOCK_OK : fetch(task, tools, error);
    if (status != HBLOCK_OK) {
        name_chunk(task->read->map->axis_count, task->origin, error);
        return status;
    }
    const char *stored = task->fetched ? task->fetched : tools->stored.data;
    for (const chunk_task *member = task->members;
         member && member < task->members + task->member_count; member++)
        TRY(place_chunk(member, stored + (member->place.address - task->place.address), tools,
                        error));
    return task->members ? HBLOCK_OK : place_chunk(task, stored, tools, error);
}

int64_t task_samples(const chunk_task *task)
{
    int64_t samples = task->members ? 0 : hyperslab_volume(task->read->wanted, &task->part);
    for (size_t i = 0; task->members && i < task->member_count; i++)
        samples += task_samples(&task->members[i]);
    return samples;
}

hblock_status task_carry_out(const chunk_task *task, task_tools *tools, hblock_error *error)
{
    const direct_read *read = task->read;
    raw_array array = {
        read->descriptor, task->place.address, {.shape = read->map->chunk}, read->map->is_swapped};
    memcpy(array.block.origin, task->origin, sizeof task->origin);
    const hblock_status status = task->is_raw ? raw_read(&array, read->wanted, &task->part,
                                                         &tools->stored, &tools->cost, error)
                                              : place_chunks(task, tools, error);
    if (status != HBLOCK_OK)
        error_prefix(error, "%s: %s", read->file_name, read->dataset->path);
    return status;
}

void task_tools_free(task_tools *tools)
{
    decoder_free(&tools->decoder);
    hblock_buffer_release(tools->stored.data);
}
