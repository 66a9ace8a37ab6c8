/*
 * A request goes through these steps, on all ranks alike. Each serves all arrays together, so the
 * ranks agree as often for ten arrays as for one.
 *
 * 1. List the arrays that it asks for, and make sure that every rank asks for the same.
 * 2. Keep the last request's cuts if some of its values still serve, and else cut the mesh anew.
 *    None serve once a file that they came from has changed.
 * 3. Check that the arrays fit in memory, and find buffers for them, from the pool if possible.
 * 4. Fill the arrays.
 * 5. Work out where the blocks lie.
 */
#include "read/piece/piece.h"
#include "base/numbers.h"

#include <stdlib.h>

/* A mesh that is turned over has the same samples, so z counts as rising here. */
static sampling rising_on_z(sampling samples)
{
    if (samples.axes[2].step < 0)
        samples.axes[2] = reversed(samples.axes[2]);
    return samples;
}

/* Turned vectors and averaged cells depend on where they lie. */
static uint64_t identity_of(sampled_field field)
{
    const geometry *placed = field.mesh->geometry;
    field.samples = rising_on_z(field.samples);
    return hash_field(is_turned(&field)            ? geometry_fingerprint(placed)
                      : levels_of(field.at.stored) ? placed->system.kind
                                                   : 0,
                      &field);
}

static hblock_status list_arrays(const view *chosen, int step, const selected_mesh *selected,
                                 held_values *next, hblock_error *error)
{
    const catalog *c = chosen->catalog;
    if (!(next->arrays = calloc(c->fields.count + 1, sizeof(held_array))))
        return FAIL_MEMORY(error);
    for (int i = 0; i < (int)c->fields.count; i++) {
        held_array *added = &next->arrays[next->array_count];
        if (!chosen->is_chosen[i] || !sample_field(c, i, step, selected, &added->field))
            continue;
        added->index = i;
        added->on_cells = c->fields.items[i].on_cells;
        added->sample_bytes = sample_bytes(&added->field);
        added->identity = identity_of(added->field);
        next->array_count++;
    }
    return HBLOCK_OK;
}

static uint64_t subject_of(const view *chosen, int step, const selected_mesh *selected,
                           const held_values *next)
{
    const int *size = chosen->settings->block_size;
    const int64_t share[] = {step,
                             next->rank,
                             next->pieces,
                             chosen->settings->distribution,
                             size[0],
                             size[1],
                             size[2],
                             selected->whole && selected->whole->levels,
                             selected->points.axes[0].count,
                             selected->points.axes[1].count,
                             selected->points.axes[2].count};
    uint64_t subject = hash_numbers(chosen->values_edition, share, COUNT_OF(share));
    const sampling cells = rising_on_z(selected->cells);
    for (const axis_sampling *axis = cells.axes; axis < cells.axes + 3; axis++)
        subject = hash_numbers(subject,
                               (int64_t[]){axis->first, axis->step, axis->count, axis->period}, 4);
    return subject;
}

