#include "read/component.h"
#include "read/refined/refined.h"
#include "read/slicing.h"

#include <stdlib.h>

const block_list *first_stored_blocks(const stored_field *v)
{
    for (size_t s = 0; s < v->components.count; s++)
        if (!v->components.items[s].is_constant)
            return &v->components.items[s].blocks;
    return NULL;
}

hblock_status describe_field(reading *shared, const sampled_field *field, chunking chunks[3],
                             storage *stored, hblock_error *error)
{
    const stored_field *v = field->at.stored;
    TRY(check_readable(field, error));
    *stored = (storage){0};
    memset(chunks, 0, 3 * sizeof *chunks);
    const block_list *blocks = first_stored_blocks(v);
    if (levels_of(v)) {
        chunking_of_leaves(&field->samples, levels_of(v), v->scale, chunks);
    } else if (blocks && blocks->count > 1) { /* Then no file need be opened. */
        chunking_of_blocks(&field->samples, blocks, chunks);
    } else if (blocks) {
        const stored_block *only = blocks->items;
        const known_dataset *known = find_known(shared, field, only);
        if (known)
            *stored = known->stored;
        else
            TRY(describe_dataset(&shared->files, (stored_dataset){only->file, only->dataset},
                                 stored, error));
        chunking_of(&field->samples, only, stored, chunks);
    }
    return HBLOCK_OK;
}

static hblock_status fill_components(reading *shared, const sampled_field *field, hblock_box around,
                                     box_memory places[], size_t count, hblock_error *error)
{
    const stored_field *v = field->at.stored;
    for (size_t s = 0; s < v->components.count; s++) {
        const stored_component *from = &v->components.items[s];
        const component_read read = {shared, *field, from, v->type};
        const bool is_shifted = from->shift[0] != 0 || from->shift[1] != 0 || from->shift[2] != 0;
        if (!is_shifted && !from->patches && !from->is_padding)
            TRY(read_component(&read, around, places, count, error));
        for (size_t i = 0; i < count; i++) {
            if (from->is_padding)
                fill_with(0, 1, v->type, places[i]);
            else if (from->patches)
                TRY(fill_canvases(&read, &(canvas){v->scale, &field->samples, places[i]}, 1,
                                  error));
            else if (is_shifted)
                TRY(read_shifted_component(&read, places[i], error));
            places[i].data += (size_t)from->component_count * hblock_type_size(v->type);
        }
    }
    return HBLOCK_OK;
}

hblock_status reading_fill(reading *shared, const sampled_field *field, hblock_box around,
                           const box_memory places[], size_t count, hblock_error *error)
{
    TRY(check_readable(field, error));
    box_memory *moving = malloc((count + 1) * sizeof *moving);
    hblock_status status =
        moving ? fill_components(shared, field, around,
                                 memcpy(moving, places, count * sizeof *moving), count, error)
               : FAIL_MEMORY(error);
    free(moving);
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++)
        status = apply_mask(shared, field, places[i], error);
    return status;
}

hblock_status reading_fill_canvases(reading *shared, const sampled_field *field, canvas *canvases,
                                    size_t count, hblock_error *error)
{
    const stored_field *stored = field->at.stored;
    TRY(check_readable(field, error));
    for (size_t s = 0; s < stored->components.count; s++) {
        const component_read part = {shared, *field, &stored->components.items[s], stored->type};
        TRY(fill_canvases(&part, canvases, count, error));
        for (size_t slot = 0; slot < count; slot++)
            canvases[slot].place.data += hblock_type_size(stored->type);
    }
    for (size_t slot = 0; slot < count; slot++)
        canvases[slot].place.data -= stored->components.count * hblock_type_size(stored->type);
    return HBLOCK_OK;
}
