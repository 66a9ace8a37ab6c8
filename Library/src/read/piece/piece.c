/*
 * A piece is one rank's share of a mesh. A request goes through these steps, on all ranks alike:
 *
 * 1. List the arrays that it asks for, and make sure that every rank asks for the same.
 * 2. Keep the last request's cuts if some of its values still serve, and else cut the mesh anew.
 *    None serve once a file that they came from has changed.
 * 3. Check that the arrays fit in memory, and find buffers for them, from the pool if possible.
 * 4. Fill each array. A new one is read. A kept one is shared as it is or, if the ghost levels have
 *    changed, copied and given its ghosts by an exchange.
 * 5. Work out where the blocks lie.
 */
#include "read/piece/piece.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "read/maps.h"
#include "read/piece/buffer_pool.h"
#include "read/piece/crop.h"
#include "read/piece/cut.h"
#include "read/piece/held.h"
#include "read/piece/held_buffers.h"
#include "read/piece/look_ahead.h"
#include "read/piece/place.h"
#include "read/piece/request.h"
#include "read/read.h"
#include "read/refined/block_read.h"

#include <stdlib.h>

struct hblock_piece {
    held_values held;
    buffer_pool spares;
    chunk_cache cache;
    read_ahead ahead;
    seen_files sources; /* Of the held values. */
};

static hblock_status list_arrays(const hblock_file *file, const hblock_piece_request *request,
                                 const selected_mesh *selected, held_values *next,
                                 hblock_error *error)
{
    next->arrays = calloc((size_t)request->array_count + 1, sizeof(held_array));
    if (!next->arrays)
        return FAIL_MEMORY(error);
    for (int i = 0; i < request->array_count; i++) {
        held_array added = {.index = request->arrays[i]};
        if (added.index < 0 || added.index >= hblock_file_array_count(file))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no array %d", added.index);
        added.on_cells = file->catalog->fields.items[added.index].on_cells;
        if (sample_field(file, added.index, request->selection.step, selected, &added.field))
            next->arrays[next->array_count++] = added;
    }
    held_sort(next);
    for (size_t i = 1; i < next->array_count; i++)
        if (next->arrays[i].index == next->arrays[i - 1].index)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "array %d is listed twice",
                        next->arrays[i].index);
    return HBLOCK_OK;
}

static hblock_status prepare(const hblock_comm *comm, const hblock_file *file,
                             const hblock_piece_request *request, selected_mesh *selected,
                             held_values *next, hblock_error *error)
{
    next->rank = piece_number(comm, request);
    next->pieces = piece_count(comm, request);
    next->ghost_levels = request->ghost_levels;
    if (request->ghost_levels < 0 || request->array_count < 0 || next->rank < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a ghost level, count or piece is negative");
    if (!file)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "no file is open");
    TRY(select_mesh(file, &request->selection, selected, error));
    next->subject = request_subject(comm, file, request);
    return list_arrays(file, request, selected, next, error);
}

/* The cuts follow the chunks of the array that has most to read. */
static const held_array *heaviest_array(const held_values *in)
{
    const held_array *heaviest = NULL;
    for (size_t i = 0; i < in->array_count; i++)
        if (!heaviest || sample_bytes(&in->arrays[i].field) > sample_bytes(&heaviest->field))
            heaviest = &in->arrays[i];
    return heaviest;
}

static hblock_status cut_anew(const hblock_comm *comm, reading *shared,
                              const hblock_piece_request *request, const selected_mesh *selected,
                              held_values *next, hblock_error *error)
{
    const held_array *guide = heaviest_array(next);
    if (guide && hblock_comm_size(comm) > 1) {
        const hblock_box crop = held_crop(next, guide->on_cells);
        TRY(share_maps(comm, shared, &guide->field, &crop, error));
    }
    return cut_mesh(comm, shared, request, selected, guide ? &guide->field : NULL, &next->cells,
                    error);
}

static hblock_status require_same_request(const hblock_comm *comm, const hblock_file *file,
                                          const held_values *next, const selected_mesh *selected,
                                          hblock_error *error)
{
    const int64_t counts[] = {(int64_t)next->array_count, next->ghost_levels};
    uint64_t place = selected->whole ? geometry_fingerprint(selected->whole->geometry) : 0;
    if (selected->whole && selected->whole->levels)
        place ^= selected->whole->levels->fingerprint;
    for (int a = 0; a < 3; a++)
        place = hash_number(place, selected->points.axes[a].period);
    TRY(require_same_contents(comm, file->scanned.items->path,
                              hash_numbers(place, counts, COUNT_OF(counts)), error));
    for (size_t i = 0; i < next->array_count; i++)
        TRY(require_same_array(comm, &next->arrays[i].field, error));
    return HBLOCK_OK;
}

