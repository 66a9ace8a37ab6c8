#include "read/reading.h"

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

void reading_end(reading *shared)
{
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
