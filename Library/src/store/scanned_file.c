#include "store/scanned_file.h"

#include "store/store.h"

hblock_status scan_file(arena *memory, scanned_file *file, steps_are_flushes *rule,
                        hblock_error *error)
{
    (void)rule;
    store *opened;
    file->stamp = stamp_of(file->path);
    TRY(store_open(file->path, &opened, error));
    node *root;
    const hblock_status status = store_scan(opened, memory, &root, error);
    store_close(&opened);
    file->root = status == HBLOCK_OK ? root : NULL;
    return status;
}
