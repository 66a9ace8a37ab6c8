#include "front/input.h"

#include "base/collective.h"
#include "base/numbers.h"

const hblock_attribute *field_data_named(const hblock_input *input, const char *name)
{
    for (size_t i = 0; i < input->field_data.count; i++)
        if (strcmp(input->field_data.items[i].name, name) == 0)
            return &input->field_data.items[i];
    return NULL;
}

hblock_box box_of_block(const hblock_input_block *block, bool on_cells)
{
    if (block->shape->kind == HBLOCK_OUTPUT_UNSTRUCTURED)
        return (hblock_box){.hi = {block->shape->points[on_cells], 1, 1}};
    hblock_box box;
    for (size_t a = 0; a < 3; a++) {
        box.lo[a] = block->shape->extent[2 * a];
        box.hi[a] = (int64_t)block->shape->extent[2 * a + 1] + 1;
        box.hi[a] -= on_cells && box.hi[a] > box.lo[a] + 1;
    }
    return box;
}

const hblock_output_array *array_named(const hblock_input_block *block, const char *name,
                                       bool on_cells)
{
    for (int i = 0; i < block->shape->array_count; i++)
        if (block->arrays[i].on_cells == on_cells && strcmp(block->arrays[i].name, name) == 0)
            return &block->arrays[i];
    return NULL;
}

const uint8_t *marks_of(const hblock_input_block *block, bool on_cells)
{
    const hblock_output_array *marks = array_named(block, GHOST_MARKS_NAME, on_cells);
    return marks && marks->type == HBLOCK_UINT8 &&
                   marks->samples == hblock_box_volume(box_of_block(block, on_cells))
               ? marks->values
               : NULL;
}

double image_position(const hblock_output_block *image, int axis, int64_t index)
{
    double position = image->spacing[axis] * (double)index;
    for (int a = 0; a < 3; a++)
        position += image->origin[a] * image->direction[3 * a + axis];
    return position;
}

static void wire_arrays(wire *line, void *contents)
{
    array_list *list = contents;
    wire_texts(line, &list->left_out);
    WIRE(line, list->count);
    list->items = wire_room(line, list->items, list->count, sizeof *list->items);
    for (size_t i = 0; list->items && i < list->count; i++) {
        hblock_output_array *array = &list->items[i];
        WIRE(line, *array);
        wire_text(line, &array->name);
        hblock_texts names = {array->component_names,
                              array->component_names ? (size_t)array->components : 0};
        wire_texts(line, &names);
        array->component_names = names.items;
    }
}

hblock_status share_arrays(const hblock_comm *comm, const hblock_input *input, bool with_marks,
                           arena *memory, array_list *list, hblock_error *error)
{
    const hblock_input_block *first = NULL;
    for (int64_t i = input->block_count; i-- > 0;)
        first =
            hblock_box_volume(box_of_block(&input->blocks[i], false)) ? &input->blocks[i] : first;
    double lister = first ? hblock_comm_rank(comm) : hblock_comm_size(comm) - 1;
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MIN, &lister, 1, error));
    const int count = first ? first->shape->array_count : 0;
    *list =
        (array_list){ARENA_NEW(memory, hblock_output_array, (size_t)count + 1), 0, input->left_out};
    for (int i = 0; list->items && i < 2 * count; i++) {
        const hblock_output_array *own = &first->arrays[i % count];
        if (own->on_cells == (i >= count) &&
            (with_marks || strcmp(own->name, GHOST_MARKS_NAME) != 0))
            list->items[list->count++] =
                (hblock_output_array){own->name,       own->on_cells,        own->type,
                                      own->components, own->component_names, .role = own->role};
    }
    return comm_share(comm, (int)lister, (wire_message){wire_arrays, list}, memory,
                      list->items ? HBLOCK_OK : FAIL_MEMORY(error), error);
}
