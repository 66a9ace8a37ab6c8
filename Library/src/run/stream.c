/* Steps in order: those of one file, or those of a run that writes a file for each. */
#include "base/collective.h"
#include "base/numbers.h"
#include "catalog/catalog.h"
#include "read/reading.h"
#include "run/run.h"
#include "store/drivers.h"
#include "store/paths.h"

#include <stdlib.h>

#define LONGEST_NAP 0.2

typedef struct {
    const char *name;
    bool is_local, has_type;
    hblock_type type;
    const hblock_layout *layout;
    const hblock_ghosts *ghosts;
    void *const *blocks;
    int64_t block;
    void *values;
} request;

struct hblock_stream {
    const hblock_comm *comm;
    arena memory;
    const char *path;
    hblock_file *file;   /* It has no catalog until a step has been found. */
    int step;            /* In `file`: the one under way, or the next. */
    int64_t next_number; /* Of a run's files. */
    uint64_t stamp;      /* The file's growth when it was last scanned. */
    bool is_one_file, may_grow, in_step;
    arena step_memory;
    request *requests;
    size_t request_count;
    bool lost_request;
    reading shared; /* While a step ends. */
};

/* What rank 0 finds on disk. */
typedef struct {
    hblock_step_state state;
    bool is_one_file, is_late;
    int64_t number;
    uint64_t stamp;
} finding;

