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

/* It has one more axis than any plain field. */
static bool is_stack_of_tensors(const node *dataset)
{
    return dataset->kind == NODE_DATASET && dataset->axis_count == MAX_FIELD_AXES + 1 &&
           node_values(dataset) <= MAX_SAMPLES;
}

bool add_stacked_component(builder *b, stored_field *field, const hierarchy *levels,
                           level_source source, int patch_axis, int64_t entries,
                           const int64_t cells[3])
{
    const node *dataset = source.dataset;
    const char *fault = !dataset                       ? "its dataset is missing"
                        : is_stack_of_tensors(dataset) ? NULL
                                                       : why_no_field(b, dataset);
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

void add_guessed_vector(builder *b, const char *key, stored_field *const parts[3],
                        field_list *fields)
{
    static const char *const cartesian[] = {"x", "y", "z"};
    stored_field *vector = new_field(b, key);
    for (int c = 0; c < 3; c++)
        merge_field(b, vector, parts[c]);
    vector->centering = CENTERING_CELLS;
    vector->geometry = parts[0]->geometry;
    const char *ending = strrchr(key, '_');
    if (ending && strcmp(ending, "_xyz") == 0) /* Athena++ has turned it already. */
        vector->component_names = cartesian;
    else
        add_note(b,
                 "Guessed vector: %s is turned into x, y and z, and its parts keep their stored "
                 "values",
                 key + 1);
    *APPEND(b, *fields) = vector;
}

static stored_field *find_scalar(const table *by_key, const char *key)
{
    stored_field *found = table_find(by_key, key);
    return found && found->component_count == 1 ? found : NULL;
}

/* Species and groups are counted too, as in r0 to r3 and r001, and tensors have two indices. */
static bool is_other_series(builder *b, const table *by_key, const char *stem, const char *endings)
{
    const int last = (int)strlen(stem) - 1;
    if (stem[last] == '0' ? strchr("0123456789", stem[last - 1]) != NULL
                          : strchr("123456789", stem[last]) != NULL && *endings == '1')
        return true;
    if (*endings == '1')
        return table_find(by_key, text_of(b, "%s0", stem)) ||
               table_find(by_key, text_of(b, "%s4", stem));
    return strchr(endings, stem[last]) && table_find(by_key, text_of(b, "%.*syy", last, stem));
}

/* On a curved mesh, vel1, vel2 and vel3 mean little until they are turned, which needs all three.
 */
static void add_vectors(builder *b, field_list *fields)
{
    const field_list scalars = *fields;
    table by_key = {0};
    for (size_t i = 0; i < scalars.count; i++)
        *slot_in(b, &by_key, scalars.items[i]->key) = scalars.items[i];
    for (size_t i = 0; i < scalars.count; i++) {
        const char *key = scalars.items[i]->key;
        const size_t length = strlen(key) - 1;
        const char *endings = key[length] == '1' ? "123" : key[length] == 'x' ? "xyz" : NULL;
        if (!endings || length < 2)
            continue;
        const char *stem = copy_text(b, key, length),
                   *name = copy_text(b, key, length - (length > 2 && key[length - 1] == '_'));
        stored_field *parts[3];
        for (int c = 0; c < 3; c++)
            parts[c] = find_scalar(&by_key, text_of(b, "%s%c", stem, endings[c]));
        if (!parts[0] || !parts[1] || !parts[2] || table_find(&by_key, name) ||
            is_other_series(b, &by_key, stem, endings))
            continue;
        if (levels_of(parts[0]) && levels_of(parts[0])->has_coordinate_basis)
            add_note(b,
                     "No vector is made of the parts of %s, since they are not in units of length",
                     name + 1);
        else
            add_guessed_vector(b, name, parts, fields);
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
