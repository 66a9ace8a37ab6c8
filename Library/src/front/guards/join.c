/* The blocks of all ranks as one straight grid on the last. */
#include "decomp/regroup.h"
#include "front/guards/guards.h"
#include "front/spread_grid.h"

/* Collective. `marks` has room for a buffer for each block. */
static hblock_status join_array(const spread_grid *grid, hblock_output_array *array,
                                box_memory own[], uint8_t *marks[], hblock_error *error)
{
    const bool on_cells = array->on_cells, is_marks = strcmp(array->name, GHOST_MARKS_NAME) == 0;
    const int64_t *size = grid->size[on_cells];
    regrouping work = {grid->comm, size,
                       size,       hblock_type_size(array->type) * (size_t)array->components,
                       own,        .receiver = &(int){hblock_comm_size(grid->comm) - 1}};
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < grid->block_count; i++) {
        const spread_block *block = &grid->blocks[i];
        const hblock_box owned = owned_box(grid, block, on_cells);
        void *values;
        if (is_marks)
            status = (values = marks[i] = copy_marks(&block->given, on_cells)) ? HBLOCK_OK
                                                                               : FAIL_MEMORY(error);
        else
            status = values_like(block, array, &values, error);
        if (status == HBLOCK_OK && hblock_box_volume(owned))
            own[work.own_count++] = box_memory_part(
                box_memory_dense(block->boxes[on_cells], values, work.sample_bytes), owned);
    }
    if ((status = agree(grid->comm, status, error)) == HBLOCK_OK)
        status = regroup(&work, error);
    array->values = work.buffer;
    work.buffer = NULL;
    regrouping_free(&work);
    for (size_t i = 0; is_marks && i < grid->block_count; i++) {
        hblock_buffer_release(marks[i]);
        marks[i] = NULL;
    }
    return status;
}

/* False if memory runs out. */
static bool set_shape(const spread_grid *grid, hblock_output_block *shape)
{
    for (size_t a = 0; a < 3; a++) {
        shape->points[a] = grid->size[0][a];
        shape->extent[2 * a + 1] = (int)shape->points[a] - 1;
        const size_t bytes = (size_t)shape->points[a] * sizeof(double);
        if (shape->kind != HBLOCK_OUTPUT_RECTILINEAR)
            continue;
        if (!(shape->coordinates[a] = hblock_buffer_create(bytes)))
            return false;
        memcpy(shape->coordinates[a], grid->positions[a], bytes);
    }
    return true;
}

static hblock_status join_blocks(const hblock_comm *comm, const hblock_input *input,
                                 guard_changes *made, hblock_error *error)
{
    spread_grid grid = {.comm = comm};
    TRY(survey_grid(input, "it is unstructured", &made->memory, &grid, error));
    if ((made->shown.is_emptied = grid.size[0][0] == 0))
        return HBLOCK_OK;
    TRY(place_grid(&grid, &made->grid, error));
    if (made->grid.kind == HBLOCK_OUTPUT_CURVED)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "it is curved");
    const size_t count = grid.arrays.count + 2;
    box_memory *own = ARENA_NEW(&made->memory, box_memory, grid.block_count + 1);
    uint8_t **marks = ARENA_NEW(&made->memory, uint8_t *, grid.block_count + 1);
    made->arrays = ARENA_NEW(&made->memory, hblock_output_array, count);
    TRY(agree(comm,
              own && marks && made->arrays && set_shape(&grid, &made->grid) ? HBLOCK_OK
                                                                            : FAIL_MEMORY(error),
              error));
    made->grid.array_count = (int)count;
    made->shown.grid = (hblock_input_block){&made->grid, made->arrays};
    for (size_t i = 0; i < count; i++) {
        hblock_output_array *array = &made->arrays[i];
        *array = i < grid.arrays.count ? grid.arrays.items[i]
                                       : (hblock_output_array){GHOST_MARKS_NAME, i == count - 1,
                                                               HBLOCK_UINT8, .components = 1};
        array->samples = hblock_box_volume(box_of_block(&made->shown.grid, array->on_cells));
        TRY(join_array(&grid, array, own, marks, error));
    }
    made->shown.is_emptied = hblock_comm_rank(comm) < hblock_comm_size(comm) - 1;
    return HBLOCK_OK;
}

void join_grid(const hblock_comm *comm, const hblock_input *input, guard_changes *made)
{
    hblock_error error;
    if (join_blocks(comm, input, made, &error) == HBLOCK_OK)
        return;
    made->shown.is_emptied = true;
    made->shown.warning = arena_format(
        &made->memory,
        "In ParaView 5.13, particles can be traced only on one straight grid, so the filter gets "
        "no input: %s. Put Resample To Image before it, or use another ParaView",
        error.message);
}
