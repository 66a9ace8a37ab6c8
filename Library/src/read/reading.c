#include "read/reading.h"

#include "base/memory.h"
#include "base/numbers.h"

typedef struct {
    reading *shared;
    hblock_status (*use)(void *context, hblock_error *error);
    void *context;
} turn;

reading reading_begin(const hblock_comm *comm, const view *chosen, chunk_cache *cache,
                      const hblock_read_options *options)
{
    read_job job = {.threads =
                        thread_count(chosen->settings->threads, comm ? comm->core_sharers : 1),
                    .cost.reason = "nothing was read from the file",
                    .cache = cache};
    if (options)
        job.options = *options;
    /* Reading the limits takes several calls, so it is done once for each run. */
    if (cache->edition != chosen->values_edition)
        cache->ceiling = (int64_t)(memory_limit() / 4);
    cache_begin(cache, chosen->values_edition,
                min64(chosen->settings->cache_size * MIB, cache->ceiling / node_ranks(comm)));
    return (reading){comm, chosen, .files.threads = job.threads, .job = job};
}

void reading_end(reading *shared)
{
    seen_files_clear(&shared->seen);
    open_files_close(&shared->files);
    arena_free(&shared->memory);
    shared->known = (table){0};
}

static hblock_status use_and_close(void *context, hblock_error *error)
{
    const turn *mine = context;
    const hblock_status status = mine->use(mine->context, error);
    open_files_close(&mine->shared->files);
    return status;
}

hblock_status reading_turn(reading *shared,
                           hblock_status (*use)(void *context, hblock_error *error), void *context,
                           hblock_error *error)
{
    if (shared->comm && shared->comm->file_ranks)
        return comm_use_file(shared->comm, use_and_close, &(turn){shared, use, context}, error);
    return comm_use_file(shared->comm, use, context, error);
}

hblock_status reading_agree(const reading *shared, hblock_status status, uint64_t fingerprint,
                            hblock_error *error)
{
    const uint64_t outcome = status == HBLOCK_OK ? fingerprint | 1 : 0;
    if (comm_require_same(shared->comm, outcome, "", NULL) == HBLOCK_OK && status == HBLOCK_OK)
        return HBLOCK_OK;
    TRY(agree(shared->comm, status, error));
    return agree(shared->comm, /* The paths may differ too. */
                 FAIL(error, HBLOCK_ERROR_MISMATCH,
                      "%s: the ranks see different contents, or ask for different parts. If the "
                      "file has changed, reload it",
                      shared->view->catalog->source.files->path),
                 error);
}

hblock_status reading_check(reading *shared, const catalog *run, const stored_block *block,
                            hblock_error *error)
{
    return run && !shared->trusts_scans ? require_described(&shared->seen, run, block, error)
                                        : HBLOCK_OK;
}
