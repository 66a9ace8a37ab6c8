/* The samples that count, from the blocks of all ranks, as one row on rank 0. */
#include "base/numbers.h"
#include "decomp/regroup.h"
#include "front/guards/guards.h"

#include <limits.h>

typedef struct {
    const hblock_comm *comm;
    const hblock_input *input;
    bool on_cells;
    hblock_box own; /* This rank's part of the row. */
    int64_t size[3];
    hblock_error *error;
} sample_row;

static void place_point(const hblock_input_block *block, int64_t index, double position[3])
{
    const hblock_output_block *shape = block->shape;
    if (shape->positions) {
        memcpy(position, shape->positions + 3 * index, 3 * sizeof *position);
        return;
    }
    const hblock_box box = box_of_block(block, false);
    memcpy(position, shape->origin, sizeof shape->origin);
    for (int a = 0; a < 3 && shape->kind != HBLOCK_OUTPUT_UNSTRUCTURED;
         index /= width_of(box, a++)) {
        const int64_t along = index % width_of(box, a);
        if (shape->kind == HBLOCK_OUTPUT_RECTILINEAR)
            position[a] = shape->coordinates[a][along];
        for (int b = 0; shape->kind == HBLOCK_OUTPUT_IMAGE && b < 3; b++)
            position[b] +=
                shape->direction[3 * b + a] * shape->spacing[a] * (double)(box.lo[a] + along);
    }
}

/* With no `array`, it packs the points' positions. */
static hblock_status pack(const sample_row *row, const hblock_output_array *array, size_t bytes,
                          char *next)
{
    for (int64_t b = 0; b < row->input->block_count; b++) {
        const hblock_input_block *block = &row->input->blocks[b];
        const int64_t count = hblock_box_volume(box_of_block(block, row->on_cells));
        const hblock_output_array *own =
            array ? array_named(block, array->name, row->on_cells) : NULL;
        if (array && count &&
            (!own || own->type != array->type || own->components != array->components ||
             own->samples != count))
            return FAIL(row->error, HBLOCK_ERROR_MISMATCH, "the blocks differ in the array %s",
                        array->name);
        const uint8_t *marks = marks_of(block, row->on_cells);
        for (int64_t i = 0; i < count; i++) {
            if (marks && marks[i])
                continue;
            if (own)
                memcpy(next, (const char *)own->values + (size_t)i * bytes, bytes);
            else
                place_point(block, i, (double *)next);
            next += bytes;
        }
    }
    return HBLOCK_OK;
}

/* Collective. `*values` gets a buffer or NULL, even after a failure. */
static hblock_status gather_values(const sample_row *row, const hblock_output_array *array,
                                   void **values)
{
    const size_t bytes =
        array ? hblock_type_size(array->type) * (size_t)array->components : 3 * sizeof(double);
    void *packed = hblock_buffer_create((size_t)hblock_box_volume(row->own) * bytes);
    const box_memory own = box_memory_dense(row->own, packed, bytes);
    regrouping work = {row->comm, row->size, row->size, bytes, &own, 1, .receiver = &(int){0}};
    hblock_status status = agree(
        row->comm, packed ? pack(row, array, bytes, packed) : FAIL_MEMORY(row->error), row->error);
    if (status == HBLOCK_OK)
        status = regroup(&work, row->error);
    *values = work.buffer;
    work.buffer = NULL;
    regrouping_free(&work);
    hblock_buffer_release(packed);
    return status;
}

static hblock_status measure(sample_row *row, arena *memory)
{
    int64_t count = 0, *counts = ARENA_NEW(memory, int64_t, (size_t)hblock_comm_size(row->comm));
    for (int64_t b = 0; b < row->input->block_count; b++) {
        const uint8_t *marks = marks_of(&row->input->blocks[b], row->on_cells);
        for (int64_t i = hblock_box_volume(box_of_block(&row->input->blocks[b], row->on_cells));
             i-- > 0;)
            count += !marks || !marks[i];
    }
    TRY(agree(row->comm, counts ? HBLOCK_OK : FAIL_MEMORY(row->error), row->error));
    TRY(comm_gather(row->comm, &count, sizeof count, counts, row->error));
    for (int rank = 0; rank < hblock_comm_size(row->comm); row->size[0] += counts[rank++])
        if (rank == hblock_comm_rank(row->comm))
            row->own = (hblock_box){{row->size[0]}, {row->size[0] + count, 1, 1}};
    return row->size[0] < INT_MAX
               ? HBLOCK_OK
               : FAIL(row->error, HBLOCK_ERROR_ARGUMENT,
                      "this filter needs all samples on one rank, and there are more than %d",
                      INT_MAX - 1);
}

hblock_status gather_samples(const hblock_comm *comm, const hblock_input *input, bool on_cells,
                             guard_changes *made, hblock_error *error)
{
    sample_row row = {comm, input, on_cells, .size = {0, 1, 1}, error};
    array_list list;
    TRY(measure(&row, &made->memory));
    if (row.size[0] == 0)
        return HBLOCK_OK;
    TRY(share_arrays(comm, input, false, &made->memory, &list, error));
    made->grid = (hblock_output_block){on_cells ? HBLOCK_OUTPUT_IMAGE : HBLOCK_OUTPUT_CURVED,
                                       {0, (int)row.size[0] - !on_cells},
                                       .spacing = {1, 1, 1},
                                       .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                                       .points = {row.size[0], 1, 1}};
    made->shown.grid = (hblock_input_block){&made->grid, made->arrays = list.items};
    made->shown.is_emptied = hblock_comm_rank(comm) > 0;
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].on_cells != on_cells)
            continue;
        hblock_output_array *array = &made->arrays[made->grid.array_count++];
        *array = list.items[i];
        array->samples = row.size[0];
        TRY(gather_values(&row, array, &array->values));
    }
    void *positions = NULL;
    const hblock_status status = on_cells ? HBLOCK_OK : gather_values(&row, NULL, &positions);
    made->grid.positions = positions;
    return status;
}
