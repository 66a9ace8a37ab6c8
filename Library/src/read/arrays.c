#include "base/numbers.h"
#include "base/types.h"
#include "decomp/halo.h"
#include "read/reading.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the block's array has no room for goes straight into the messages that carry it away. */
static hblock_status read_block(reading *shared, const array_read *read, const hblock_layout *held,
                                int64_t slot, hblock_error *error)
{
    box_memory array = block_memory(&read->shape, read->rank, slot, read->blocks[slot],
                                    sample_bytes(&read->field));
    if (!read->plan)
        return reading_fill(shared, &read->field, array.box, &array, 1, error);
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
    const hblock_status status = reading_fill(shared, &read->field, box, places, count, error);
    free(places);
    return status;
}

static hblock_status prepare_exchange(const array_read *read, const exchange_spec *spec,
                                      hblock_error *error)
{
    plan_cache *plan = read->plan;
    plan->cuts = layout_fingerprint(&spec->held, &read->shape.widths);
    const uint64_t fingerprint =
        hash_numbers(plan->cuts, (int64_t[]){(int64_t)spec->sample_bytes, spec->rank}, 2);
    if (plan->exchange && plan->fingerprint == fingerprint)
        return HBLOCK_OK;
    exchange_destroy(&plan->exchange);
    plan->fingerprint = fingerprint;
    return exchange_create(spec, &plan->exchange, error);
}

hblock_status read_own_share(reading *shared, const array_read *read, hblock_error *error)
{
    chunking chunks[3];
    storage stored;
    TRY(describe_field(shared, &read->field, chunks, &stored, error));
    exchange_spec spec = exchange_in_place(&read->shape, sample_bytes(&read->field), read->rank);
    /* A chunk that a cut crosses goes whole to one side, so that it is decoded once. */
    for (int a = 0; stored.is_encoded && a < 3; a++)
        spec.held.axes[a].snapped = chunks[a];
    if (read->plan)
        TRY(prepare_exchange(read, &spec, error));
    for (int64_t slot = 0; slot < hblock_layout_block_count(&read->shape.layout, read->rank);
         slot++)
        TRY(read_block(shared, read, &spec.held, slot, error));
    return HBLOCK_OK;
}

typedef struct {
    reading *shared;
    array_read read;
    int64_t block_count;
    void **as_stored; /* NULL if the caller's memory has the array's own type. */
} named_read;

static int64_t block_values(const array_read *read, int64_t slot)
{
    return hblock_box_volume(block_memory(&read->shape, read->rank, slot, NULL, 1).box) *
           read->field.at.stored->component_count;
}

static hblock_status prepare(named_read *job, int step, const char *name, const hblock_type *type,
                             hblock_error *error)
{
    array_read *read = &job->read;
    if (type && (unsigned)*type >= HBLOCK_TEXT)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s can be read only into a type of number",
                    name);
    TRY(view_field(job->shared->view, step, name, &read->field, error));
    for (int a = 0; a < 3; a++)
        if (read->shape.layout.axes[a].size != read->field.samples.axes[a].count)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, array %s has %" PRId64 " samples and the layout %" PRId64,
                        read->field.file->path, axis_letter(a), name,
                        read->field.samples.axes[a].count, read->shape.layout.axes[a].size);
    const hblock_type own = read->field.at.stored->type;
    if (type && *type != own &&
        !(read->blocks = job->as_stored = calloc((size_t)job->block_count + 1, sizeof(void *))))
        return FAIL_MEMORY(error);
    for (int64_t slot = 0; slot < job->block_count; slot++) {
        job->shared->job.samples_wanted += block_values(read, slot);
        if (job->as_stored && !(job->as_stored[slot] = hblock_buffer_create(
                                    (size_t)block_values(read, slot) * hblock_type_size(own))))
            return FAIL_MEMORY(error);
    }
    return HBLOCK_OK;
}

static hblock_status take_turn(void *context, hblock_error *error)
{
    named_read *job = context;
    return read_own_share(job->shared, &job->read, error);
}

static hblock_status read_and_exchange(named_read *job, hblock_error *error)
{
    reading *shared = job->shared;
    const array_read *read = &job->read;
    if (hblock_comm_size(shared->comm) > 1 || job->block_count > 1)
        TRY(share_maps(shared, &read->field, NULL, 1, error));
    TRY(reading_turn(shared, take_turn, job, error));
    const double started = seconds_now();
    TRY(reading_agree(shared, HBLOCK_OK, read->plan->cuts, error));
    const hblock_status status =
        exchange_run(read->plan->exchange, shared->comm, read->blocks, read->blocks, error);
    shared->job.cost.exchange_seconds += seconds_now() - started;
    return status;
}

hblock_status read_array(reading *shared, int step, const char *name, const hblock_type *type,
                         const hblock_layout *layout, const hblock_ghosts *ghosts,
                         void *const blocks[], hblock_error *error)
{
    plan_cache plan = {0};
    named_read job = {
        shared, .read = {.rank = hblock_comm_rank(shared->comm), .blocks = blocks, .plan = &plan}};
    const sampled_field *field = &job.read.field;
    TRY(shape_of_arguments(shared->comm, layout, ghosts, &job.read.shape, error));
    job.block_count = hblock_layout_block_count(layout, job.read.rank);
    const hblock_status prepared = prepare(&job, step, name, type, error);
    hblock_status status =
        reading_agree(shared, prepared, prepared ? 0 : hash_field(0, field), error);
    if (prepared == HBLOCK_OK && status == HBLOCK_OK)
        status = read_and_exchange(&job, error);
    for (int64_t slot = 0; type && job.as_stored && slot < job.block_count; slot++) {
        if (status == HBLOCK_OK && !change_type(field->at.stored->type, job.as_stored[slot],
                                                block_values(&job.read, slot), *type, blocks[slot]))
            status =
                FAIL(error, HBLOCK_ERROR_ARGUMENT,
                     "%s: array %s has a value of type %s that %s cannot hold", field->file->path,
                     name, hblock_type_name(field->at.stored->type), hblock_type_name(*type));
        hblock_buffer_release(job.as_stored[slot]);
    }
    free(job.as_stored);
    exchange_destroy(&plan.exchange);
    return agree(shared->comm, status, error);
}
