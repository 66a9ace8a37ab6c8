#include "store/store.h"

#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "store/direct/chunk_workers.h"

hblock_status raw_store_open(store *file, hblock_error *error)
{
    return plain_file_open(file->path, &file->lent, error);
}

void raw_store_close(store *file)
{
    if (file->lent.descriptor >= 0)
        close(file->lent.descriptor);
}

hblock_status raw_store_describe(store_dataset *dataset, storage *stored, hblock_error *error)
{
    (void)error;
    const dataset_map *map = dataset->scanned->map;
    memcpy(stored->chunk, map->chunk, sizeof stored->chunk);
    stored->is_chunked = true;
    for (int i = 0; i < map->codecs.count; i++)
        storage_add_filter(stored, codec_name(map->codecs.stages[i].kind));
    stored->is_encoded |= map->is_transposed;
    return HBLOCK_OK;
}

hblock_status raw_store_map(store_dataset *dataset, const hyperslab_read *wanted, arena *memory,
                            dataset_map *map, bool *is_mapped, hblock_error *error)
{
    (void)wanted, (void)memory, (void)error;
    *map = dataset->scanned->map ? *dataset->scanned->map : map_of_raw(dataset->scanned);
    *is_mapped = true;
    return HBLOCK_OK;
}

hblock_status raw_store_read(store_dataset *dataset, const hyperslab_read *wanted,
                             chunk_workers *workers, hblock_error *error)
{
    const store *file = dataset->file;
    dataset_map map;
    bool is_mapped;
    TRY((dataset->scanned->map ? file->driver->map : raw_store_map)(
        dataset, wanted, workers_memory(workers), &map, &is_mapped, error));
    const direct_read *read =
        direct_keep(workers, (direct_read){wanted, &map, file->lent.descriptor, file->lent.size,
                                           file->path, dataset->scanned});
    return read ? direct_submit(workers, read, error) : FAIL_MEMORY(error);
}

typedef struct {
    store_dataset dataset;
    hyperslab_read wanted;
} whole_read;

static hblock_status lead_whole_read(chunk_workers *workers, void *context, hblock_error *error)
{
    whole_read *read = context;
    return read->dataset.file->driver->read(&read->dataset, &read->wanted, workers, error);
}

hblock_status raw_store_read_whole(store *file, const node *dataset, arena *memory,
                                   hblock_attribute *values, hblock_error *error)
{
    *values = (hblock_attribute){.name = dataset->name, .type = dataset->element.type};
    const int64_t count = node_values(dataset) * dataset->element.parts;
    if (!(dataset->raw.is_known || dataset->map) || dataset->element.is_half || count == 0 ||
        count > MAX_WHOLE_VALUES)
        return HBLOCK_OK;
    node list = *dataset; /* A single value is read as a list of one. */
    if (list.axis_count == 0)
        list.shape[list.axis_count++] = 1;
    whole_read read = {{file, &list}, whole_dataset(&list)};
    void *data = arena_alloc(memory, (size_t)count, read.wanted.element);
    if (!data)
        return FAIL_MEMORY(error);
    const hyperslab_memory target =
        hyperslab_memory_dense(&read.wanted, &read.wanted.indices, data);
    read.wanted.targets = &target;
    read.wanted.target_count = 1;
    TRY(workers_run(1, lead_whole_read, &read, &(read_job){0}, error));
    values->count = (size_t)count;
    values->values = data;
    return HBLOCK_OK;
}
