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

static hblock_status place_chunk(const chunk_task *task, const dense_block *block,
                                 task_tools *tools, hblock_error *error)
{
    const hyperslab_read *wanted = task->read->wanted;
    const dataset_map *map = task->read->map;
    if (!task->fetched)
        TRY(fetch(task, tools, error));
    const double started = seconds_now();
    int64_t samples = 1;
    for (int d = 0; d < wanted->axis_count; d++)
        samples *= block->shape[d];
    chunk_bytes chunk = {task->fetched ? task->fetched : tools->stored.data,
                         (size_t)task->place.size, false};
    TRY(decode_chunk(&tools->decoder, &map->codecs, task->place.skipped,
                     (size_t)samples * wanted->element, wanted->element, &chunk, error));
    hyperslab_memory source = {.indices = task->part};
    source.data =
        (char *)chunk.data + dense_locate(wanted, block, &task->part,
                                          chunk.is_shuffled ? 1 : wanted->element, source.stride);
    hyperslab_scatter(wanted, &source, map->is_swapped, chunk.is_shuffled ? samples : 0);
    tools->cost.chunks_decoded += map->codecs.count > 0;
    tools->cost.decode_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

hblock_status task_carry_out(const chunk_task *task, task_tools *tools, hblock_error *error)
{
    const direct_read *read = task->read;
    raw_array array = {
        read->descriptor, task->place.address, {.shape = read->map->chunk}, read->map->is_swapped};
    memcpy(array.block.origin, task->origin, sizeof task->origin);
    const hblock_status status = task->is_raw ? raw_read(&array, read->wanted, &task->part,
                                                         &tools->stored, &tools->cost, error)
                                              : place_chunk(task, &array.block, tools, error);
    if (status != HBLOCK_OK && !task->is_raw)
        name_chunk(read->map->axis_count, task->origin, error);
    if (status != HBLOCK_OK)
        error_prefix(error, "%s: %s", read->file_name, read->dataset->path);
    return status;
}

void task_tools_free(task_tools *tools)
{
    decoder_free(&tools->decoder);
    hblock_buffer_release(tools->stored.data);
}
