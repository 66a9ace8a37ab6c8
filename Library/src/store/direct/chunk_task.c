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

hblock_status require_within_file(int64_t file_size, uint64_t address, uint64_t size,
                                  hblock_error *error)
{
    const uint64_t end = (uint64_t)file_size;
    if (address > end || size > end - address)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the file is truncated: %llu bytes at %llu lie beyond its end at %llu",
                    (unsigned long long)size, (unsigned long long)address, (unsigned long long)end);
    return HBLOCK_OK;
}

static void scatter_block(const hyperslab_read *wanted, dense_block block, const int64_t origin[],
                          const hyperslab *part, chunk_bytes chunk, bool is_swapped)
{
    memcpy(block.origin, origin, sizeof block.origin);
    hyperslab_memory source = {.indices = *part};
    source.data =
        (char *)chunk.data +
        dense_locate(wanted, &block, part, chunk.is_shuffled ? 1 : wanted->element, source.stride);
    hyperslab_scatter(wanted, &source, is_swapped,
                      chunk.is_shuffled ? (ptrdiff_t)(chunk.size / wanted->element) : 0);
}

void scatter_chunk(const hyperslab_read *wanted, const int64_t shape[], const int64_t origin[],
                   const hyperslab *part, chunk_bytes chunk, bool is_swapped)
{
    scatter_block(wanted, (dense_block){.shape = shape}, origin, part, chunk, is_swapped);
}

static void scatter_task(const chunk_task *task, chunk_bytes chunk, bool is_swapped)
{
    const dataset_map *map = task->read->map;
    scatter_block(
        task->read->wanted,
        (dense_block){.shape = map->chunk, .order = map->is_transposed ? map->order : NULL},
        task->origin, &task->part, chunk, is_swapped);
}

static hblock_status fetch(const chunk_task *task, int descriptor, task_tools *tools,
                           hblock_error *error)
{
    if (!scratch_reserve(&tools->stored, (size_t)task->place.size))
        return FAIL_MEMORY(error);
    const double started = seconds_now();
    TRY(read_exactly(descriptor, tools->stored.data, task->place.size, task->place.address,
                     &tools->cost, error));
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
    scatter_task(task, chunk, map->is_swapped);
    if (task->kept)
        cache_fill(task->kept, chunk, map->is_swapped);
    tools->cost.chunks_decoded += map->codecs.count > 0;
    tools->cost.decode_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static hblock_status place_chunks(const chunk_task *task, int descriptor, task_tools *tools,
                                  hblock_error *error)
{
    const hblock_status status = task->fetched ? HBLOCK_OK : fetch(task, descriptor, tools, error);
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

static hblock_status read_from(const chunk_task *task, int descriptor, task_tools *tools,
                               hblock_error *error)
{
    const direct_read *read = task->read;
    raw_array array = {
        descriptor, task->place.address, {.shape = read->map->chunk}, read->map->is_swapped};
    memcpy(array.block.origin, task->origin, sizeof task->origin);
    return task->is_raw
               ? raw_read(&array, read->wanted, &task->part, &tools->stored, &tools->cost, error)
               : place_chunks(task, descriptor, tools, error);
}

static hblock_status read_own_file(chunk_task task, task_tools *tools, hblock_error *error)
{
    const direct_read *read = task.read;
    own_file *file = &tools->file;
    const bool is_whole = task.place.size == WHOLE_FILE;
    TRY(own_file_open(file,
                      own_file_name(read->dataset, read->map, task.origin, task.place.file).text,
                      read->file_name, read->dataset, is_whole, error));
    if (!file->is_open) {
        const hyperslab_memory fill = map_fill(read->map, read->wanted, &task.part);
        hyperslab_scatter(read->wanted, &fill, false, 0);
        return HBLOCK_OK;
    }
    if (is_whole) /* Decoding says what is wrong with a chunk of another size. */
        task.is_raw &=
            (task.place.size = file->plain.size) == map_chunk_bytes(read->map, read->wanted);
    hblock_status status = require_within_file(file->plain.size, (uint64_t)task.place.address,
                                               (uint64_t)task.place.size, error);
    if (status == HBLOCK_OK)
        status = read_from(&task, file->plain.descriptor, tools, error);
    if (status != HBLOCK_OK)
        error_name_file(error, file->name.text);
    return status;
}

hblock_status task_carry_out(const chunk_task *task, task_tools *tools, hblock_error *error)
{
    const direct_read *read = task->read;
    if (!task->members && is_cached(task->kept)) {
        scatter_task(task, task->kept->bytes, task->kept->is_swapped);
        return HBLOCK_OK;
    }
    const hblock_status status = read->dataset->own_files.count
                                     ? read_own_file(*task, tools, error)
                                     : read_from(task, read->descriptor, tools, error);
    if (status != HBLOCK_OK)
        error_prefix(error, "%s: %s", read->file_name, read->dataset->path);
    return status;
}

void task_tools_free(task_tools *tools)
{
    decoder_free(&tools->decoder);
    own_file_close(&tools->file);
    hblock_buffer_release(tools->stored.data);
}
