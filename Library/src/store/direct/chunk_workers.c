#include "store/direct/chunk_workers.h"

#include "base/buffer.h"
#include "base/numbers.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef struct {
    decoder decoder;
    scratch stored;
    hblock_cost cost;
    char own_cache_line[64];
} worker;

struct chunk_workers {
    const worker_orders *orders;
    read_job *job;
    worker *each;
    int threads;
    atomic_int queued;
    atomic_bool failed;
    hblock_error failure;
};

void name_chunk(int axis_count, const int64_t origin[], hblock_error *error)
{
    char place[MAX_AXES * 24] = "";
    for (int d = 0, length = 0; d < axis_count; d++)
        length += snprintf(place + length, sizeof place - (size_t)length, d ? ", %lld" : "%lld",
                           (long long)origin[d]);
    error_prefix(error, "the chunk at (%s)", place);
}

static hblock_status fetch(const worker_orders *orders, const chunk_task *task, worker *self,
                           hblock_error *error)
{
    if (!scratch_reserve(&self->stored, (size_t)task->size))
        return FAIL_MEMORY(error);
    const double started = seconds_now();
    TRY(read_exactly(orders->descriptor, self->stored.data, task->size, task->address, &self->cost,
                     error));
    self->cost.read_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static hblock_status place_chunk(const worker_orders *orders, const chunk_task *task,
                                 const dense_block *block, worker *self, hblock_error *error)
{
    const hyperslab_read *wanted = orders->wanted;
    if (!task->fetched)
        TRY(fetch(orders, task, self, error));
    const double started = seconds_now();
    int64_t samples = 1;
    for (int d = 0; d < wanted->axis_count; d++)
        samples *= block->shape[d];
    chunk_bytes chunk = {task->fetched ? task->fetched : self->stored.data, (size_t)task->size,
                         false};
    TRY(decode_chunk(&self->decoder, orders->filters, task->skipped,
                     (size_t)samples * wanted->element, wanted->element, &chunk, error));
    hyperslab_memory source = {.indices = task->part};
    source.data =
        (char *)chunk.data + dense_locate(wanted, block, &task->part,
                                          chunk.is_shuffled ? 1 : wanted->element, source.stride);
    hyperslab_scatter(wanted, &source, orders->is_swapped, chunk.is_shuffled ? samples : 0);
    self->cost.chunks_decoded += orders->filters->count > 0;
    self->cost.decode_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static hblock_status carry_out(const worker_orders *orders, const chunk_task *task, worker *self,
                               hblock_error *error)
{
    raw_array array = {
        orders->descriptor, task->address, {.shape = orders->block_shape}, orders->is_swapped};
    memcpy(array.block.origin, task->origin, sizeof task->origin);
    if (task->is_raw)
        return raw_read(&array, orders->wanted, &task->part, &self->stored, &self->cost, error);
    const hblock_status status = place_chunk(orders, task, &array.block, self, error);
    if (status != HBLOCK_OK)
        name_chunk(orders->axis_count, task->origin, error);
    return status;
}

static void work(chunk_workers *workers, const chunk_task *task)
{
    hblock_error error;
    if (!atomic_load(&workers->failed) &&
        carry_out(workers->orders, task, &workers->each[omp_get_thread_num()], &error) !=
            HBLOCK_OK &&
        !atomic_exchange(&workers->failed, true))
        workers->failure = error;
    free(task->fetched);
}

/* When enough is queued, the leader does the task itself, which also bounds the fetched bytes. */
hblock_status workers_submit(chunk_workers *workers, const chunk_task *task, hblock_error *error)
{
    const bool is_trivial =
        workers->orders->filters->count == 0 && task->fetched && task->size < 16 * KIB;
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
    job_advance(workers->job, hyperslab_volume(workers->orders->wanted, &task->part));
    return atomic_load(&workers->failed) ? FAIL(error, HBLOCK_ERROR_FORMAT, "a task failed")
                                         : HBLOCK_OK;
}

/* Neighbouring chunks land in the same huge pages. If two threads fault on one, both clear it. */
static void fault_in_share(const hyperslab_read *wanted, const hyperslab_memory *target)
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
#pragma omp for nowait
    for (int64_t page = 0; page < (bytes - skip) / HUGE_PAGE_BYTES; page++)
        madvise(first + skip + page * HUGE_PAGE_BYTES, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
#else
    (void)wanted, (void)target;
#endif
}

hblock_status workers_run(const worker_orders *orders, worker_leader *lead, void *context,
                          read_job *job, hblock_error *error)
{
    chunk_workers workers = {.orders = orders, .job = job, .threads = job->options.threads};
    workers.each = calloc((size_t)workers.threads, sizeof(worker));
    if (!workers.each)
        return FAIL_MEMORY(error);
    hblock_status status = HBLOCK_OK;
#pragma omp parallel num_threads(workers.threads)
    {
        for (size_t i = 0;
             orders->is_scattered && workers.threads > 1 && i < orders->wanted->target_count; i++)
            fault_in_share(orders->wanted, &orders->wanted->targets[i]);
#pragma omp master
        status = lead(&workers, context, error);
    }

    for (int i = 0; i < workers.threads; i++) {
        worker *done = &workers.each[i];
        job->cost.read_seconds += done->cost.read_seconds;
        job->cost.decode_seconds += done->cost.decode_seconds;
        job->cost.bytes_read += done->cost.bytes_read;
        job->cost.chunks_decoded += done->cost.chunks_decoded;
        decoder_free(&done->decoder);
        hblock_buffer_release(done->stored.data);
    }
    free(workers.each);
    if (atomic_load(&workers.failed))
        return FAIL(error, workers.failure.status, "%s", workers.failure.message);
    return status;
}