static hblock_status change_ghosts(const hblock_comm *comm, const array_read *read,
                                   const array_shape *old_shape, void *const old_blocks[],
                                   hblock_cost *cost, hblock_error *error)
{
    const double started = seconds_now();
    exchange_spec spec = exchange_in_place(&read->shape, sample_bytes(&read->field), read->rank);
    spec.from = *old_shape;
    spec.in_place = false;
    exchange *run;
    hblock_status status = agree(comm, exchange_create(&spec, &run, error), error);
    if (status == HBLOCK_OK)
        status = agree(comm, exchange_run(run, comm, old_blocks, read->blocks, error), error);
    exchange_destroy(&run);
    cost->exchange_seconds = seconds_now() - started;
    return status;
}

static hblock_status fill(const hblock_comm *comm, const held_values *next,
                          const held_values *reused, const deal *dealt, reading *shared,
                          hblock_error *error)
{
    read_job *job = &shared->job;
    for (size_t i = 0; i < next->array_count; i++)
        for (int64_t slot = 0; slot < next->block_count; slot++)
            job->samples_wanted +=
                (int64_t)(held_bytes(next, &next->arrays[i], slot) /
                          hblock_type_size(next->arrays[i].field.at.stored->type));
    const hblock_cost nothing = job->cost;
    for (size_t i = 0; i < next->array_count; i++) {
        held_array *values = &next->arrays[i], *old = held_find(reused, values->index);
        const array_read read = {values->field,
                                 held_shape(next, values->on_cells, next->ghost_levels), next->rank,
                                 values->blocks, &values->plan};
        const bool is_shared = old && reused->ghost_levels == next->ghost_levels;
        job->cost = nothing;
        if (next->refined && !is_shared) {
            TRY(fill_blocks(comm, shared, dealt, next, values, reused, error));
        } else if (!old && next->is_cropped) {
            TRY(read_cropped(comm, shared, next, values, error));
        } else if (!old) {
            TRY(read_array(comm, &read, shared, error));
        } else if (!is_shared) {
            const array_shape old_shape =
                held_shape(reused, values->on_cells, reused->ghost_levels);
            TRY(change_ghosts(comm, &read, &old_shape, old->blocks, &job->cost, error));
        }
        values->cost = job->cost;
    }
    return HBLOCK_OK;
}

/* Collective. All ranks must take the same way, whatever each of them has kept. */
static bool can_reuse(const hblock_comm *comm, const held_values *held, const held_values *next)
{
    uint64_t kept = 0;
    for (size_t i = 0; held->subject == next->subject && i < next->array_count; i++)
        if (held_find(held, next->arrays[i].index))
            kept = hash_numbers(kept, (int64_t[]){(int64_t)i, held->ghost_levels}, 2);
    if (memcmp(&held->crop, &next->crop, sizeof next->crop) != 0)
        kept = 0;
    bool can_exchange = !next->is_cropped && hblock_comm_size(comm) == next->pieces;
    /* Across a seam, a ghost's vector points in another direction than its source's. */
    for (size_t i = 0; i < next->array_count; i++)
        can_exchange &= !is_turned(&next->arrays[i].field);
    return comm_all(comm, kept && (can_exchange || held->ghost_levels == next->ghost_levels)) &&
           comm_require_same(comm, kept, "", NULL) == HBLOCK_OK;
}

