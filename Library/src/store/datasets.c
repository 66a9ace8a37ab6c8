#include "store/datasets.h"

#include "base/error.h"
#include "store/direct/chunk_workers.h"

hblock_status describe_dataset(open_files *files, stored_dataset from, storage *stored,
                               hblock_error *error)
{
    *stored = (storage){0};
    if (from.dataset->raw.is_known || from.dataset->original) {
        const int last = from.dataset->axis_count - 1;
        for (int d = 0; d <= last; d++)
            stored->chunk[d] = d == last ? from.dataset->shape[d] : 1;
        return HBLOCK_OK;
    }
    store_dataset *dataset;
    TRY(reach_dataset(files, from, NULL, &dataset, error));
    return in_dataset(from, from.file->driver->describe(dataset, stored, error), error);
}

/* Finds whether the dataset can be read at its raw place, with no word from its driver. */
static hblock_status check_raw(open_files *files, stored_dataset from, chunk_workers *workers,
                               bool *is_raw, hblock_error *error)
{
    *is_raw = from.dataset->raw.is_known;
    return *is_raw && !from.dataset->own_files.count
               ? check_as_scanned(files, from.file, workers, is_raw, error)
               : HBLOCK_OK;
}

hblock_status map_dataset(open_files *files, stored_dataset from, const hyperslab_read *wanted,
                          arena *memory, dataset_map *map, bool *is_mapped, hblock_error *error)
{
    TRY(check_raw(files, from, NULL, is_mapped, error));
    if (*is_mapped)
        *map = map_of_raw(from.dataset);
    if (*is_mapped || from.dataset->original || !from.file->driver->map)
        return HBLOCK_OK;
    store_dataset *dataset;
    TRY(reach_dataset(files, from, NULL, &dataset, error));
    return in_dataset(from, from.file->driver->map(dataset, wanted, memory, map, is_mapped, error),
                      error);
}

static hblock_status submit_mapped(open_files *files, const dataset_read *read,
                                   const dataset_map *map, chunk_workers *workers,
                                   hblock_error *error)
{
    const stored_dataset from = read->from;
    plain_file plain;
    TRY(reach_plain_file(files, from.file, workers, &plain, error));
    const direct_read *kept =
        direct_keep(workers, (direct_read){&read->wanted, map, plain.descriptor, plain.size,
                                           from.file->path, from.dataset});
    return in_dataset(from, kept ? direct_submit(workers, kept, error) : FAIL_MEMORY(error), error);
}

/* Where the addresses are known already, the format's library is not called. */
static hblock_status submit_read(open_files *files, const dataset_read *read,
                                 chunk_workers *workers, hblock_error *error)
{
    const stored_dataset from = read->from;
    TRY(find_version(files, from.file, workers, &workers_job(workers)->version, error));
    const bool may_be_direct = !workers_job(workers)->options.reference_path;
    if (may_be_direct && read->map)
        return submit_mapped(files, read, read->map, workers, error);
    bool is_raw = false;
    if (may_be_direct)
        TRY(check_raw(files, from, workers, &is_raw, error));
    if (is_raw) {
        const dataset_map map = map_of_raw(from.dataset);
        return submit_mapped(files, read, &map, workers, error);
    }
    store_dataset *dataset;
    TRY(reach_dataset(files, from, workers, &dataset, error));
    return in_dataset(from, from.file->driver->read(dataset, &read->wanted, workers, error), error);
}

typedef struct {
    open_files *files;
    const dataset_read *reads;
    size_t count;
} read_list;

static hblock_status lead_reads(chunk_workers *workers, void *context, hblock_error *error)
{
    const read_list *list = context;
    for (const dataset_read *read = list->reads; read < list->reads + list->count; read++) {
        if (hyperslab_volume(&read->wanted, &read->wanted.indices) == 0 ||
            read->from.dataset->original)
            continue;
        if (list->count > 1)
            workers_fault_in(workers, &read->wanted);
        TRY(submit_read(list->files, read, workers, error));
    }
    return HBLOCK_OK;
}

hblock_status read_datasets(open_files *files, const dataset_read reads[], size_t count,
                            read_job *job, hblock_error *error)
{
    if (count == 0)
        return HBLOCK_OK;
    return workers_run(reads->from.file->driver->uses_workers ? job->threads : 1, lead_reads,
                       &(read_list){files, reads, count}, job, error);
}

hblock_status read_whole_dataset(open_files *files, stored_dataset from, arena *memory,
                                 hblock_attribute *values, hblock_error *error)
{
    store *opened;
    TRY(reach_store(files, from.file, NULL, &opened, error));
    TRY(in_dataset(from, from.file->driver->read_whole(opened, from.dataset, memory, values, error),
                   error));
    return make_texts_valid(memory, values) ? HBLOCK_OK : FAIL_MEMORY(error);
}
