/* The files that one request has open. Messages name the file and dataset.
 */
#ifndef HBLOCK_STORE_OPEN_FILES_H
#define HBLOCK_STORE_OPEN_FILES_H

#include "store/paths.h"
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

/* For an empty set. It takes over a file that is still open from its scan. */
void open_files_adopt(open_files *files, const scanned_file *scanned, store **opened);

/* These open what is not open yet. `workers` may be NULL; it is waited for before a file is closed.
 */
hblock_status reach_store(open_files *files, const scanned_file *scanned, chunk_workers *workers,
                          store **opened, hblock_error *error);
hblock_status reach_dataset(open_files *files, stored_dataset from, chunk_workers *workers,
                            store_dataset **dataset, hblock_error *error);
/* The same, without the format's library. */
hblock_status reach_plain_file(open_files *files, const scanned_file *scanned,
                               chunk_workers *workers, plain_file *plain, hblock_error *error);
/* Finds whether the addresses in the file's tree are sure to hold. This opens nothing. */
hblock_status check_as_scanned(open_files *files, const scanned_file *scanned,
                               chunk_workers *workers, bool *is_as_scanned, hblock_error *error);
/* That of its stamp, when this set first met it. */
hblock_status find_version(open_files *files, const scanned_file *scanned, chunk_workers *workers,
                           uint64_t *version, hblock_error *error);
/* Puts the file and the dataset before the message of a failure, and returns the status. */
hblock_status in_dataset(stored_dataset from, hblock_status status, hblock_error *error);

/* It may be used again afterwards. */
void open_files_close(open_files *files);

#endif
