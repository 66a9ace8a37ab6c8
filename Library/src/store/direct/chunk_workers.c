#include "store/direct/chunk_workers.h"

#include "base/buffer.h"
#include "base/numbers.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef struct {
    task_tools tools;
    char own_cache_line[64];
} worker;

struct chunk_workers {
    read_job *job;
    arena memory;
    worker *each;
    int threads;
    bool has_faulted_in;
    atomic_int queued;
    atomic_bool failed;
    hblock_error failure;
};

read_job *workers_job(const chunk_workers *workers)
{
    return workers->job;
}

arena *workers_memory(chunk_workers *workers)
{
    return &workers->memory;
}

static void work(chunk_workers *workers, const chunk_task *task)
{
    hblock_error error;
    if (!atomic_load(&workers->failed) &&
        task_carry_out(task, &workers->each[omp_get_thread_num()].tools, &error) != HBLOCK_OK &&
        !atomic_exchange(&workers->failed, true))
        workers->failure = error;
    free(task->fetched);
    free(task->members);
}

/* When enough is queued, the leader does the task itself, which also bounds the fetched bytes. */
hblock_status workers_submit(chunk_workers *workers, const chunk_task *task, hblock_error *error)
{
    const int64_t samples = task_samples(task);
    const bool is_small =
        is_cached(task->kept) ? task->kept->bytes.size < 16 * KIB : task->place.size < 16 * KIB;
    const bool is_trivial =
        is_small && !task->members &&
        (is_cached(task->kept) || (task->read->map->codecs.count == 0 && task->fetched));
    if (!is_trivial && atomic_load(&workers->queued) < 3 * (workers->threads - 1)) {
        atomic_fetch_add(&workers->queued, 1);
        chunk_task copy = *task;
#pragma omp task firstprivate(workers, copy)
        {
            work(workers, &copy);
            atomic_fetch_sub(&workers->queued, 1);
        }
    } else {
        work(workers, task);
    }
    job_advance(workers->job, samples);
    return atomic_load(&workers->failed) ? FAIL(error, HBLOCK_ERROR_FORMAT, "a task failed")
                                         : HBLOCK_OK;
}

void workers_wait(chunk_workers *workers)
{
    if (workers) {
#pragma omp taskwait
    }
}

static void fault_in_target(int threads, const hyperslab_read *wanted,
                            const hyperslab_memory *target)
{
#ifdef MADV_POPULATE_WRITE
    char *first = target->data;
    int64_t bytes = 0;
    for (int d = 0; d < wanted->axis_count; d++) {
        const int64_t distance =
            (target->indices.hi[d] - target->indices.lo[d] - 1) * target->stride[d];
        first += min64(distance, 0);
        bytes += llabs(distance);
    }
    const int64_t skip = (int64_t)(-(uintptr_t)first % HUGE_PAGE_BYTES);
    const uint64_t pages = (uint64_t)max64((bytes - skip) / HUGE_PAGE_BYTES, 0);
#pragma omp taskloop num_tasks(4 * threads)
    for (uint64_t page = 0; page < pages; page++)
        madvise(first + skip + page * HUGE_PAGE_BYTES, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
#else
    (void)threads, (void)wanted, (void)target;
#endif
}

/* Neighbouring chunks land in the same huge pages. If two threads fault on one, both clear it. */
void workers_fault_in(chunk_workers *workers, const hyperslab_read *wanted)
{
    if (workers->threads == 1 || workers->has_faulted_in)
        return;
    workers->has_faulted_in = true;
    for (size_t i = 0; i < wanted->target_count; i++)
        fault_in_target(workers->threads, wanted, &wanted->targets[i]);
}

hblock_status workers_run(int threads, worker_leader *lead, void *context, read_job *job,
                          hblock_error *error)
{
    chunk_workers workers = {.job = job, .threads = threads};
    workers.each = calloc((size_t)threads, sizeof(worker));
    if (!workers.each)
        return FAIL_MEMORY(error);
    hblock_status status = HBLOCK_OK;
#pragma omp parallel num_threads(threads)
    if (omp_get_thread_num() == 0)
        status = lead(&workers, context, error);

    for (int i = 0; i < threads; i++) {
        task_tools *done = &workers.each[i].tools;
        job->cost.read_seconds += done->cost.read_seconds;
        job->cost.decode_seconds += done->cost.decode_seconds;
        job->cost.bytes_read += done->cost.bytes_read;
        job->cost.chunks_decoded += done->cost.chunks_decoded;
        task_tools_free(done);
    }
    free(workers.each);
    arena_free(&workers.memory);
    if (atomic_load(&workers.failed))
        return FAIL(error, workers.failure.status, "%s", workers.failure.message);
    return status;
}
