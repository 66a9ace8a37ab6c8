#include "read/piece/look_ahead.h"

#include "base/comm.h"
#include "read/maps.h"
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
    if (hblock_box_volume(box) == 0 || !(is_mapped || block->dataset->raw.is_known))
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
static bool find_next(const hblock_file *file, const hblock_selection *selection,
                      const held_array *values, sampled_field *field)
{
    selected_mesh selected;
    return select_mesh(file, selection, &selected, NULL) == HBLOCK_OK &&
           sample_field(file, values->index, selection->step, &selected, field) &&
           !field->at.stored->problem && !levels_of(field->at.stored) &&
           first_block(field->at.stored)->file->driver->uses_workers &&
           memcmp(&field->samples, &values->field.samples, sizeof field->samples) == 0;
}

void look_ahead(read_ahead *ahead, const hblock_comm *comm, reading *shared,
                const hblock_file *file, const hblock_selection *selection, const held_values *held,
                int64_t most_bytes)
{
    for (const held_array *values = held->arrays; values < held->arrays + held->array_count;
         values++) {
        next_read next = {.ahead = ahead, .shared = shared};
        if (!comm_all(comm, find_next(file, selection, values, &next.field)) ||
            require_same_array(comm, &next.field, NULL) != HBLOCK_OK)
            continue;
        const bool maps_own_block = hblock_comm_size(comm) == 1 && held->block_count == 1;
        const hblock_box part = maps_own_block ? held_box(held, values->on_cells, 0, 0)
                                               : held_crop(held, values->on_cells);
        if (share_maps(comm, shared, &next.field, &part, NULL) != HBLOCK_OK)
            continue;
        for (int64_t slot = 0; slot < held->block_count; slot++) {
            next.box = held_box(held, values->on_cells, 0, slot);
            list_box(&next);
        }
    }
    if (ahead->bytes <= most_bytes)
        read_ahead_start(ahead);
}
