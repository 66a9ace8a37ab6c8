/* What all the reads of one request share, so that each file and dataset is opened once. */
#ifndef HBLOCK_READ_READING_H
#define HBLOCK_READ_READING_H

#include "base/comm.h"
#include "read/changes.h"
#include "store/datasets.h"
#include "store/direct/chunk_cache.h"

/* What one rank has found out about a dataset at one step, for all. */
typedef struct {
    const node *dataset;
    int64_t time_index;
    storage stored;
    bool is_mapped;
    dataset_map map;
} known_dataset;

typedef struct {
    open_files files;
    read_job job;
    arena memory;
    struct {
        known_dataset *items;
        size_t count;
    } known;
    seen_files seen;
    bool trusts_scans; /* They have just been made, of files that only grow. */
} reading;

/* `sharers` ranks use this rank's cores. `options` may be NULL. */
reading reading_begin(const hblock_read_options *options, int sharers);
/* Lets the reads keep chunks in `cache`, whose `size` is as in hblock_run_options. It is lowered if
 * the caches of the `sharers` would take over a quarter of the memory. */
void reading_use_cache(reading *shared, chunk_cache *cache, const hblock_file *file, int size,
                       int sharers);
/* As require_described. `run` may be NULL, if the file is checked for another block. */
hblock_status reading_check(reading *shared, const catalog *run, const stored_block *block,
                            hblock_error *error);
/* Closes the files, and forgets the datasets. Reading may go on afterwards, and then opens them
 * again. */
void reading_end(reading *shared);
/* Collective. As comm_use_file. Where ranks take turns, each closes its files after its turn. */
hblock_status reading_turn(reading *shared, const hblock_comm *comm,
                           hblock_status (*use)(void *context, hblock_error *error), void *context,
                           hblock_error *error);

#endif
