/* Working out where the blocks of a piece lie. */
#include "read/piece/held.h"

#include <stdlib.h>

typedef struct {
    reading *shared;
    const selected_mesh *selected;
    const held_values *earlier;
    held_values *next;
} placing;

static bool needs_turning(const placing *work, const held_array *values)
{
    return is_turned(&values->field) && !held_find(work->earlier, values->index);
}

static hblock_status place_block(const placing *work, curve_reading *bent, int64_t slot,
                                 hblock_error *error)
{
    const held_values *next = work->next;
    const int level = next->refined ? next->refined[slot].level : 0;
    const selected_mesh selected = next->loose     ? next->loose[slot]
                                   : next->refined ? select_level(work->selected, level)
                                                   : *work->selected;
    if (next->loose)
        TRY(begin_curve(work->shared, &next->loose[slot], bent, error));
    curve_reading own = *bent;
    own.selected = &selected;
    const curved_block block = {&selected, held_box(next, false, next->ghost_levels, slot),
                                held_box(next, true, next->ghost_levels, slot), &next->places[slot],
                                work->shared->job.threads};
    *block.place = (block_place){level, .mesh = mesh_of(&selected)};
    if (block.place->mesh.uneven || selected.mesh->form.is_curved)
        TRY(list_coordinates(&block, error));
    if (selected.mesh->form.is_curved)
        TRY(find_coordinates(&own, &block, error));
    for (const held_array *values = next->arrays; values < next->arrays + next->array_count;
         values++)
        if (needs_turning(work, values))
            TRY(turn_vectors(&own, &block, values->on_cells, &values->field.at,
                             values->blocks[slot], error));
    if (selected.mesh->form.is_curved)
        make_cartesian(&block, selected.mesh->form.vertical_scale);
    return HBLOCK_OK;
}

/* Steps often share their positions, which are then worked out once, until their file changes. */
static uint64_t subject_of(const placing *work)
{
    const mesh_step *whole = work->selected->whole;
    const curve *bent = whole->geometry->curve;
    uint64_t hash =
        hash_numbers(subject_of_positions(work->selected),
                     (int64_t[]){(int64_t)work->shared->view->edition, work->next->block_count}, 2);
    for (int t = 0; bent && t < TERM_COUNT; t++) {
        const stored_field *term = bent->terms[t].values;
        const uint64_t version = term ? stamp_of(first_block(term)->file->path).version : 1;
        hash = version ? hash_number(hash, (int64_t)version) : hash_real(hash, seconds_now());
    }
    for (int64_t slot = 0; slot < work->next->block_count; slot++) {
        const hblock_box points = held_box(work->next, false, work->next->ghost_levels, slot);
        hash = hash_numbers(hash_numbers(hash, points.lo, 3), points.hi, 3);
    }
    return whole->levels ? hash_number(hash, (int64_t)whole->levels->fingerprint) : hash;
}

static hblock_status place_own_blocks(void *context, hblock_error *error)
{
    const placing *work = context;
    held_values *next = work->next;
    if (!(next->places = calloc((size_t)next->block_count + 1, sizeof *next->places)))
        return FAIL_MEMORY(error);
    next->places_subject = subject_of(work);
    bool can_share = !next->loose && work->earlier->places &&
                     work->earlier->places_subject == next->places_subject;
    for (size_t i = 0; i < next->array_count; i++)
        can_share &= !needs_turning(work, &next->arrays[i]);
    for (int64_t slot = 0; can_share && slot < next->block_count; slot++) {
        next->places[slot] = work->earlier->places[slot];
        for_each_buffer(&next->places[slot], hblock_buffer_retain);
    }
    if (can_share || next->block_count == 0)
        return HBLOCK_OK;
    curve_reading bent;
    if (!next->loose)
        TRY(begin_curve(work->shared, work->selected, &bent, error));
    for (int64_t slot = 0; slot < next->block_count; slot++)
        TRY(place_block(work, &bent, slot, error));
    return HBLOCK_OK;
}

hblock_status place_blocks(reading *shared, const selected_mesh *selected,
                           const held_values *earlier, held_values *next, hblock_error *error)
{
    placing work = {shared, selected, earlier, next};
    if (selected->whole->geometry->curve)
        return reading_turn(shared, place_own_blocks, &work, error);
    return agree(shared->comm, place_own_blocks(&work, error), error);
}
