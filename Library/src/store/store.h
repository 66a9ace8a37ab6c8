/* An open file, whatever its format. A store knows no rank. */
#ifndef HBLOCK_STORE_STORE_H
#define HBLOCK_STORE_STORE_H

#include "base/error.h"
#include "store/hyperslab.h"
#include "store/tree.h"

/* How a dataset lies on disk. */
typedef struct {
    int64_t chunk[MAX_AXES]; /* What is best read whole: a row, if it has no chunks. */
    bool is_encoded;         /* Reading any of a chunk means decoding all of it. */
    bool is_chunked;
    char filters[sizeof((hblock_storage){0}.filters)];
} storage;

void storage_add_filter(storage *stored, const char *name);

/* The settings and the running totals of one read, which may span several slabs. */
typedef struct {
    hblock_read_options options; /* Its thread count is not 0. */
    hblock_cost cost;
    int64_t samples_done, samples_wanted;
    double reported;
} read_job;

/* On the caller's thread only. */
void job_advance(read_job *job, int64_t samples);
void job_took_path(read_job *job, hblock_path path, const char *reason);

typedef struct store store;

typedef struct {
    hblock_status (*scan)(store *file, arena *memory, node **root, hblock_error *error);
    hblock_status (*describe)(store *file, const node *dataset, storage *stored,
                              hblock_error *error);
    hblock_status (*read)(store *file, const node *dataset, const hyperslab_read *wanted,
                          read_job *job, hblock_error *error);
    hblock_status (*read_whole)(store *file, const node *dataset, arena *memory,
                                hblock_attribute *values, hblock_error *error);
    void (*close)(store *file);
} store_driver;

struct store {
    const store_driver *driver;
    const char *path;
};

/* The name under which to open what the user named. NULL if memory runs out. */
const char *store_name(arena *memory, const char *path);
/* Messages name the file and dataset. `path` must outlive the store. Close in reverse order. */
hblock_status store_open(const char *path, store **file, hblock_error *error);
void store_close(store **file);
hblock_status store_scan(store *file, arena *memory, node **root, hblock_error *error);
hblock_status store_describe(store *file, const node *dataset, storage *stored,
                             hblock_error *error);
hblock_status store_read(store *file, const node *dataset, const hyperslab_read *wanted,
                         read_job *job, hblock_error *error);
/* For a small dataset of numbers or text. */
hblock_status store_read_whole(store *file, const node *dataset, arena *memory,
                               hblock_attribute *values, hblock_error *error);

#endif
