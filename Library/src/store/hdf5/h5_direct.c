#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"
#include "store/direct/chunk_workers.h"

#include <stdlib.h>

static hblock_status submit_fetched(chunk_workers *workers, const h5_dataset *dataset,
                                    chunk_task task, hblock_error *error)
{
    const double started = seconds_now();
    read_job *job = workers_job(workers);
    task.kept =
        find_kept_chunk(job, task.read->dataset, task.read->map, task.read->wanted, task.origin);
    if (is_cached(task.kept))
        return workers_submit(workers, &task, error);
    hsize_t offset[MAX_AXES], size = 0;
    for (int d = 0; d < MAX_AXES; d++)
        offset[d] = (hsize_t)task.origin[d];
    /* Both calls fail alike for an unwritten chunk and a broken index; H5Dread tells them apart. */
    if (H5Dget_chunk_storage_size(dataset->id, offset, &size) < 0 || size == 0)
        return h5_read_reference(dataset, task.read->wanted, &task.part, job, error);
    if (size >
        (hsize_t)task.read->file_size) /* Without filters, even an unwritten one has a size. */
        return task.read->map->codecs.count
                   ? require_within_file(task.read->file_size, 0, size, error)
                   : h5_read_reference(dataset, task.read->wanted, &task.part, job, error);
    task.place.size = (int64_t)size;
    task.fetched = malloc(size);
    if (!task.fetched)
        return FAIL_MEMORY(error);
    uint32_t skipped = 0;
    if (h5_fetch_chunk(dataset->id, offset, &skipped, task.fetched, size) < 0) {
        free(task.fetched);
        return h5_read_reference(dataset, task.read->wanted, &task.part, job, error);
    }
    task.place.skipped |= skipped;
    job->cost.read_seconds += seconds_now() - started;
    job->cost.bytes_read += task.place.size;
    return workers_submit(workers, &task, error);
}

static hblock_status fetch_chunks(chunk_workers *workers, const h5_dataset *dataset,
                                  const direct_read *read, hblock_error *error)
{
    job_took_path(workers_job(workers), HBLOCK_PATH_DIRECT,
                  "chunks from H5Dread_chunk: addresses are slow or unsafe here");
    bool edges_are_unfiltered;
    TRY(h5_edges_are_unfiltered(dataset, &edges_are_unfiltered, error));
    for (chunk_walk walk = {.wanted = read->wanted, .shape = dataset->map.chunk};
         chunk_walk_next(&walk);) {
        chunk_task task = {read, .part = walk.part};
        memcpy(task.origin, walk.origin, sizeof task.origin);
        if (edges_are_unfiltered && h5_overhangs(dataset, walk.origin))
            task.place.skipped = UINT32_MAX;
        const hblock_status status = submit_fetched(workers, dataset, task, error);
        if (status != HBLOCK_OK) {
            name_chunk(dataset->map.axis_count, walk.origin, error);
            return status;
        }
    }
    return HBLOCK_OK;
}

hblock_status h5_read_direct(const h5_dataset *dataset, const hyperslab_read *wanted,
                             chunk_workers *workers, hblock_error *error)
{
    h5_holder holder;
    TRY(h5_find_holder(dataset, &holder, error));
    dataset_map map;
    bool is_mapped;
    TRY(h5_find_addresses(dataset, &holder, wanted, workers_memory(workers), &map, &is_mapped,
                          error));
    const direct_read *read =
        direct_keep(workers, (direct_read){wanted, &map, holder.plain.descriptor, holder.plain.size,
                                           dataset->base.file->path, dataset->base.scanned});
    if (!read)
        return FAIL_MEMORY(error);
    return is_mapped ? direct_submit(workers, read, error)
                     : fetch_chunks(workers, dataset, read, error);
}
