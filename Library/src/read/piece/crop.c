#include "read/piece/crop.h"

#include "base/comm.h"
#include "base/numbers.h"
#include "read/maps.h"

static bool holds_all(const held_values *held, const held_values *next)
{
    bool has_all = held->subject == next->subject;
    for (size_t i = 0; has_all && i < next->array_count; i++)
        has_all = held_find(held, next->arrays[i].index) != NULL;
    return has_all;
}

void choose_crop(const hblock_comm *comm, const held_values *held, const selected_mesh *selected,
                 const hblock_box *asked, held_values *next)
{
    const hblock_box whole = all_samples(&selected->cells);
    hblock_box crop = whole;
    /* With this margin, a rank that only touches the asked points still gives them, ghosts and all.
     */
    const int64_t margin = 1 + (int64_t)next->ghost_levels;
    for (int a = 0; asked && hblock_box_volume(*asked) > 0 && a < 3; a++) {
        crop.lo[a] = clamp64(asked->lo[a] - margin, 0, whole.hi[a] - 1);
        crop.hi[a] = clamp64(asked->hi[a] - 1 + margin, crop.lo[a] + 1, whole.hi[a]);
    }
    if (holds_all(held, next) && (!held->is_cropped || box_contains(held->crop, crop)))
        crop = held->is_cropped ? held->crop : whole;
    const uint64_t fingerprint = hash_numbers(hash_numbers(0, crop.lo, 3), crop.hi, 3);
    next->is_cropped =
        comm_require_same(comm, fingerprint, "", NULL) == HBLOCK_OK && !box_contains(crop, whole);
    next->crop = next->is_cropped ? crop : whole;
}

typedef struct {
    reading *shared;
    const held_values *in;
    const held_array *values;
} cropped_read;

static hblock_status read_own_part(void *context, hblock_error *error)
{
    const cropped_read *read = context;
    const held_array *values = read->values;
    TRY(check_readable(&values->field, error));
    if (read->in->block_count == 0)
        return HBLOCK_OK;
    const hblock_box box = held_box(read->in, values->on_cells, read->in->ghost_levels, 0);
    return read_box_alone(read->shared, &values->field,
                          box_memory_dense(box, values->blocks[0], sample_bytes(&values->field)),
                          error);
}

hblock_status read_cropped(const hblock_comm *comm, reading *shared, const held_values *in,
                           const held_array *values, hblock_error *error)
{
    const hblock_box crop = held_crop(in, values->on_cells);
    if (hblock_comm_size(comm) > 1)
        TRY(share_maps(comm, shared, &values->field, &crop, error));
    return reading_turn(shared, comm, read_own_part, &(cropped_read){shared, in, values}, error);
}
