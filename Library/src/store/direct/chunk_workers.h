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
} crew_orders;

/* A part of a chunk, or of a contiguous dataset. */
typedef struct {
    hyperslab part;
    int64_t origin[MAX_AXES];
    bool is_raw;      /* If not, the whole chunk is read and decoded. */
    uint32_t skipped; /* The filters that were not applied. */
    int64_t address, size;
    char *fetched; /* The stored bytes if they are already here; the task frees them. */
} crew_task;

typedef struct crew crew;
/* Runs on the caller's thread, and hands out the tasks. */
typedef hblock_status crew_leader(crew *team, void *context, hblock_error *error);

hblock_status crew_run(const crew_orders *orders, crew_leader *lead, void *context, read_job *job,
                       hblock_error *error);
/* Fails once any task has failed. */
hblock_status crew_submit(crew *team, const crew_task *task, hblock_error *error);
/* Puts "the chunk at (...)" before a message. */
void name_chunk(int axis_count, const int64_t origin[], hblock_error *error);

#endif
