/* One thread's unit of work on the direct path: reading, decoding and placing some stored bytes. */
#ifndef HBLOCK_STORE_DIRECT_CHUNK_TASK_H
#define HBLOCK_STORE_DIRECT_CHUNK_TASK_H

#include "store/direct/chunk_cache.h"
#include "store/direct/own_file.h"

/* One read of one dataset. Its tasks point to it, so it lasts until they are done. */
typedef struct {
    const hyperslab_read *wanted;
    const dataset_map *map;
    int descriptor; /* It is not used if the dataset has files of its own. */
    int64_t file_size;
    const char *file_name; /* For messages. */
    const node *dataset;
} direct_read;

/* A part of a chunk or of a contiguous dataset, or else a group of small chunks. */
typedef struct chunk_task {
    const direct_read *read;
    hyperslab part;
    int64_t origin[MAX_AXES];
    bool is_raw; /* If not, the whole chunk is read and decoded. */
    chunk_place place;
    char *fetched;      /* The stored bytes if they are already here; the task frees them. */
    cached_chunk *kept; /* NULL, or an entry that holds the chunk or is to be given it. */
    /* Chunks that all lie within `place`, and are read with one call. The task frees them. */
    struct chunk_task *members;
    size_t member_count;
} chunk_task;

/* What a thread keeps from one task to the next. It starts zeroed. */
typedef struct {
    decoder decoder;
    scratch stored;
    own_file file;
    hblock_cost cost;
} task_tools;

/* How many wanted samples it places. */
int64_t task_samples(const chunk_task *task);
/* A message names the file, the dataset and the chunk. */
hblock_status task_carry_out(const chunk_task *task, task_tools *tools, hblock_error *error);
void task_tools_free(task_tools *tools);
/* Gives the targets their `part` of a decoded chunk. */
void scatter_chunk(const hyperslab_read *wanted, const int64_t shape[], const int64_t origin[],
                   const hyperslab *part, chunk_bytes chunk, bool is_swapped);
hblock_status require_within_file(int64_t file_size, uint64_t address, uint64_t size,
                                  hblock_error *error);
/* Puts "the chunk at (...)" before a message. */
void name_chunk(int axis_count, const int64_t origin[], hblock_error *error);

#endif
