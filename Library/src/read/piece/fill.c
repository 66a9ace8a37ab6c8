/*
 * Each rank first does by itself what it can for all arrays, and then the ranks exchange. A new
 * array is read. A kept one is shared as it is, or turned over, or copied and given other ghosts.
 */
#include "read/piece/held.h"

#include <math.h>
#include <stdlib.h>

/* What is left to do for an array once the ranks have agreed. */
typedef struct {
    exchange *ghosts, *regrowth; /* The first is the array's own plan. */
    ghost_exchange *refined;
} pending_exchange;

typedef struct {
    reading *shared;
    const held_values *held;
    held_values *next;
    pending_exchange *pending;
    arena memory;
} filling;

static bool has_all_ranks(const filling *work)
{
    return hblock_comm_size(work->shared->comm) == work->next->pieces;
}

static hblock_status fill_refined(filling *work, const held_array *values, const held_array *old,
                                  pending_exchange *pending, hblock_error *error)
{
    const held_values *next = work->next;
    const deal *dealt = next->dealt;
    const stored_field *stored = values->field.at.stored;
    const size_t count = (size_t)dealt->own_count;
    box_memory *arrays = ARENA_NEW(&work->memory, box_memory, count + 1);
    canvas *canvases = calloc(count + 1, sizeof *canvases);
    /* Blocks of points read their ghosts from the file. */
    const bool exchanges = has_all_ranks(work) && next->ghost_levels > 0 && values->on_cells;
    old = values->on_cells ? old : NULL;
    hblock_status status = arrays && canvases ? HBLOCK_OK : FAIL_MEMORY(error);
    for (int64_t slot = 0; status == HBLOCK_OK && slot < dealt->own_count; slot++) {
        const stored_block *own = dealt->own[slot];
        const box_memory array = arrays[slot] = held_memory(next, values, slot);
        const selected_mesh *level = &dealt->selected[own->level];
        canvases[slot] = (canvas){dealt->levels->scale[own->level],
                                  values->on_cells ? &level->cells : &level->points,
                                  exchanges ? box_memory_part(array, own->box) : array};
        if (exchanges && dealt->levels->has_gaps)
            fill_with(NAN, stored->component_count, stored->type, array);
        if (old)
            box_copy(box_memory_part(held_memory(work->held, old, slot), own->box),
                     box_memory_part(array, own->box));
    }
    if (status == HBLOCK_OK && !old)
        status = reading_fill_canvases(work->shared, &values->field, canvases, count, error);
    free(canvases);
    if (status != HBLOCK_OK || !exchanges)
        return status;
    int64_t widths[3];
    held_ghost_widths(next, next->ghost_levels, widths);
    return ghost_exchange_create(dealt, next->pieces, widths, &values->field, arrays,
                                 &pending->refined, error);
}

static void turn_over(const filling *work, const held_array *values, const held_array *old)
{
    for (int64_t slot = 0; slot < work->next->block_count; slot++) {
        const box_memory from = held_memory(work->held, old, slot),
                         to = held_memory(work->next, values, slot);
        const int64_t planes = to.box.hi[2] - to.box.lo[2];
        for (int64_t z = 0; z < planes; z++)
            memcpy(to.data + z * to.stride[2], from.data + (planes - 1 - z) * to.stride[2],
                   (size_t)to.stride[2]);
    }
}

/* The ghosts come from the file, since a neighbour may hold nothing. */
static hblock_status read_cropped(const filling *work, const held_array *values,
                                  hblock_error *error)
{
    if (work->next->block_count == 0)
        return check_readable(&values->field, error);
    box_memory place = held_memory(work->next, values, 0);
    return reading_fill(work->shared, &values->field, place.box, &place, 1, error);
}

/* The ghosts come from the file, and end where their block does. */
static hblock_status read_loose(const filling *work, const held_array *values, hblock_error *error)
{
    TRY(check_readable(&values->field, error));
    for (int64_t slot = 0; slot < work->next->block_count; slot++) {
        const selected_mesh *block = &work->next->loose[slot];
        sampled_field field = values->field;
        field.samples = values->on_cells ? block->cells : block->points;
        field.samples.axes[0].first += block->whole->first;
        box_memory place = held_memory(work->next, values, slot);
        TRY(reading_fill(work->shared, &field, place.box, &place, 1, error));
    }
    return HBLOCK_OK;
}

