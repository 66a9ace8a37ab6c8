#include "store/direct/chunk_workers.h"

#include "base/numbers.h"
#include "store/direct/raw.h"

#include <stdlib.h>

const direct_read *direct_keep(chunk_workers *workers, direct_read read)
{
    direct_read *kept = ARENA_NEW(workers_memory(workers), direct_read, 1);
    dataset_map *map = ARENA_NEW(workers_memory(workers), dataset_map, 1);
    if (!kept || !map)
        return NULL;
    *map = *read.map;
    *kept = read;
    kept->map = map;
    if (map->is_chunked || transposed_axis(read.wanted) >= 0)
        workers_fault_in(workers, read.wanted);
    return kept;
}

cached_chunk *find_kept_chunk(const read_job *job, const node *dataset, const dataset_map *map,
                              const hyperslab_read *wanted, const int64_t origin[])
{
    bool holds_steps = false;
    for (int d = 0; d < map->axis_count; d++)
        holds_steps |= wanted->time_axes >> d & 1 && min64(map->chunk[d], dataset->shape[d]) > 1;
    return job->cache && job->version && map->is_chunked && holds_steps
               ? cache_find(job->cache, dataset, job->version, origin, map_chunk_bytes(map, wanted))
               : NULL;
}

/* `waiting` is NULL if the dataset has no chunks. */
static hblock_status submit_placed(chunk_workers *workers, chunk_task task, small_chunks *waiting,
                                   hblock_error *error)
{
    const direct_read *read = task.read;
    const bool has_own_file = read->dataset->own_files.count;
    const hblock_status status =
        has_own_file ? HBLOCK_OK
                     : require_within_file(read->file_size, (uint64_t)task.place.address,
                                           (uint64_t)task.place.size, error);
    if (status != HBLOCK_OK && read->map->is_chunked)
        name_chunk(read->map->axis_count, task.origin, error);
    TRY(status);
    task.is_raw = read->map->codecs.count == 0 && !read->map->is_transposed &&
                  (task.place.size == WHOLE_FILE ||
                   task.place.size == map_chunk_bytes(read->map, read->wanted));
    const bool is_small = waiting && !has_own_file && chunk_is_small(&task);
    task.is_raw &= !is_small;
    if (!task.is_raw)
        task.kept = find_kept_chunk(workers_job(workers), read->dataset, read->map, read->wanted,
                                    task.origin);
    if (is_small && !is_cached(task.kept))
        return small_chunks_add(waiting, &task, workers, error);
    if (!task.is_raw)
        return workers_submit(workers, &task, error);
    for (batching shares = raw_shares(read->wanted, &task.part); batching_next(&shares);) {
        task.part = shares.batch;
        TRY(workers_submit(workers, &task, error));
    }
    return HBLOCK_OK;
}

static hblock_status submit_chunks(chunk_workers *workers, const direct_read *read,
                                   small_chunks *waiting, hblock_error *error)
{
    const dataset_map *map = read->map;
    for (chunk_walk walk = {.wanted = read->wanted, .shape = map->chunk}; chunk_walk_next(&walk);) {
        chunk_task task = {read, walk.part, .place = map_locate(map, read->wanted, walk.origin)};
        memcpy(task.origin, walk.origin, sizeof task.origin);
        if (task.place.address == NEVER_WRITTEN) {
            const hyperslab_memory fill = map_fill(map, read->wanted, &task.part);
            hyperslab_scatter(read->wanted, &fill, false, 0);
            job_advance(workers_job(workers), hyperslab_volume(read->wanted, &task.part));
            TRY(map_add_gap(map, read->wanted, &task.part, error));
            continue;
        }
        TRY(submit_placed(workers, task, waiting, error));
    }
    return small_chunks_submit(waiting, workers, error);
}

hblock_status direct_submit(chunk_workers *workers, const direct_read *read, hblock_error *error)
{
    job_took_path(workers_job(workers), HBLOCK_PATH_DIRECT,
                  read->map->is_chunked ? "chunks by address, with pread"
                                        : "contiguous, with pread");
    if (read->map->is_chunked || read->map->record_bytes) {
        small_chunks waiting = {0};
        const hblock_status status = submit_chunks(workers, read, &waiting, error);
        free(waiting.items);
        return status;
    }
    const chunk_task all = {
        read, read->wanted->indices,
        .place = {.address = read->map->address, .size = map_chunk_bytes(read->map, read->wanted)}};
    return submit_placed(workers, all, NULL, error);
}
