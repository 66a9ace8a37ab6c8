#include "store/datasets.h"

#include "base/error.h"

hblock_status describe_dataset(open_files *files, stored_dataset from, storage *stored,
                               hblock_error *error)
{
    *stored = (storage){0};
    store_dataset *dataset;
    TRY(reach_dataset(files, from, NULL, &dataset, error));
    return in_dataset(from, from.file->driver->describe(dataset, stored, error), error);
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
        if (hyperslab_volume(&read->wanted, &read->wanted.indices) == 0)
            continue;
        if (list->count > 1)
            workers_fault_in(workers, &read->wanted);
        store_dataset *dataset;
        TRY(reach_dataset(list->files, read->from, workers, &dataset, error));
        TRY(in_dataset(read->from,
                       read->from.file->driver->read(dataset, &read->wanted, workers, error),
                       error));
    }
    return HBLOCK_OK;
}

hblock_status read_datasets(open_files *files, const dataset_read reads[], size_t count,
                            read_job *job, hblock_error *error)
{
    if (count == 0)
        return HBLOCK_OK;
    return workers_run(reads->from.file->driver->uses_workers ? job->options.threads : 1,
                       lead_reads, &(read_list){files, reads, count}, job, error);
}

hblock_status read_whole_dataset(open_files *files, stored_dataset from, arena *memory,
                                 hblock_attribute *values, hblock_error *error)
{
    store *opened;
    TRY(reach_store(files, from.file, NULL, &opened, error));
    return in_dataset(
        from, from.file->driver->read_whole(opened, from.dataset, memory, values, error), error);
}
