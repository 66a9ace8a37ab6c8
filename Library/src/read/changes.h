/*
 * Files that have changed since they were scanned. A simulation may append steps, and values may be
 * overwritten, but new values must never get an old time, place or packing.
 */
#ifndef HBLOCK_READ_CHANGES_H
#define HBLOCK_READ_CHANGES_H

#include "catalog/model.h"

/* The files from which values have been taken, as they were then. It starts zeroed. */
typedef struct {
    arena memory;
    table by_path, stale;
    struct seen_file *last;
} seen_files;

/* Call it before a block is read. It scans a changed file again, once for each change, and fails
 * if the catalog no longer describes the block. It is not collective. */
hblock_status require_described(seen_files *seen, const catalog *run, const stored_block *block,
                                hblock_error *error);
/* It changes with the files that hold the block's values, and is 0 if it cannot be told. */
uint64_t version_of_block(const catalog *run, const stored_block *block);
/* Whether they are sure to be as they were, or gone. `source` has the same scans. */
bool seen_files_are_current(const seen_files *seen, const catalog_source *source);
void seen_files_clear(seen_files *seen);

#endif
