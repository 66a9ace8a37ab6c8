/* The steps for which the ranks compare what kind of blocks they have. */
#include "front/guards/guards.h"

enum { MOST_GATHERED_POINTS = 1 << 24 };

hblock_status fill_spare(const hblock_comm *comm, const hblock_input *input, guard_changes *made,
                         hblock_error *error)
{
    array_list list;
    TRY(share_arrays(comm, input, true, &made->memory, &list, error));
    bool is_spare = list.count > 0, has_memory = true;
    for (int64_t b = 0; b < input->block_count; b++)
        is_spare &= hblock_box_volume(box_of_block(&input->blocks[b], true)) == 0;
    if (is_spare) {
        const double far = 1e36; /* A float still holds it. */
        made->grid = (hblock_output_block){
            HBLOCK_OUTPUT_IMAGE, {0, 1, 0, 1, 0, 1},          {far, far, far},
            {far, far, far},     {1, 0, 0, 0, 1, 0, 0, 0, 1}, .array_count = (int)list.count};
        made->shown.grid = (hblock_input_block){&made->grid, made->arrays = list.items};
    }
    for (hblock_output_array *array = list.items; is_spare && array < list.items + list.count;
         array++) {
        array->samples = array->on_cells ? 1 : 8;
        array->values = hblock_buffer_create((size_t)(array->samples * array->components) *
                                             hblock_type_size(array->type));
        has_memory &= array->values != NULL;
    }
    return agree(comm, has_memory ? HBLOCK_OK : FAIL_MEMORY(error), error);
}

/* Where the reader's ghosts have come through, they serve. */
hblock_status join_surface(const hblock_comm *comm, const hblock_guard_request *request,
                           guard_changes *made, hblock_error *error)
{
    enum { BLOCKS, POINTS, WITH_GHOSTS, OTHERS, COUNT };
    double counts[COUNT] = {(double)request->input.block_count, [OTHERS] = !request->is_surface};
    for (int64_t b = 0; b < request->input.block_count; b++) {
        const hblock_input_block *block = &request->input.blocks[b];
        counts[POINTS] += (double)hblock_box_volume(box_of_block(block, false));
        counts[WITH_GHOSTS] += has_any(block, true, box_of_block(block, true), MARK_DUPLICATE);
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_SUM, counts, COUNT, error));
    made->shown.is_hushed =
        counts[OTHERS] == 0 && counts[BLOCKS] > 0 && request->input.block_count == 0;
    if (counts[BLOCKS] < 2 || counts[WITH_GHOSTS] > 0)
        return HBLOCK_OK;
    if (counts[OTHERS] > 0)
        made->shown.adds_ghosts = request->step == HBLOCK_JOIN_FOR_EDGES &&
                                  request->is_structured && !request->is_composite;
    else if (!(made->shown.gathers_surface = counts[POINTS] <= MOST_GATHERED_POINTS))
        made->shown.warning =
            "The surface has too many points for one rank, so the result may show the cuts between "
            "the ranks. Put the filter Ghost Cells before this one";
    if (made->shown.gathers_surface)
        made->shown.is_hushed = hblock_comm_rank(comm) < hblock_comm_size(comm) - 1;
    return HBLOCK_OK;
}

hblock_status spread_cells(const hblock_comm *comm, const hblock_input *input, guard_changes *made,
                           hblock_error *error)
{
    enum { CELLS, GRIDS, SPARE_RANKS, COUNT, LEAST_CELLS_PER_RANK = 8 };
    double counts[COUNT] = {0};
    for (int64_t b = 0; b < input->block_count; b++) {
        counts[CELLS] += (double)hblock_box_volume(box_of_block(&input->blocks[b], true));
        counts[GRIDS] += input->blocks[b].shape->kind != HBLOCK_OUTPUT_UNSTRUCTURED;
    }
    counts[SPARE_RANKS] = input->block_count == 0;
    TRY(comm_reduce(comm, HBLOCK_REDUCE_SUM, counts, COUNT, error));
    if (counts[SPARE_RANKS] == 0 || counts[SPARE_RANKS] == hblock_comm_size(comm))
        return HBLOCK_OK;
    made->shown.spreads =
        counts[GRIDS] == 0 && counts[CELLS] >= LEAST_CELLS_PER_RANK * hblock_comm_size(comm);
    if ((made->shown.is_emptied = !made->shown.spreads))
        made->shown.warning = "ParaView's statistics fail if a rank has no cell, and these cells "
                              "cannot be dealt anew, so the filter gets no input. Use fewer ranks, "
                              "or put Redistribute DataSet before it";
    return HBLOCK_OK;
}
