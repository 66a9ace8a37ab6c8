/*
 * The threads of the direct path. The caller's thread leads: it finds the stored bytes, in as many
 * files as it likes, and hands out tasks. The other threads call neither HDF5 nor MPI.
 */
#ifndef HBLOCK_STORE_DIRECT_CHUNK_WORKERS_H
#define HBLOCK_STORE_DIRECT_CHUNK_WORKERS_H

#include "store/direct/chunk_task.h"
#include "store/read_job.h"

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

#endif
