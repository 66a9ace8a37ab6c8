/*
 * Reading part of an array that lies in a file as it would in memory takes these steps:
 *
 * 1. raw_shares cuts the part into shares of a few MiB, one for each task.
 * 2. Within a share, join_runs finds the longest runs of bytes that one call can read.
 * 3. If those runs are long, and lie in memory as they do in the file, each is read into its place.
 * 4. Otherwise the share is read in batches that fit a core's cache, small gaps included. Each
 * batch is then copied to its place, which crops, strides, transposes and swaps it as needed.
 */
#include "store/direct/raw.h"

#include "base/numbers.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define SHARE_BYTES (8 * MIB)

/* Runs as short as those of an x plane are joined across wider gaps, and in larger batches. */
#define TINY_RUN_BYTES 64
#define WIDE_GAP_BYTES (64 * KIB)
#define SPARSE_BATCH_BYTES MIB
/* Below this, reading each run straight into its place takes too many calls. */
#define DIRECT_RUN_BYTES (16 * KIB)
#define TRANSPOSED_ROW_BYTES 512
#define TRANSPOSED_BATCH_BYTES (4400 * KIB)

int64_t dense_locate(const hyperslab_read *wanted, const dense_block *block, const hyperslab *part,
                     size_t element, ptrdiff_t stride[])
{
    int64_t offset = 0, pitch = (int64_t)element;
    for (int i = wanted->axis_count - 1; i >= 0; i--) {
        const int d = block->order ? block->order[i] : i;
        offset += (stored_index(wanted, d, part->lo[d]) - block->origin[d]) * pitch;
        stride[d] = min64(wanted->step[d], block->shape[d]) * pitch;
        pitch *= block->shape[d];
    }
    return offset;
}

hblock_status read_exactly(int descriptor, void *into, int64_t bytes, int64_t address,
                           hblock_cost *cost, hblock_error *error)
{
    for (int64_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(descriptor, (char *)into + done, (size_t)(bytes - done), address + done);
        if (got == 0)
            return FAIL(error, HBLOCK_ERROR_FILE, "the file is truncated: it ends before byte %lld",
                        (long long)(address + bytes));
        if (got < 0 && errno != EINTR)
            return FAIL(error, HBLOCK_ERROR_FILE, "reading failed: %s", strerror(errno));
        done += max64(got, 0);
    }
    cost->bytes_read += bytes;
    return HBLOCK_OK;
}

/* How a batch is read: one run of bytes for each index on the axes before `joined`. */
typedef struct {
    int joined;
    int64_t bytes;
    bool is_sparse;
} run_shape;

/* With `memory` strides, only what lies there exactly as in the file is joined. */
static run_shape join_runs(const hyperslab_read *wanted, const hyperslab *batch,
                           const ptrdiff_t in_file[], const ptrdiff_t memory[])
{
    run_shape run = {wanted->axis_count, (int64_t)wanted->element, false};
    for (int d = wanted->axis_count - 1; d >= 0; run.joined = d--) {
        const int64_t count = batch->hi[d] - batch->lo[d], gap = in_file[d] - run.bytes;
        const int64_t widest =
            run.is_sparse || run.bytes <= TINY_RUN_BYTES ? WIDE_GAP_BYTES : GAP_BYTES;
        if (count > 1 && (memory ? gap != 0 || memory[d] != in_file[d] : gap > widest))
            break;
        run.is_sparse |= count > 1 && gap > GAP_BYTES;
        run.bytes += (count - 1) * in_file[d];
    }
    return run;
}

/* Lays the runs side by side, and returns the bytes that they take. */
static int64_t stack_runs(const hyperslab_read *wanted, run_shape run, const ptrdiff_t in_file[],
                          hyperslab_memory *batch)
{
    /* Runs a power of two apart would compete for the same places in the cache. */
    int64_t bytes = run.bytes + (run.bytes % KIB ? 0 : 64);
    for (int d = wanted->axis_count - 1; d >= 0; d--) {
        batch->stride[d] = d >= run.joined ? in_file[d] : bytes;
        if (d < run.joined)
            bytes *= batch->indices.hi[d] - batch->indices.lo[d];
    }
    return bytes;
}

static batching runs_of(const hyperslab_read *wanted, const hyperslab *part, run_shape run)
{
    int64_t shape[MAX_AXES];
    for (int d = 0; d < wanted->axis_count; d++)
        shape[d] = d < run.joined ? 1 : part->hi[d] - part->lo[d];
    return batching_of(wanted, part, shape);
}

bool raw_list_runs(const raw_array *array, const hyperslab_read *wanted, const hyperslab *part,
                   bool (*take)(void *context, int64_t address, int64_t size), void *context)
{
    ptrdiff_t in_file[MAX_AXES];
    dense_locate(wanted, &array->block, part, wanted->element, in_file);
    const run_shape run = join_runs(wanted, part, in_file, NULL);
    for (batching runs = runs_of(wanted, part, run); batching_next(&runs);)
        if (!take(context,
                  array->address +
                      dense_locate(wanted, &array->block, &runs.batch, wanted->element, in_file),
                  run.bytes))
            return false;
    return true;
}

