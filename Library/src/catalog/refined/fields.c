#include "catalog/refined/patches.h"

#include "catalog/placement.h"

#include <math.h>

void add_patch_component(builder *b, stored_field *field, patch_source source)
{
    const hierarchy *levels = source.levels;
    const node *dataset = source.sources->dataset;
    block_form *form = NEW(b, block_form, 1);
    form->packing = packing_scaled(1);
    for (int d = 0; d < dataset->axis_count; d++)
        form->axes[d] = (char)(dataset->axis_count - d <= 3 && source.layout == PATCHES_STACKED
                                   ? axis_letter(dataset->axis_count - 1 - d)
                                   : 'i');
    stored_block *block = NEW(b, stored_block, 1);
    *block = (stored_block){b->file, dataset, form, .box.hi = {1, 1, 1}};
    stored_component added = {list_blocks(b, block, 1), 1,
                              .patches = memcpy(NEW(b, patch_source, 1), &source, sizeof source)};
    stored_field part = {
        .type = dataset->element.type, .component_count = 1, .components = {&added, 1}};
    for (int level = 1; source.layout != PATCHES_STACKED && level < levels->level_count; level++)
        if (source.sources[level].dataset->element.type != part.type)
            part.type = HBLOCK_FLOAT64;
    memcpy(part.size, levels->size, sizeof part.size);
    memcpy(part.lacks_axis, levels->lacks_axis, sizeof part.lacks_axis);
    allow_gaps(&part); /* Averages of integers need floats too. */
    merge_field(b, field, &part);
    field->centering = CENTERING_CELLS;
    field->geometry = levels->geometry;
}

bool add_stacked_component(builder *b, stored_field *field, const hierarchy *levels,
                           level_source source, int patch_axis, int64_t entries,
                           const int64_t cells[3])
{
    const node *dataset = source.dataset;
    const char *fault = dataset ? why_no_field(b, dataset) : "its dataset is missing";
    bool fits = !fault && dataset->element.parts == 1 && dataset->axis_count >= patch_axis + 4 &&
                dataset->shape[patch_axis] == entries;
    for (int d = 0; fits && d < dataset->axis_count; d++) {
        const int a = dataset->axis_count - 1 - d;
        fits = a < 3 ? dataset->shape[d] == cells[a] + 2 * source.ghosts[a]
                     : source.start[d] < dataset->shape[d];
    }
    if (!fits) {
        add_warning(b, "Left out %s: %s", field->key + 1,
                    fault ? fault
                          : text_of(b, "its shape %s is not that of the blocks' cells",
                                    shape_text(b, dataset)));
        return false;
    }
    add_patch_component(b, field,
                        (patch_source){levels, PATCHES_STACKED, patch_axis,
                                       memcpy(NEW(b, level_source, 1), &source, sizeof source)});
    return true;
}

static stored_field *find_scalar(field_list fields, const char *key)
{
    for (size_t i = 0; i < fields.count; i++)
        if (fields.items[i]->component_count == 1 && strcmp(fields.items[i]->key, key) == 0)
            return fields.items[i];
    return NULL;
}

/* On a curved mesh, vel1, vel2 and vel3 mean little until they are turned, which needs all three.
 */
static void add_vectors(builder *b, field_list *fields)
{
    const field_list scalars = *fields;
    for (size_t i = 0; i < scalars.count; i++) {
        const char *key = scalars.items[i]->key;
        const int stem = (int)strlen(key) - 1;
        const char *endings = key[stem] == '1' ? "123" : key[stem] == 'x' ? "xyz" : "";
        stored_field *vector = new_field(b, copy_text(b, key, (size_t)stem));
        for (const stored_field *part;
             *endings && stem > 1 &&
             (part = find_scalar(scalars, text_of(b, "%.*s%c", stem, key, *endings)));
             endings++)
            merge_field(b, vector, part);
        if (vector->component_count != 3 || find_scalar(scalars, vector->key))
            continue;
        vector->centering = CENTERING_CELLS;
        vector->geometry = scalars.items[i]->geometry;
        *APPEND(b, *fields) = vector;
    }
}

hblock_status add_refined_step(builder *b, field_list fields, double time,
                               hblock_attributes attributes)
{
    if (fields.count && fields.items[0]->geometry.system.kind)
        add_vectors(b, &fields);
    const int *layers = b->settings->stored_ghosts;
    if (layers[0] || layers[1] || layers[2])
        add_warning(b,
                    "StoredGhostLayers was not used: a file of blocks says which ghosts it stores");
    for (size_t i = 0; i < fields.count; i++)
        TRY(finish_placement(b, fields.items[i]));
    step *moment = add_step(b);
    moment->has_time = isfinite(moment->time = time);
    moment->attributes = attributes;
    return add_fields(b, moment, fields);
}