static hblock_status load(hblock_piece *piece, const hblock_comm *comm, reading *shared,
                          const hblock_file *file, const hblock_piece_request *request,
                          const piece_extras *extras, deal *dealt, held_values *next,
                          hblock_error *error)
{
    selected_mesh selected;
    TRY(agree(comm, prepare(comm, file, request, &selected, next, error), error));
    TRY(require_same_request(comm, file, next, &selected, error));
    if (!selected.whole)
        return HBLOCK_OK;
    held_values *held = &piece->held;
    if (!comm_all(comm, held->subject == next->subject && seen_files_are_current(&shared->seen))) {
        held->subject = 0;
        seen_files_clear(&shared->seen);
    }
    for (size_t i = 0; i < next->array_count; i++) {
        held_array *old = held_find(held, next->arrays[i].index);
        if (old) {
            next->arrays[i].plan = old->plan;
            old->plan = (plan_cache){0};
        }
    }
    bool may_crop = !request->cyclic && !selected.whole->levels;
    for (int a = 0; a < 3; a++) {
        next->is_flat[a] = selected.points.axes[a].count == 1;
        next->period[a] = selected.wraps[a] ? selected.cells.axes[a].count : 0;
        may_crop &= !selected.wraps[a];
    }
    choose_crop(comm, held, &selected, may_crop ? extras->asked : NULL, next);

    const size_t oldest_spares = piece->spares.count;
    const bool is_new = !can_reuse(comm, held, next);
    if (is_new) {
        read_ahead_stop(&piece->ahead);
        held_drop_arrays(held, &piece->spares);
    }
    next->cells = held->cells;
    if (selected.whole->levels)
        TRY(agree(comm, take_dealt_blocks(file->scanned.items->path, &selected, dealt, next, error),
                  error));
    else if (is_new)
        TRY(cut_anew(comm, shared, request, &selected, next, error));
    if (!next->refined)
        next->block_count = held_block_count(next);

    hblock_status status = check_memory(comm, next, selected.mesh->form.is_curved, error);
    if (status == HBLOCK_OK)
        status = find_buffers(next, held, &piece->spares, oldest_spares, error);
    TRY(agree(comm, status, error));
    TRY(fill(comm, next, held, dealt, shared, error));
    TRY(place_blocks(comm, shared, file, &selected, held, next, error));

    hblock_selection later = request->selection;
    later.step += extras->steps_ahead;
    if (is_new && comm_all(comm, extras->steps_ahead != 0))
        look_ahead(&piece->ahead, comm, shared, file, &later, next,
                   piece->cache.ceiling / node_ranks(comm));
    return HBLOCK_OK;
}

hblock_status piece_read(hblock_piece *piece, const hblock_comm *comm, const hblock_file *file,
                         const hblock_piece_request *request, const piece_extras *extras,
                         hblock_error *error)
{
    held_values next = {0};
    reading shared = reading_begin(&request->options, core_sharers(comm, request));
    if (file)
        reading_use_cache(&shared, &piece->cache, file, extras->cache_size, node_ranks(comm));
    deal dealt = {0};
    shared.seen = piece->sources;
    const hblock_status status =
        load(piece, comm, &shared, file, request, extras, &dealt, &next, error);
    arena_free(&dealt.memory);
    piece->sources = shared.seen;
    shared.seen = (seen_files){0};
    reading_end(&shared);
    /* Values with other ghosts have sizes that no later step will need. */
    buffer_pool leftovers = {0};
    held_clear(&piece->held, &leftovers);
    if (status != HBLOCK_OK)
        held_clear(&next, &leftovers);
    pool_trim(&leftovers, POOL_SIZE);
    piece->held = next;
    return status;
}

hblock_status hblock_piece_read(hblock_piece *piece, const hblock_comm *comm,
                                const hblock_file *file, const hblock_piece_request *request,
                                hblock_error *error)
{
    return piece_read(piece, comm, file, request,
                      &(piece_extras){.cache_size = file ? file->cache_size : 0}, error);
}

hblock_status hblock_piece_create(hblock_piece **piece, hblock_error *error)
{
    *piece = calloc(1, sizeof **piece);
    return *piece ? HBLOCK_OK : FAIL_MEMORY(error);
}

void hblock_piece_destroy(hblock_piece **piece)
{
    if (*piece) {
        held_clear(&(*piece)->held, &(*piece)->spares);
        pool_trim(&(*piece)->spares, POOL_SIZE);
        cache_clear(&(*piece)->cache);
        seen_files_clear(&(*piece)->sources);
        read_ahead_stop(&(*piece)->ahead);
    }
    free(*piece);
    *piece = NULL;
}

int64_t hblock_piece_block_count(const hblock_piece *piece)
{
    return piece->held.block_count;
}

bool hblock_piece_boxes(const hblock_piece *piece, int64_t block, hblock_piece_block *boxes)
{
    const held_values *in = &piece->held;
    if (block < 0 || block >= in->block_count)
        return false;
    *boxes = (hblock_piece_block){held_box(in, false, in->ghost_levels, block),
                                  held_box(in, true, in->ghost_levels, block),
                                  held_box(in, false, 0, block), held_box(in, true, 0, block)};
    return true;
}

void *hblock_piece_values(const hblock_piece *piece, int array, int64_t block)
{
    const held_array *values = held_find(&piece->held, array);
    return values && block >= 0 && block < piece->held.block_count ? values->blocks[block] : NULL;
}

hblock_cost hblock_piece_cost(const hblock_piece *piece, int array)
{
    const held_array *values = held_find(&piece->held, array);
    return values ? values->cost : (hblock_cost){.reason = "the array was not read"};
}

const hblock_block_place *hblock_piece_place(const hblock_piece *piece, int64_t block)
{
    return block >= 0 && block < piece->held.block_count ? &piece->held.places[block] : NULL;
}
