#include "read/read.h"

#include "base/numbers.h"
#include "decomp/halo.h"
#include "read/component.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_THREADS 256

read_job job_of(const hblock_read_options *options, int sharers)
{
    read_job job = {.cost.reason = "nothing was read from the file"};
    if (options)
        job.options = *options;
    const int threads = job.options.threads > 0 ? job.options.threads : share_of_cores(sharers);
    job.options.threads = (int)min64(threads, MAX_THREADS);
    return job;
}

static const stored_component *first_stored(const stored_field *v)
{
    for (size_t s = 0; s < v->components.count; s++)
        if (!v->components.items[s].is_constant)
            return &v->components.items[s];
    return NULL;
}

static hblock_status open_array(const sampled_field *field, store **file, chunking chunks[3],
                                storage *stored, hblock_error *error)
{
    const stored_field *v = field->entry.stored;
    *file = NULL;
    if (v->problem)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "%s: array %s: %s", field->file->path, field->name,
                    v->problem);
    TRY(reopen_file(field->file, file, error));
    *stored = (storage){0};
    memset(chunks, 0, 3 * sizeof *chunks);
    const stored_component *first = first_stored(v);
    if (first) {
        TRY(store_describe(*file, first->dataset, stored, error));
        chunking_of(field, first, stored, chunks);
    }
    return HBLOCK_OK;
}

hblock_status look_at_chunks(const sampled_field *field, chunking chunks[3], hblock_error *error)
{
    store *file;
    storage stored;
    const hblock_status status = open_array(field, &file, chunks, &stored, error);
    store_close(&file);
    return status;
}

/* Reads `box` once, and gives each place its part. */
static hblock_status read_box(store *file, const sampled_field *field, hblock_box box,
                              box_memory places[], size_t count, read_job *job, hblock_error *error)
{
    const stored_field *v = field->entry.stored;
    for (size_t s = 0; s < v->components.count; s++) {
        const stored_component *from = &v->components.items[s];
        const component_read read = {file, *field, from, v->type, job};
        const bool is_shifted = from->shift[0] != 0 || from->shift[1] != 0 || from->shift[2] != 0;
        if (!is_shifted)
            TRY(read_component(&read, box, places, count, error));
        for (size_t i = 0; i < count; i++) {
            if (is_shifted)
                TRY(read_shifted_component(&read, places[i], error));
            places[i].data += (size_t)from->component_count * hblock_type_size(v->type);
        }
    }
    return HBLOCK_OK;
}

hblock_status read_box_alone(const sampled_field *field, box_memory place, read_job *job,
                             hblock_error *error)
{
    store *file;
    chunking chunks[3];
    storage stored;
    hblock_status status = open_array(field, &file, chunks, &stored, error);
    if (status == HBLOCK_OK)
        status = read_box(file, field, place.box, &place, 1, job, error);
    store_close(&file);
    return status;
}

/* What the block's array has no room for goes straight into the messages that carry it away. */
static hblock_status read_block(store *file, const array_read *read, const hblock_layout *held,
                                int64_t slot, read_job *job, hblock_error *error)
{
    box_memory array = block_memory(&read->shape, read->rank, slot, read->blocks[slot],
                                    sample_bytes(&read->field));
    if (!held)
        return read_box(file, &read->field, array.box, &array, 1, job, error);
    const hblock_box box = layout_block_box(held, layout_block(held, read->rank, slot), NULL);
    if (hblock_box_volume(box) == 0)
        return HBLOCK_OK;
    const exchange *run = read->plan->exchange;
    box_memory *places = malloc((exchange_overhang(run, slot, NULL, NULL) + 1) * sizeof *places);
    if (!places)
        return FAIL_MEMORY(error);
    size_t count = exchange_overhang(run, slot, read->blocks, places);
    if (hblock_box_volume(box_intersect(box, array.box)))
        places[count++] = box_memory_part(array, box_intersect(box, array.box));
    const hblock_status status = read_box(file, &read->field, box, places, count, job, error);
    free(places);
    return status;
}

/* A chunk that a cut crosses goes whole to one side, so that it is decoded once. */
static hblock_status prepare_exchange(const array_read *read, const chunking snapped[3],
                                      hblock_layout *held, hblock_error *error)
{
    exchange_spec spec = exchange_in_place(&read->shape, sample_bytes(&read->field), read->rank);
    for (int a = 0; snapped && a < 3; a++)
        spec.held.axes[a].snapped = snapped[a];
    *held = spec.held;
    const uint64_t fingerprint =
        hash_numbers(layout_fingerprint(held, &read->shape.widths),
                     (int64_t[]){(int64_t)spec.sample_bytes, spec.rank}, 2);
    if (read->plan->exchange && read->plan->fingerprint == fingerprint)
        return HBLOCK_OK;
    exchange_destroy(&read->plan->exchange);
    read->plan->fingerprint = fingerprint;
    return exchange_create(&spec, &read->plan->exchange, error);
}

typedef struct {
    const array_read *read;
    hblock_layout *held; /* NULL if nothing will be exchanged. */
    read_job *job;
} share;

static hblock_status read_share(void *context, hblock_error *error)
{
    const share *mine = context;
    const array_read *read = mine->read;
    hblock_layout *held = mine->held;
    store *file;
    chunking chunks[3];
    storage stored;
    hblock_status status = open_array(&read->field, &file, chunks, &stored, error);
    if (status == HBLOCK_OK && held)
        status = prepare_exchange(read, stored.is_encoded ? chunks : NULL, held, error);
    const int64_t blocks = hblock_layout_block_count(&read->shape.layout, read->rank);
    for (int64_t slot = 0; status == HBLOCK_OK && slot < blocks; slot++)
        status = read_block(file, read, held, slot, mine->job, error);
    store_close(&file);
    return status;
}

