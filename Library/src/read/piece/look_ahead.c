/* Asking for the bytes of the step that will probably be shown next. */
#include "read/piece/held.h"
#include "read/slicing.h"

#include <string.h>

typedef struct {
    read_ahead *ahead;
    const reading *shared;
    sampled_field field;
    hblock_box box;
} next_read;

/* A chunked block among many is passed over: finding its chunks would mean opening its file. */
static hblock_status list_block(const stored_block *block, void *context)
{
    const next_read *next = context;
    const hblock_box box =
        box_intersect(next->box, samples_within(&next->field.samples, block->box));
    const known_dataset *known = find_known(next->shared, &next->field, block);
    const bool is_mapped = known && known->is_mapped;
    if (hblock_box_volume(box) == 0 || block->dataset->own_files.count ||
        !(is_mapped || block->dataset->raw.is_known))
        return HBLOCK_OK;
    const hyperslab_read wanted = hyperslab_read_of(&next->field, block, box);
    const dataset_map map = is_mapped ? known->map : map_of_raw(block->dataset);
    if (map_covers(&map, &wanted))
        read_ahead_add(next->ahead, block->file->path, &map, &wanted);
    return HBLOCK_OK;
}

static void list_box(next_read *next)
{
    const stored_field *stored = next->field.at.stored;
    for (size_t s = 0; stored && s < stored->components.count; s++)
        if (!stored->components.items[s].is_constant)
            blocks_meeting(&stored->components.items[s].blocks, 0,
                           stored_box_of(&next->field.samples, next->box), list_block, next);
}

/* The cuts are taken to stay as they are, so the field must keep its size. */
static bool find_next(const view *chosen, int step, const held_array *values, sampled_field *field)
{
    return view_field(chosen, step, values->field.name, field, NULL) == HBLOCK_OK &&
           !field->at.stored->problem && !levels_of(field->at.stored) &&
           first_block(field->at.stored)->file->driver->uses_workers &&
           memcmp(&field->samples, &values->field.samples, sizeof field->samples) == 0;
}

void look_ahead(read_ahead *ahead, reading *shared, int step, const held_values *held)
{
    sampled_field *fields = ARENA_NEW(&shared->memory, sampled_field, held->array_count + 1);
    hblock_box *parts = ARENA_NEW(&shared->memory, hblock_box, held->array_count + 1);
    bool *on_cells = ARENA_NEW(&shared->memory, bool, held->array_count + 1);
    const bool maps_own_block = hblock_comm_size(shared->comm) == 1 && held->block_count == 1;
    size_t count = 0;
    uint64_t hash = 0;
    for (size_t i = 0; fields && parts && on_cells && i < held->array_count; i++)
        if (find_next(shared->view, step, &held->arrays[i], &fields[count])) {
            on_cells[count] = held->arrays[i].on_cells;
            parts[count] = maps_own_block ? held_box(held, on_cells[count], 0, 0)
                                          : held_crop(held, on_cells[count]);
            hash = hash_field(hash, &fields[count++]);
        }
    if (comm_require_same(shared->comm, hash, "", NULL) != HBLOCK_OK || count == 0 ||
        share_maps(shared, fields, parts, count, NULL) != HBLOCK_OK)
        return;
    for (size_t i = 0; i < count; i++)
        for (int64_t slot = 0; slot < held->block_count; slot++)
            list_box(&(next_read){ahead, shared, fields[i], held_box(held, on_cells[i], 0, slot)});
    if (ahead->bytes <= shared->job.cache->ceiling / node_ranks(shared->comm))
        read_ahead_start(ahead);
}
