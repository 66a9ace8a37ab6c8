/* The settings and the running totals of one request to read. */
#ifndef HBLOCK_STORE_READ_JOB_H
#define HBLOCK_STORE_READ_JOB_H

#include "haloblock.h"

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

#endif
