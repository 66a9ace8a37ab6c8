/* The files that one request has open, and reading from them. Messages name the file and dataset.
 */
#ifndef HBLOCK_STORE_OPEN_FILES_H
#define HBLOCK_STORE_OPEN_FILES_H

#include "store/scanned_file.h"

/* When one more is needed, the file that was used longest ago is closed. */
#define MAX_OPEN_FILES 32

/*
 * It starts zeroed, but for its threads. Files are told apart by their paths. One that has been
 * replaced since it was scanned is refused. The scanned files must outlive it.
 */
typedef struct {
    int threads;                             /* For a library that starts its own; 0 is 1. */
    struct open_file *files[MAX_OPEN_FILES]; /* The one that was used last comes first. */
} open_files;

typedef struct {
    const scanned_file *file;
    const node *dataset;
} stored_dataset;

typedef struct {
    stored_dataset from;
    hyperslab_read wanted;
} dataset_read;

/* For an empty set. It takes over a file that is still open from its scan. */
void open_files_adopt(open_files *files, const scanned_file *scanned, store **opened);

hblock_status describe_dataset(open_files *files, stored_dataset from, storage *stored,
                               hblock_error *error);
/* The reads may run at the same time, so their targets must not overlap. All values are in place
 * on return. */
hblock_status read_datasets(open_files *files, const dataset_read reads[], size_t count,
                            read_job *job, hblock_error *error);
/* For a small dataset of numbers or text. */
hblock_status read_whole_dataset(open_files *files, stored_dataset from, arena *memory,
                                 hblock_attribute *values, hblock_error *error);
/* It may be used again afterwards. */
void open_files_close(open_files *files);

#endif
