/* The threads of the direct path, and the reads that they are given. */
#ifndef HBLOCK_STORE_DIRECT_CHUNK_WORKERS_H
#define HBLOCK_STORE_DIRECT_CHUNK_WORKERS_H

#include "haloblock.h"
#include "store/direct/chunk_task.h"

/* The settings and the running totals of one request to read. */

typedef struct {
    hblock_read_options options;
    int threads;
    hblock_cost cost;
    int64_t samples_done, samples_wanted;
    double reported;
    struct chunk_cache *cache; /* It may be NULL. */
    uint64_t version; /* Of the file whose read is being submitted. With 0, nothing is cached. */
} read_job;

/* Both are for the caller's thread only. */
void job_advance(read_job *job, int64_t samples);
void job_took_path(read_job *job, hblock_path path, const char *reason);

/*
 * The threads of the direct path. The caller's thread leads: it finds the stored bytes, in as many
 * files as it likes, and hands out tasks. The other threads call neither HDF5 nor MPI.
 */

typedef struct chunk_workers chunk_workers;
typedef hblock_status worker_leader(chunk_workers *workers, void *context, hblock_error *error);

/* Calls `lead`, and returns when all of its tasks are done. */
hblock_status workers_run(int threads, worker_leader *lead, void *context, read_job *job,
                          hblock_error *error);

/* The rest is for the leader. */

read_job *workers_job(const chunk_workers *workers);
/* For what the tasks point to. It is freed when all are done. */
arena *workers_memory(chunk_workers *workers);
/* Fails once any task has failed. */
hblock_status workers_submit(chunk_workers *workers, const chunk_task *task, hblock_error *error);
/* Waits for the tasks so far, so that their descriptors may be closed. It accepts NULL. */
void workers_wait(chunk_workers *workers);
/* Call it before tasks that land all over the same pages. Only the first call does any work. */
void workers_fault_in(chunk_workers *workers, const hyperslab_read *wanted);

/* Turning a read of a mapped dataset into tasks for the chunk workers. */

/* Copies `read` and its map, but not the map's places, to the workers' memory. NULL if that runs
 * out. */
const direct_read *direct_keep(chunk_workers *workers, direct_read read);
/* The read must have been kept, and its map must list every wanted chunk. */
hblock_status direct_submit(chunk_workers *workers, const direct_read *read, hblock_error *error);

/* The cache's entry for a chunk that holds further steps, as cache_find gives it; else NULL. */
cached_chunk *find_kept_chunk(const read_job *job, const node *dataset, const dataset_map *map,
                              const hyperslab_read *wanted, const int64_t origin[]);

/* Gathering small chunks, so that those which are neighbours in the file take one read. */

/* The chunks of one read that are waiting. It starts zeroed. Free its items at the end. */
typedef struct {
    chunk_task *items;
    size_t count, capacity;
} small_chunks;

/* Whether the chunk is better read whole, with its neighbours. */
bool chunk_is_small(const chunk_task *task);
/* This may submit those that are waiting. */
hblock_status small_chunks_add(small_chunks *waiting, const chunk_task *task,
                               chunk_workers *workers, hblock_error *error);
hblock_status small_chunks_submit(small_chunks *waiting, chunk_workers *workers,
                                  hblock_error *error);

#endif
