#include "read/reading.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "run/run.h"

#define DEFAULT_CACHE_SIZE 1024

typedef struct {
    reading *shared;
    hblock_status (*use)(void *context, hblock_error *error);
    void *context;
} turn;

reading reading_begin(const hblock_read_options *options, int sharers)
{
    read_job job = {.cost.reason = "nothing was read from the file"};
    if (options)
        job.options = *options;
    job.options.threads = thread_count(job.options.threads, sharers);
    return (reading){.files.threads = job.options.threads, .job = job};
}

void reading_use_cache(reading *shared, chunk_cache *cache, const hblock_file *file, int size,
                       int sharers)
{
    /* Reading the limits takes several calls, so it is done once for each run. */
    if (cache->edition != file->edition)
        cache->ceiling = (int64_t)(memory_limit() / 4);
    const int64_t asked = (size ? max64(size, 0) : DEFAULT_CACHE_SIZE) * MIB;
    cache_begin(cache, file->edition, min64(asked, cache->ceiling / sharers));
    shared->job.cache = cache;
}

hblock_status reading_check(reading *shared, const catalog *run, const stored_block *block,
                            hblock_error *error)
{
    return run && !shared->trusts_scans ? require_described(&shared->seen, run, block, error)
                                        : HBLOCK_OK;
}

void reading_end(reading *shared)
{
    seen_files_clear(&shared->seen);
    open_files_close(&shared->files);
    arena_free(&shared->memory);
    shared->known.count = 0;
}

static hblock_status use_and_close(void *context, hblock_error *error)
{
    const turn *mine = context;
    const hblock_status status = mine->use(mine->context, error);
    open_files_close(&mine->shared->files);
    return status;
}

hblock_status reading_turn(reading *shared, const hblock_comm *comm,
                           hblock_status (*use)(void *context, hblock_error *error), void *context,
                           hblock_error *error)
{
    if (comm && comm->file_ranks)
        return comm_use_file(comm, use_and_close, &(turn){shared, use, context}, error);
    return comm_use_file(comm, use, context, error);
}
