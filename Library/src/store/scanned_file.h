/* A file whose groups, datasets and attributes have been listed. The file itself is closed. */
#ifndef HBLOCK_STORE_SCANNED_FILE_H
#define HBLOCK_STORE_SCANNED_FILE_H

#include "store/paths.h"
#include "store/tree.h"

typedef struct {
    const char *path;
    const node *root;    /* NULL if the file could not be scanned. */
    const char *problem; /* Why it could not. */
    file_stamp stamp;    /* From before the scan. */
} scanned_file;

/* A container with steps of its own gives a tree for each. If this rule holds for the first
 * step's tree, the steps only mark where the writer flushed, and all go into one tree. */
typedef bool steps_are_flushes(const node *first_tree);

/* The caller sets the file's path. `rule` may be NULL. */
hblock_status scan_file(arena *memory, scanned_file *file, steps_are_flushes *rule,
                        hblock_error *error);

#endif