static hblock_status prepare(const reading *shared, const piece_request *request,
                             selected_mesh *selected, held_values *next, hblock_error *error)
{
    const view *chosen = shared->view;
    next->rank = shared->comm ? shared->comm->rank : request->piece;
    next->pieces = shared->comm ? shared->comm->size : (int)max64(request->pieces, 1);
    next->ghost_levels = request->ghost_levels;
    if (next->rank < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the number of the piece is negative");
    TRY(view_mesh(chosen, chosen->mesh, request->step, selected, error));
    next->subject = subject_of(chosen, request->step, selected, next);
    next->z_falls = selected->cells.axes[2].step < 0;
    for (int a = 0; a < 3; a++) {
        next->is_flat[a] = selected->points.axes[a].count == 1;
        next->period[a] = selected->wraps[a] ? selected->cells.axes[a].count : 0;
    }
    return list_arrays(chosen, request->step, selected, next, error);
}

static uint64_t fingerprint_of(const piece_request *request, const selected_mesh *selected,
                               const held_values *next)
{
    uint64_t hash = selected->whole ? geometry_fingerprint(selected->whole->geometry) : 0;
    if (selected->whole && selected->whole->levels)
        hash ^= selected->whole->levels->fingerprint;
    hash = hash_number(hash, selected->whole ? (int64_t)selected->whole->loose_count : 0);
    hash = hash_number(hash_numbers(hash, next->period, 3), request->ghost_levels);
    for (size_t i = 0; i < next->array_count; i++)
        hash = hash_field(hash, &next->arrays[i].field);
    return hash;
}

/* The plans of the exchanges serve at other steps too. */
static void take_over_plans(held_values *held, held_values *next)
{
    for (held_array *values = next->arrays; values < next->arrays + next->array_count; values++) {
        held_array *old = held_find(held, values->index);
        if (!old)
            continue;
        values->plan = old->plan;
        old->plan = (plan_cache){0};
        if (old->identity != values->identity)
            held->subject = 0;
    }
}

/* Collective. All ranks must take the same way, whatever each of them has kept. */
static bool can_reuse(const hblock_comm *comm, const held_values *held, const held_values *next,
                      bool is_loose)
{
    uint64_t kept = 0;
    bool keeps_all = true,
         can_exchange = !is_loose && !next->is_cropped && hblock_comm_size(comm) == next->pieces;
    for (size_t i = 0; i < next->array_count; i++) {
        const bool is_kept =
            held->subject == next->subject && held_find(held, next->arrays[i].index);
        kept = is_kept ? hash_numbers(kept, (int64_t[]){(int64_t)i, held->ghost_levels}, 2) : kept;
        keeps_all &= is_kept;
        /* Across a seam, a ghost's vector points in another direction than its source's. */
        can_exchange &= !is_turned(&next->arrays[i].field);
    }
    const bool has_same_ghosts = held->ghost_levels == next->ghost_levels,
               mirrors = held->is_mirrored || held->z_falls != next->z_falls;
    if (memcmp(&held->crop, &next->crop, sizeof next->crop) != 0 ||
        !(mirrors ? keeps_all && has_same_ghosts && !next->is_cropped && !is_loose
                  : can_exchange || has_same_ghosts))
        kept = 0;
    return comm_require_same(comm, kept, "", NULL) == HBLOCK_OK && kept;
}

static hblock_status share_new_maps(reading *shared, const held_values *held,
                                    const held_values *next, hblock_error *error)
{
    sampled_field *fields = ARENA_NEW(&shared->memory, sampled_field, next->array_count + 1);
    hblock_box *parts = ARENA_NEW(&shared->memory, hblock_box, next->array_count + 1);
    TRY(agree(shared->comm, fields && parts ? HBLOCK_OK : FAIL_MEMORY(error), error));
    size_t count = 0;
    for (const held_array *values = next->arrays; values < next->arrays + next->array_count;
         values++)
        if (!held_find(held, values->index)) {
            parts[count] = held_crop(next, values->on_cells);
            fields[count++] = values->field;
        }
    return count ? share_maps(shared, fields, parts, count, error) : HBLOCK_OK;
}

static hblock_status load(piece *own, reading *shared, const piece_request *request,
                          const selected_mesh *selected, held_values *next, hblock_error *error)
{
    const hblock_comm *comm = shared->comm;
    const bool is_cyclic = shared->view->settings->distribution == DISTRIBUTION_CYCLIC;
    held_values *held = &own->held;
    take_over_plans(held, next);
    if (held->subject != next->subject ||
        !seen_files_are_current(&shared->seen, &shared->view->catalog->source))
        held->subject = 0;
    const bool is_loose = selected->whole->loose;
    const bool may_crop = !is_cyclic && !is_loose && !selected->whole->levels && !next->period[0] &&
                          !next->period[1] && !next->period[2];
    choose_crop(comm, held, selected, may_crop ? request->asked : NULL, next);

    const size_t oldest_spares = own->spares.count;
    const bool is_new = !can_reuse(comm, held, next, is_loose);
    if (is_new) {
        read_ahead_stop(&own->ahead);
        held_drop_arrays(held, &own->spares);
        seen_files_clear(&shared->seen);
    }
    next->is_mirrored = !is_new && held->is_mirrored != (held->z_falls != next->z_falls);
    if (hblock_comm_size(comm) > 1 || is_cyclic)
        TRY(share_new_maps(shared, held, next, error));
    TRY(cut_mesh(shared, selected, is_new ? NULL : held, next, error));

    hblock_status status = check_memory(comm, next, selected->mesh->form.is_curved, error);
    if (status == HBLOCK_OK)
        status = find_buffers(next, held, &own->spares, oldest_spares, error);
    TRY(agree(comm, status, error));
    TRY(fill_arrays(shared, held, next, error));
    TRY(place_blocks(shared, selected, held, next, error));
    if (is_new && !is_loose)
        look_ahead(&own->ahead, shared,
                   request->steps_ahead ? request->step + request->steps_ahead : -1, next);
    return HBLOCK_OK;
}

hblock_status piece_read(piece *own, reading *shared, const piece_request *request,
                         hblock_status status, hblock_error *error)
{
    held_values next = {0};
    selected_mesh selected = {0};
    if (status == HBLOCK_OK)
        status = prepare(shared, request, &selected, &next, error);
    status = reading_agree(shared, status, status ? 0 : fingerprint_of(request, &selected, &next),
                           error);
    shared->seen = own->sources;
    if (status == HBLOCK_OK && selected.whole)
        status = load(own, shared, request, &selected, &next, error);
    own->sources = shared->seen;
    shared->seen = (seen_files){0};
    /* Values with other ghosts have sizes that no later step will need. */
    buffer_pool leftovers = {0};
    held_clear(&own->held, &leftovers);
    if (status != HBLOCK_OK)
        held_clear(&next, &leftovers);
    pool_trim(&leftovers, POOL_SIZE);
    own->held = next;
    return status;
}

void piece_clear(piece *own)
{
    held_clear(&own->held, &own->spares);
    pool_trim(&own->spares, POOL_SIZE);
    seen_files_clear(&own->sources);
    read_ahead_stop(&own->ahead);
}
