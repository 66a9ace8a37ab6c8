/* Turning a read of a mapped dataset into tasks for the chunk workers. */
#ifndef HBLOCK_STORE_DIRECT_DIRECT_H
#define HBLOCK_STORE_DIRECT_DIRECT_H

#include "store/direct/chunk_workers.h"

/* Copies `read` and its map, but not the map's places, to the workers' memory. NULL if that runs
 * out. */
const direct_read *direct_keep(chunk_workers *workers, direct_read read);
/* The read must have been kept, and its map must list every wanted chunk. */
hblock_status direct_submit(chunk_workers *workers, const direct_read *read, hblock_error *error);
hblock_status direct_check_extent(const direct_read *read, uint64_t address, uint64_t size,
                                  hblock_error *error);

/* The cache's entry for a chunk that holds further steps, as cache_find gives it; else NULL. */
cached_chunk *find_kept_chunk(const read_job *job, const node *dataset, const dataset_map *map,
                              const hyperslab_read *wanted, const int64_t origin[]);

#endif
