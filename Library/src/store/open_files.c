#include "store/open_files.h"

#include "base/numbers.h"
#include "base/types.h"
#include "store/drivers.h"

#include <stdlib.h>
#include <unistd.h>

/* Enough for all the components of one field, and for the field that guides the cuts. */
#define MAX_OPEN_DATASETS (MAX_COMPONENTS + 1)

typedef struct open_file {
    const scanned_file *scanned;
    bool is_as_scanned;
    store *opened; /* NULL until the format's library is needed. */
    uint64_t version;
    plain_file plain; /* Its descriptor is -1 until the direct path needs it. */
    store_dataset *datasets[MAX_OPEN_DATASETS];
    size_t next_dataset; /* The slots are reused in turn. */
} open_file;

static void close_dataset(store_dataset **dataset)
{
    if (*dataset && (*dataset)->file->driver->close_dataset)
        (*dataset)->file->driver->close_dataset(*dataset);
    free(*dataset);
    *dataset = NULL;
}

static void close_file(open_file **file)
{
    if (!*file)
        return;
    for (size_t i = 0; i < MAX_OPEN_DATASETS; i++)
        close_dataset(&(*file)->datasets[i]);
    store_close(&(*file)->opened);
    if ((*file)->plain.descriptor >= 0)
        close((*file)->plain.descriptor);
    free(*file);
    *file = NULL;
}

void open_files_close(open_files *files)
{
    for (size_t i = 0; i < MAX_OPEN_FILES; i++)
        close_file(&files->files[i]);
}

static hblock_status add_file(const scanned_file *scanned, open_file **added, hblock_error *error)
{
    const file_stamp now = stamp_of(scanned->path);
    if (was_replaced(scanned->stamp, now))
        return FAIL(error, HBLOCK_ERROR_FILE,
                    "%s: the file has been replaced since it was opened; reload it", scanned->path);
    if (!(*added = calloc(1, sizeof **added)))
        return FAIL_MEMORY(error);
    **added = (open_file){scanned,
                          now.version && now.version == scanned->stamp.version &&
                              !has_unseen_changes(scanned),
                          .version = now.version, .plain.descriptor = -1};
    return HBLOCK_OK;
}

void open_files_adopt(open_files *files, const scanned_file *scanned, store **opened)
{
    open_file *added = files->files[0] = calloc(1, sizeof *added);
    if (added) {
        *added = (open_file){scanned, scanned->stamp.version != 0, *opened, .plain.descriptor = -1};
        *opened = NULL;
    }
    store_close(opened);
}

/* Moves the file to the front. `workers` may be NULL. */
static hblock_status reach_file(open_files *files, const scanned_file *scanned,
                                chunk_workers *workers, hblock_error *error)
{
    open_file **all = files->files;
    size_t place = 0;
    while (place < MAX_OPEN_FILES && all[place] &&
           strcmp(all[place]->scanned->path, scanned->path) != 0)
        place++;
    if (place == MAX_OPEN_FILES) { /* Closing half at once spares most of the waiting. */
        workers_wait(workers);
        while (place > MAX_OPEN_FILES / 2)
            close_file(&all[--place]);
    }
    if (!all[place])
        TRY(add_file(scanned, &all[place], error));
    open_file *found = all[place];
    for (; place > 0; place--)
        all[place] = all[place - 1];
    all[0] = found;
    return HBLOCK_OK;
}

hblock_status in_dataset(stored_dataset from, hblock_status status, hblock_error *error)
{
    if (status != HBLOCK_OK)
        error_prefix(error, "%s: %s", from.file->path, from.dataset->path);
    return status;
}

hblock_status reach_dataset(open_files *files, stored_dataset from, chunk_workers *workers,
                            store_dataset **dataset, hblock_error *error)
{
    store *opened;
    TRY(reach_store(files, from.file, workers, &opened, error));
    open_file *file = files->files[0];
    for (size_t i = 0; i < MAX_OPEN_DATASETS; i++)
        if ((*dataset = file->datasets[i]) && (*dataset)->scanned == from.dataset)
            return HBLOCK_OK;
    store_dataset **slot = &file->datasets[file->next_dataset++ % MAX_OPEN_DATASETS];
    if (*slot) /* Behind a link to another file, a dataset has a descriptor of its own. */
        workers_wait(workers);
    close_dataset(slot);
    const store_driver *driver = from.file->driver;
    if (!(*dataset = *slot = calloc(1, driver->dataset_bytes)))
        return in_dataset(from, FAIL_MEMORY(error), error);
    **slot = (store_dataset){opened, from.dataset};
    const hblock_status status =
        driver->open_dataset ? driver->open_dataset(*slot, error) : HBLOCK_OK;
    if (status != HBLOCK_OK)
        close_dataset(slot);
    return in_dataset(from, status, error);
}

hblock_status reach_store(open_files *files, const scanned_file *scanned, chunk_workers *workers,
                          store **opened, hblock_error *error)
{
    TRY(reach_file(files, scanned, workers, error));
    open_file *file = files->files[0];
    if (!file->opened)
        TRY(store_open(scanned->driver, scanned->path, (int)max64(files->threads, 1), &file->opened,
                       error));
    *opened = file->opened;
    return HBLOCK_OK;
}

hblock_status check_as_scanned(open_files *files, const scanned_file *scanned,
                               chunk_workers *workers, bool *is_as_scanned, hblock_error *error)
{
    TRY(reach_file(files, scanned, workers, error));
    *is_as_scanned = files->files[0]->is_as_scanned;
    return HBLOCK_OK;
}

hblock_status find_version(open_files *files, const scanned_file *scanned, chunk_workers *workers,
                           uint64_t *version, hblock_error *error)
{
    TRY(reach_file(files, scanned, workers, error));
    *version = files->files[0]->version;
    return HBLOCK_OK;
}

hblock_status reach_plain_file(open_files *files, const scanned_file *scanned,
                               chunk_workers *workers, plain_file *plain, hblock_error *error)
{
    TRY(reach_file(files, scanned, workers, error));
    open_file *file = files->files[0];
    plain_file *own =
        file->opened && file->opened->lent.descriptor >= 0 ? &file->opened->lent : &file->plain;
    if (own->descriptor < 0)
        TRY(plain_file_open(scanned->path, own, error));
    *plain = *own;
    return HBLOCK_OK;
}