static hblock_status set_up(hblock_stream *stream, const char *path, const char *const settings[],
                            hblock_error *error)
{
    TRY(run_create(settings, &stream->file, error));
    stream->file->settings.fields_optional = true;
    /* Sorted by time, a restart's steps would go among those that have been given already. */
    stream->file->keeps_records = true;
    return (stream->path = store_name(&stream->memory, path)) ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status hblock_stream_open(const hblock_comm *comm, const char *path,
                                 const char *const settings[], hblock_stream **stream,
                                 hblock_error *error)
{
    *stream = calloc(1, sizeof **stream);
    const hblock_status status =
        agree(comm, *stream ? set_up(*stream, path, settings, error) : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        (*stream)->comm = comm;
    else
        hblock_stream_close(stream);
    return status;
}

void hblock_stream_close(hblock_stream **stream)
{
    if (*stream) {
        hblock_file_close(&(*stream)->file);
        arena_free(&(*stream)->memory);
        arena_free(&(*stream)->step_memory);
    }
    free(*stream);
    *stream = NULL;
}

static hblock_status look_at_run(const hblock_stream *stream, finding *found, hblock_error *error)
{
    /* The marker comes after the last step, so it is looked for before the steps are. */
    const file_name marker = run_marker(stream->path);
    const bool has_ended = path_exists(marker.text);
    const file_name next = run_step_file(stream->path, stream->next_number);
    number_range waiting = {stream->next_number, stream->next_number};
    if (!path_exists(next.text))
        TRY(run_survey(stream->path, stream->next_number, false, &waiting, error));
    /* A listing may miss a file that appears while it is made, and yet show a later one. */
    if (waiting.lowest > stream->next_number)
        TRY(run_survey(stream->path, stream->next_number, false, &waiting, error));
    found->number = waiting.lowest;
    found->state = waiting.lowest >= 0 ? HBLOCK_STEP_READY
                   : has_ended         ? HBLOCK_STEP_ENDED
                                       : HBLOCK_STEP_NOT_YET;
    return HBLOCK_OK;
}

static hblock_status look(const hblock_stream *stream, finding *found, hblock_error *error)
{
    found->is_one_file =
        stream->is_one_file || (stream->next_number == 0 && path_exists(stream->path));
    if (!found->is_one_file)
        return look_at_run(stream, found, error);
    found->stamp = store_growth(stream->path);
    found->state = stream->is_one_file && !stream->may_grow        ? HBLOCK_STEP_ENDED
                   : found->stamp && found->stamp != stream->stamp ? HBLOCK_STEP_READY
                                                                   : HBLOCK_STEP_NOT_YET;
    return HBLOCK_OK;
}

static hblock_status wait_for_news(const hblock_stream *stream, double started, double timeout,
                                   finding *found, hblock_error *error)
{
    for (;;) {
        const bool leads = hblock_comm_rank(stream->comm) == 0;
        const double waited = seconds_now() - started;
        TRY(agree(stream->comm, leads ? look(stream, found, error) : HBLOCK_OK, error));
        found->is_late = !(waited < timeout);
        TRY(comm_broadcast(stream->comm, found, sizeof *found, error));
        if (found->state != HBLOCK_STEP_NOT_YET || found->is_late)
            return HBLOCK_OK;
        const int64_t nap =
            (int64_t)(1e9 * (waited < 10 * LONGEST_NAP ? waited / 10 : LONGEST_NAP));
        nanosleep(&(struct timespec){.tv_nsec = max64(nap, 1000000)}, NULL);
    }
}

static hblock_status open_step_file(hblock_stream *stream, hblock_error *error)
{
    const file_name own = run_step_file(stream->path, stream->next_number - 1);
    const char *path = stream->is_one_file ? stream->path : own.text;
    settings_ask_for(&stream->file->settings, REDO_SCAN);
    catalog_destroy(&stream->file->catalog);
    scanned_run_clear(&stream->file->scanned); /* Its stamp may lag behind a file that grows. */
    const hblock_status status =
        run_open(stream->file, stream->comm, (hblock_texts){&path, 1}, error);
    if (status != HBLOCK_OK)
        catalog_destroy(&stream->file->catalog);
    return status;
}

static hblock_status take_file(hblock_stream *stream, const finding *found, hblock_error *error)
{
    stream->is_one_file = found->is_one_file;
    if (!found->is_one_file) { /* A file that cannot be read is reported once, and then passed. */
        stream->next_number = found->number + 1;
        stream->step = 0;
    }
    TRY(open_step_file(stream, error));
    stream->may_grow = !comm_all(stream->comm, !stream->file->scanned.items->root->may_grow);
    /* A rank whose view of the file lags must look again. */
    const bool is_shared =
        !comm_require_same(stream->comm, (uint64_t)hblock_file_step_count(stream->file), "", NULL);
    stream->stamp = is_shared ? found->stamp : 0;
    if (is_shared || stream->may_grow)
        return HBLOCK_OK;
    catalog_destroy(&stream->file->catalog);
    return FAIL(error, HBLOCK_ERROR_MISMATCH, "%s: the ranks see different steps", stream->path);
}

static bool has_step(const hblock_stream *stream)
{
    return comm_all(stream->comm,
                    stream->file->catalog && stream->step < hblock_file_step_count(stream->file));
}

hblock_status hblock_stream_begin_step(hblock_stream *stream, double timeout,
                                       hblock_step_state *state, hblock_error *error)
{
    *state = HBLOCK_STEP_NOT_YET;
    if (stream->in_step)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: the last step has not ended", stream->path);
    finding found = {.state = HBLOCK_STEP_READY};
    const double started = seconds_now();
    while (found.state == HBLOCK_STEP_READY && !has_step(stream)) {
        if (found.is_late && stream->may_grow)
            return HBLOCK_OK;
        TRY(wait_for_news(stream, started, timeout, &found, error));
        if (found.state == HBLOCK_STEP_READY)
            TRY(take_file(stream, &found, error));
    }
    *state = found.state;
    stream->in_step = found.state == HBLOCK_STEP_READY;
    return HBLOCK_OK;
}

const hblock_file *hblock_stream_file(const hblock_stream *stream, int *step)
{
    *step = stream->step;
    return stream->in_step ? stream->file : NULL;
}

static void add_request(hblock_stream *stream, request added)
{
    request *grown =
        arena_grow(&stream->step_memory, stream->requests, stream->request_count, sizeof added);
    stream->lost_request |= !grown;
    if (grown) {
        stream->requests = grown;
        grown[stream->request_count++] = added;
    }
}

void hblock_stream_get(hblock_stream *stream, const char *name, const hblock_layout *layout,
                       const hblock_ghosts *ghosts, void *const blocks[])
{
    add_request(stream, (request){name, .layout = layout, .ghosts = ghosts, .blocks = blocks});
}

void hblock_stream_get_as(hblock_stream *stream, const char *name, hblock_type type,
                          const hblock_layout *layout, const hblock_ghosts *ghosts,
                          void *const blocks[])
{
    add_request(stream, (request){name, .has_type = true, .type = type, .layout = layout,
                                  .ghosts = ghosts, .blocks = blocks});
}

void hblock_stream_get_block(hblock_stream *stream, const char *name, int64_t block, void *values)
{
    add_request(stream, (request){name, true, .block = block, .values = values});
}

static hblock_status read_local_requests(void *context, hblock_error *error)
{
    hblock_stream *stream = context;
    for (size_t i = 0; i < stream->request_count; i++) {
        const request *r = &stream->requests[i];
        if (r->is_local)
            TRY(read_local_block(&stream->shared, stream->step, r->name, r->block, r->values,
                                 error));
    }
    return HBLOCK_OK;
}

static hblock_status read_requests(hblock_stream *stream, hblock_error *error)
{
    TRY(agree(stream->comm, stream->lost_request ? FAIL_MEMORY(error) : HBLOCK_OK, error));
    uint64_t names = 0;
    for (size_t i = 0; i < stream->request_count; i++)
        if (!stream->requests[i].is_local)
            names = hash_text(hash_number(names, stream->requests[i].has_type),
                              stream->requests[i].name);
    TRY(comm_require_same(stream->comm, names, "the ranks asked for different arrays", error));
    for (size_t i = 0; i < stream->request_count; i++) {
        const request *r = &stream->requests[i];
        if (!r->is_local)
            TRY(read_array(&stream->shared, stream->step, r->name, r->has_type ? &r->type : NULL,
                           r->layout, r->ghosts, r->blocks, error));
    }
    return reading_turn(&stream->shared, read_local_requests, stream, error);
}

hblock_status hblock_stream_end_step(hblock_stream *stream, hblock_error *error)
{
    hblock_status status =
        stream->in_step ? HBLOCK_OK
                        : FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: no step has begun", stream->path);
    if (stream->in_step) {
        stream->shared = run_reading(stream->file, stream->comm, NULL);
        stream->shared.trusts_scans = stream->may_grow || !stream->is_one_file;
        status = read_requests(stream, error);
        reading_end(&stream->shared);
    }
    stream->step += stream->in_step;
    arena_free(&stream->step_memory);
    stream->requests = NULL;
    stream->request_count = 0;
    stream->in_step = stream->lost_request = false;
    return status;
}
