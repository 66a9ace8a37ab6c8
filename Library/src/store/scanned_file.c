#include "store/scanned_file.h"

#include "store/drivers.h"

hblock_status scan_file(arena *memory, scanned_file *file, steps_are_flushes *rule,
                        hblock_error *error)
{
    store *opened;
    file->stamp = stamp_of(file->path);
    TRY(find_driver(file->path, &file->driver, error));
    TRY(store_open(file->driver, file->path, 1, &opened, error));
    node *root;
    const hblock_status status = file->driver->scan(opened, memory, rule, &root, error);
    store_close(&opened);
    if (status == HBLOCK_OK)
        file->root = root;
    else
        error_prefix(error, "%s", file->path);
    return status;
}
