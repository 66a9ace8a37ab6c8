#include "store/open_files.h"

#include <string.h>

static hblock_status reach_file(open_files *files, const scanned_file *file, hblock_error *error)
{
    if (files->current && strcmp(files->current->path, file->path) == 0)
        return HBLOCK_OK;
    store_close(&files->current);
    if (was_replaced(file->path, file->stamp))
        return FAIL(error, HBLOCK_ERROR_FILE,
                    "%s: the file has been replaced since it was opened; reload it", file->path);
    return store_open(file->path, &files->current, error);
}

hblock_status describe_dataset(open_files *files, stored_dataset from, storage *stored,
                               hblock_error *error)
{
    *stored = (storage){0};
    TRY(reach_file(files, from.file, error));
    return store_describe(files->current, from.dataset, stored, error);
}

hblock_status read_datasets(open_files *files, const dataset_read reads[], size_t count,
                            read_job *job, hblock_error *error)
{
    for (size_t i = 0; i < count; i++) {
        TRY(reach_file(files, reads[i].from.file, error));
        TRY(store_read(files->current, reads[i].from.dataset, &reads[i].wanted, job, error));
    }
    return HBLOCK_OK;
}

hblock_status read_whole_dataset(open_files *files, stored_dataset from, arena *memory,
                                 hblock_attribute *values, hblock_error *error)
{
    TRY(reach_file(files, from.file, error));
    return store_read_whole(files->current, from.dataset, memory, values, error);
}

void open_files_close(open_files *files)
{
    store_close(&files->current);
}
