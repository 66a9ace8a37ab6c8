/* A file whose groups, datasets and attributes have been listed. The file itself is closed. */
#ifndef HBLOCK_STORE_SCANNED_FILE_H
#define HBLOCK_STORE_SCANNED_FILE_H

#include "store/paths.h"
#include "store/store.h"

typedef struct {
    const char *path;
    const store_driver *driver;
    const node *root;    /* NULL if the file could not be scanned. */
    const char *problem; /* Why it could not. */
    file_stamp stamp;    /* From before the scan. */
} scanned_file;

/* The caller sets the file's path. `rule` may be NULL. */
hblock_status scan_file(arena *memory, scanned_file *file, steps_are_flushes *rule,
                        hblock_error *error);

#endif
