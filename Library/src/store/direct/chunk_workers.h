/* The threads of the direct path. They call neither HDF5 nor MPI. */
#ifndef HBLOCK_STORE_DIRECT_CHUNK_WORKERS_H
#define HBLOCK_STORE_DIRECT_CHUNK_WORKERS_H

#include "store/direct/raw.h"
#include "store/store.h"

/* What all the tasks of one read share. */
typedef struct {
    const hyperslab_read *wanted;
    int descriptor;
    int axis_count;
    const int64_t *block_shape;
    const pipeline *filters;
    bool is_swapped;
    bool is_scattered; /* Consecutive tasks land all over the same pages. */
} worker_orders;

/* A part of a chunk, or of a contiguous dataset. */
typedef struct {
    hyperslab part;
    int64_t origin[MAX_AXES];
    bool is_raw;      /* If not, the whole chunk is read and decoded. */
    uint32_t skipped; /* The filters that were not applied. */
    int64_t address, size;
    char *fetched; /* The stored bytes if they are already here; the task frees them. */
} chunk_task;

typedef struct chunk_workers chunk_workers;
/* Runs on the caller's thread, and hands out the tasks. */
typedef hblock_status worker_leader(chunk_workers *workers, void *context, hblock_error *error);

hblock_status workers_run(const worker_orders *orders, worker_leader *lead, void *context,
                          read_job *job, hblock_error *error);
/* Fails once any task has failed. */
hblock_status workers_submit(chunk_workers *workers, const chunk_task *task, hblock_error *error);
/* Puts "the chunk at (...)" before a message. */
void name_chunk(int axis_count, const int64_t origin[], hblock_error *error);

#endif