hblock_status require_same_contents(const hblock_comm *comm, const char *path, uint64_t fingerprint,
                                    hblock_error *error)
{
    const hblock_status status =
        comm_require_same(comm, fingerprint,
                          "the ranks see different contents, or ask for different parts. If the "
                          "file has changed, reload it",
                          error);
    if (status == HBLOCK_OK)
        return HBLOCK_OK;
    error_prefix(error, "%s", path);
    return agree(comm, status, error); /* The paths may differ too. */
}

hblock_status require_same_array(const hblock_comm *comm, const sampled_field *field,
                                 hblock_error *error)
{
    const stored_field *v = field->entry.stored;
    uint64_t hash = hash_numbers(hash_text(0, field->name), v->size, 3);
    hash = hash_numbers(hash, (int64_t[]){v->type, v->component_count, field->entry.time_index}, 3);
    for (int a = 0; a < 3; a++) {
        const axis_sampling *axis = &field->samples.axes[a];
        hash = hash_numbers(hash, (int64_t[]){axis->first, axis->step, axis->count}, 3);
    }
    for (size_t s = 0; s < v->components.count; s++) {
        const stored_component *from = &v->components.items[s];
        hash = hash_real(hash_text(hash, from->axes), from->packing.scale);
        hash = hash_real(hash, from->packing.offset);
    }
    return require_same_contents(comm, field->file->path, hash_real(hash, field->time), error);
}

hblock_status read_array(const hblock_comm *comm, const array_read *read, read_job *job,
                         hblock_error *error)
{
    if (hblock_comm_size(comm) < layout_ranks(&read->shape.layout))
        return read_share(&(share){read, NULL, job}, error);
    hblock_layout held = {0};
    TRY(comm_use_file(comm, read_share, &(share){read, &held, job}, error));
    const double started = seconds_now();
    TRY(require_same_contents(comm, read->field.file->path,
                              layout_fingerprint(&held, &read->shape.widths), error));
    TRY(agree(comm, exchange_run(read->plan->exchange, comm, read->blocks, read->blocks, error),
              error));
    job->cost.exchange_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

static hblock_status find_whole_array(const hblock_file *file, int step, const char *name,
                                      sampled_field *field, hblock_error *error)
{
    TRY(check_step(file, step, error));
    const char *path = file->catalog->steps.items[step].file->path;
    const int index = hblock_file_find_array(file, name);
    hblock_array_info info;
    if (!hblock_file_array(file, index, step, &info))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: step %d has no array %s", path, step, name);
    selected_mesh selected;
    TRY(select_mesh(file, &(hblock_selection){.step = step, .grid = info.grid}, &selected, error));
    sample_field(file, index, step, &selected, field);
    return HBLOCK_OK;
}

hblock_status hblock_file_storage(const hblock_file *file, int array, int step,
                                  hblock_storage *stored, hblock_error *error)
{
    hblock_array_info info;
    if (!hblock_file_array(file, array, -1, &info))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no array %d", array);
    sampled_field field = {0};
    TRY(find_whole_array(file, step, info.name, &field, error));
    store *opened;
    chunking chunks[3];
    storage found;
    const hblock_status status = open_array(&field, &opened, chunks, &found, error);
    store_close(&opened);
    TRY(status);
    *stored = (hblock_storage){0};
    memcpy(stored->filters, found.filters, sizeof stored->filters);
    const stored_component *first = first_stored(field.entry.stored);
    for (int a = 0; first && found.is_chunked && a < 3; a++) {
        const char *at = strchr(first->axes, axis_letter(a));
        stored->chunk[a] = at ? found.chunk[at - first->axes] : 1;
    }
    return HBLOCK_OK;
}

static hblock_status find_array_of_layout(const hblock_file *file, int step, const char *name,
                                          array_read *read, hblock_error *error)
{
    TRY(find_whole_array(file, step, name, &read->field, error));
    const int64_t *size = read->field.entry.stored->size;
    for (int a = 0; a < 3; a++)
        if (read->shape.layout.axes[a].size != size[a])
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, array %s has %" PRId64 " samples and the layout %" PRId64,
                        read->field.file->path, axis_letter(a), name, size[a],
                        read->shape.layout.axes[a].size);
    return HBLOCK_OK;
}

hblock_status hblock_read(const hblock_comm *comm, const hblock_file *file, int step,
                          const char *name, const hblock_layout *layout,
                          const hblock_ghosts *ghosts, void *const blocks[],
                          const hblock_read_options *options, hblock_cost *cost,
                          hblock_error *error)
{
    plan_cache plan = {0};
    array_read read = {.rank = hblock_comm_rank(comm), .blocks = blocks, .plan = &plan};
    TRY(shape_of_arguments(comm, layout, ghosts, &read.shape, error));
    TRY(agree(comm, find_array_of_layout(file, step, name, &read, error), error));
    TRY(require_same_array(comm, &read.field, error));

    read_job job = job_of(options, comm ? comm->core_sharers : 1);
    for (int64_t slot = 0; slot < hblock_layout_block_count(layout, read.rank); slot++)
        job.samples_wanted += read.field.entry.stored->component_count *
                              hblock_box_volume(hblock_layout_box(layout, read.rank, slot, NULL));
    const hblock_status status = read_array(comm, &read, &job, error);
    exchange_destroy(&plan.exchange);
    if (cost)
        *cost = job.cost;
    return status;
}
