#include "read/refined/block_read.h"

#include "read/refined/block_ghosts.h"
#include "read/refined/canvas.h"
#include "read/unpack.h"

#include <math.h>
#include <stdlib.h>

hblock_status take_dealt_blocks(const char *path, const selected_mesh *selected, deal *dealt,
                                held_values *held, hblock_error *error)
{
    const hblock_status status = deal_blocks(selected, held->rank, held->pieces, dealt, error);
    if (status != HBLOCK_OK)
        error_name_file(error, path);
    TRY(status);
    held->refined = calloc((size_t)dealt->own_count + 1, sizeof *held->refined);
    if (!held->refined)
        return FAIL_MEMORY(error);
    held->block_count = dealt->own_count;
    for (int64_t slot = 0; slot < dealt->own_count; slot++) {
        const stored_block *own = dealt->own[slot];
        held->refined[slot] =
            (refined_block){own->level, own->box, all_samples(&dealt->selected[own->level].cells)};
    }
    return HBLOCK_OK;
}

typedef struct {
    reading *shared;
    const deal *dealt;
    const sampled_field *field;
    box_memory *arrays;
    canvas *canvases;
} block_read;

static hblock_status read_canvases(void *context, hblock_error *error)
{
    const block_read *read = context;
    const stored_field *stored = read->field->at.stored;
    TRY(check_readable(read->field, error));
    for (size_t s = 0; s < stored->components.count; s++) {
        const component_read part = {read->shared, *read->field, &stored->components.items[s],
                                     stored->type};
        TRY(fill_canvases(&part, read->canvases, (size_t)read->dealt->own_count, error));
        for (int64_t slot = 0; slot < read->dealt->own_count; slot++)
            read->canvases[slot].place.data += hblock_type_size(stored->type);
    }
    return HBLOCK_OK;
}

static hblock_status fill(const hblock_comm *comm, block_read *read, const held_values *held,
                          const held_array *values, const held_values *earlier, hblock_error *error)
{
    const deal *dealt = read->dealt;
    const held_array *old = held_find(earlier, values->index);
    const bool exchanges = hblock_comm_size(comm) == held->pieces && held->ghost_levels > 0;

    for (int64_t slot = 0; slot < dealt->own_count; slot++) {
        const stored_block *own = dealt->own[slot];
        const box_memory array = read->arrays[slot] = held_memory(held, values, slot);
        read->canvases[slot] =
            (canvas){dealt->levels->scale[own->level], &dealt->selected[own->level].cells,
                     exchanges ? box_memory_part(array, own->box) : array};
        if (exchanges && dealt->levels->has_gaps)
            fill_with(NAN, values->field.at.stored->component_count, values->field.at.stored->type,
                      array);
        if (old)
            box_copy(box_memory_part(held_memory(earlier, old, slot), own->box),
                     box_memory_part(array, own->box));
    }
    if (!old)
        TRY(reading_turn(read->shared, comm, read_canvases, read, error));
    if (!exchanges)
        return HBLOCK_OK;
    const double started = seconds_now();
    int64_t widths[3];
    held_ghost_widths(held, held->ghost_levels, widths);
    TRY(exchange_block_ghosts(comm, dealt, widths, &values->field, read->arrays,
                              read->shared->job.options.threads, error));
    read->shared->job.cost.exchange_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

hblock_status fill_blocks(const hblock_comm *comm, reading *shared, const deal *dealt,
                          const held_values *held, const held_array *values,
                          const held_values *earlier, hblock_error *error)
{
    const size_t room = (size_t)dealt->own_count + 1;
    block_read read = {shared, dealt, &values->field, calloc(room, sizeof(box_memory)),
                       calloc(room, sizeof(canvas))};
    hblock_status status =
        agree(comm, read.arrays && read.canvases ? HBLOCK_OK : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        status = fill(comm, &read, held, values, earlier, error);
    free(read.arrays);
    free(read.canvases);
    return status;
}