static hblock_status read_runs(const raw_array *array, const hyperslab_read *wanted,
                               const hyperslab_memory *into, run_shape run, hblock_cost *cost,
                               hblock_error *error)
{

    const double started = seconds_now();
    for (batching runs = runs_of(wanted, &into->indices, run); batching_next(&runs);) {
        ptrdiff_t unused[MAX_AXES];
        const int64_t offset =
            dense_locate(wanted, &array->block, &runs.batch, wanted->element, unused);
        TRY(read_exactly(array->descriptor, hyperslab_memory_part(wanted, *into, &runs.batch).data,
                         run.bytes, array->address + offset, cost, error));
    }
    cost->read_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static bool fits_one_target(const hyperslab_read *wanted, const hyperslab *part)
{
    bool fits = wanted->target_count == 1;
    for (int d = 0; fits && d < wanted->axis_count; d++)
        fits = wanted->targets->indices.lo[d] <= part->lo[d] &&
               part->hi[d] <= wanted->targets->indices.hi[d];
    return fits;
}

int transposed_axis(const hyperslab_read *wanted)
{
    int fastest = -1, last = -1;
    for (int d = 0; wanted->target_count && d < wanted->axis_count; d++) {
        const ptrdiff_t *stride = wanted->targets->stride;
        if (wanted->indices.hi[d] - wanted->indices.lo[d] <= 4) /* Components do not count. */
            continue;
        last = d;
        if (fastest < 0 || labs(stride[d]) < labs(stride[fastest]))
            fastest = d;
    }
    return fastest == last ? -1 : fastest;
}

/* In a transposition, enough of the memory's fastest axis stays together to fill cache lines. */
static int64_t least_count(const hyperslab_read *wanted, const hyperslab *part, int d)
{
    const int64_t count = part->hi[d] - part->lo[d];
    return d == transposed_axis(wanted)
               ? min64(count, TRANSPOSED_ROW_BYTES / (int64_t)wanted->element)
               : 1;
}

static batching cache_sized_batches(const hyperslab_read *wanted, const hyperslab *part,
                                    const ptrdiff_t in_file[])
{
    hyperslab_memory batch = {.indices = *part};
    int64_t shape[MAX_AXES];
    for (int d = 0; d < wanted->axis_count; d++) {
        int64_t *count = &shape[d];
        const int64_t least = least_count(wanted, part, d);
        for (*count = part->hi[d] - part->lo[d]; *count > least;
             *count = max64(ceil_div(*count, 2), least)) {
            batch.indices.hi[d] = part->lo[d] + *count;
            const run_shape run = join_runs(wanted, &batch.indices, in_file, NULL);
            const int64_t most = transposed_axis(wanted) >= 0 ? TRANSPOSED_BATCH_BYTES
                                 : run.is_sparse              ? SPARSE_BATCH_BYTES
                                                              : CACHED_BATCH_BYTES;
            if (stack_runs(wanted, run, in_file, &batch) <= most)
                break;
        }
        batch.indices.hi[d] = part->lo[d] + *count;
    }
    return batching_of(wanted, part, shape);
}

batching raw_shares(const hyperslab_read *wanted, const hyperslab *part)
{
    int64_t shape[MAX_AXES], samples = SHARE_BYTES / (int64_t)wanted->element;
    const int transposed = transposed_axis(wanted);
    if (transposed >= 0)
        samples /= shape[transposed] = least_count(wanted, part, transposed);
    for (int d = wanted->axis_count - 1; d >= 0; d--)
        if (d != transposed)
            samples /= shape[d] = clamp64(samples, 1, part->hi[d] - part->lo[d]);
    return batching_of(wanted, part, shape);
}

hblock_status raw_read(const raw_array *array, const hyperslab_read *wanted, const hyperslab *part,
                       scratch *memory, hblock_cost *cost, hblock_error *error)
{
    ptrdiff_t in_file[MAX_AXES];
    dense_locate(wanted, &array->block, part, wanted->element, in_file);
    if (!array->is_swapped && fits_one_target(wanted, part)) {
        const hyperslab_memory place = hyperslab_memory_part(wanted, *wanted->targets, part);
        const run_shape run = join_runs(wanted, part, in_file, place.stride);
        if (run.joined == 0 || run.bytes >= DIRECT_RUN_BYTES)
            return read_runs(array, wanted, &place, run, cost, error);
    }
    for (batching batches = cache_sized_batches(wanted, part, in_file); batching_next(&batches);) {
        hyperslab_memory batch = {.indices = batches.batch};
        const run_shape run = join_runs(wanted, &batch.indices, in_file, NULL);
        batch.data = scratch_reserve(memory, (size_t)stack_runs(wanted, run, in_file, &batch));
        if (!batch.data)
            return FAIL_MEMORY(error);
        TRY(read_runs(array, wanted, &batch, run, cost, error));
        const double started = seconds_now();
        hyperslab_scatter(wanted, &batch, array->is_swapped, 0);
        cost->decode_seconds += seconds_now() - started;
    }
    return HBLOCK_OK;
}