static hblock_status fill_array(filling *work, held_array *values, pending_exchange *pending,
                                hblock_error *error)
{
    const held_values *held = work->held, *next = work->next;
    const held_array *old = held_find(held, values->index);
    if (old && held->z_falls != next->z_falls)
        turn_over(work, values, old);
    if (old && held->ghost_levels == next->ghost_levels)
        return HBLOCK_OK;
    if (next->loose)
        return read_loose(work, values, error);
    if (next->refined)
        return fill_refined(work, values, old, pending, error);
    if (next->is_cropped)
        return read_cropped(work, values, error);
    const array_read read = {values->field, held_shape(next, values->on_cells, next->ghost_levels),
                             next->rank, values->blocks,
                             has_all_ranks(work) ? &values->plan : NULL};
    if (!old) {
        TRY(read_own_share(work->shared, &read, error));
        pending->ghosts = read.plan ? read.plan->exchange : NULL;
        return HBLOCK_OK;
    }
    exchange_spec spec = exchange_in_place(&read.shape, values->sample_bytes, next->rank);
    spec.from = held_shape(held, values->on_cells, held->ghost_levels);
    spec.in_place = false;
    return exchange_create(&spec, &pending->regrowth, error);
}

static hblock_status fill_alone(void *context, hblock_error *error)
{
    filling *work = context;
    const held_values *next = work->next;
    read_job *job = &work->shared->job;
    if (!(work->pending = ARENA_NEW(&work->memory, pending_exchange, next->array_count + 1)))
        return FAIL_MEMORY(error);
    for (const held_array *values = next->arrays; values < next->arrays + next->array_count;
         values++)
        for (int64_t slot = 0; slot < next->block_count; slot++)
            job->samples_wanted += (int64_t)(held_bytes(next, values, slot) /
                                             hblock_type_size(values->field.at.stored->type));
    const hblock_cost nothing = job->cost;
    for (size_t i = 0; i < next->array_count; i++) {
        job->cost = nothing;
        TRY(fill_array(work, &next->arrays[i], &work->pending[i], error));
        next->arrays[i].cost = job->cost;
    }
    return HBLOCK_OK;
}

static hblock_status exchange_all(const filling *work, hblock_error *error)
{
    const hblock_comm *comm = work->shared->comm;
    uint64_t cuts = 0;
    for (size_t i = 0; i < work->next->array_count; i++)
        cuts = hash_number(cuts,
                           work->pending[i].ghosts ? (int64_t)work->next->arrays[i].plan.cuts : 0);
    TRY(reading_agree(work->shared, HBLOCK_OK, cuts, error));
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < work->next->array_count; i++) {
        held_array *values = &work->next->arrays[i];
        const pending_exchange *pending = &work->pending[i];
        const double started = seconds_now();
        if (pending->refined)
            status = ghost_exchange_run(pending->refined, comm, work->shared->job.threads);
        else if (pending->ghosts)
            status = exchange_run(pending->ghosts, comm, values->blocks, values->blocks, error);
        else if (pending->regrowth)
            status =
                exchange_run(pending->regrowth, comm, held_find(work->held, values->index)->blocks,
                             values->blocks, error);
        else
            continue;
        values->cost.exchange_seconds = seconds_now() - started;
    }
    return agree(comm, status, error);
}

hblock_status fill_arrays(reading *shared, const held_values *held, held_values *next,
                          hblock_error *error)
{
    filling work = {shared, held, .next = next};
    hblock_status status = reading_turn(shared, fill_alone, &work, error);
    if (status == HBLOCK_OK)
        status = exchange_all(&work, error);
    for (size_t i = 0; work.pending && i < next->array_count; i++) {
        exchange_destroy(&work.pending[i].regrowth);
        ghost_exchange_destroy(&work.pending[i].refined);
    }
    arena_free(&work.memory);
    return status;
}
