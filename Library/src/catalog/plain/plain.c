/* The fields of a file that follows no known convention. */
#include "catalog/attributes.h"
#include "catalog/dialects/dialects.h"
#include "catalog/placement.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/cf.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

#include <string.h>

/* NULL, after a note, if the dataset is no field. */
static variable *describe(builder *b, const node *dataset, const char *key)
{
    if (dataset->stepped && dataset->stepped->is_value)
        return NULL;
    const char *reason = why_no_field(b, dataset);
    char axes[MAX_AXES];
    if (dataset->kind == NODE_UNREADABLE)
        add_warning(b, "Left out %s: %s", key, reason);
    else if (reason && !cf_is_bare_dimension(dataset))
        add_note(b, "Not a field: %s, as %s", key, reason);
    if (reason || !find_axes(b, dataset, key, axes))
        return NULL;
    variable *field = new_variable(b, key);
    add_source(b, field, dataset, axes, cf_packing(dataset));
    field->attributes = dataset->attributes;
    return field;
}

static int component_axis(const variable *field)
{
    const char *name = field->sources.items->dataset->name;
    return name[0] && !name[1] && word_in(word_of(name), "x y z") ? axis_of_label(name) - 'x' : -1;
}

/* The members x, y and z of a group, or two of them, make a vector. NULL if they do not fit. */
static variable *join_components(builder *b, const node *group, const char *key,
                                 variable *const by_axis[3])
{
    variable *parts[3];
    int count = 0;
    bool sizes_differ = false;
    for (int a = 0; a < 3; a++) {
        if (!by_axis[a])
            continue;
        parts[count++] = by_axis[a];
        if (strcmp(by_axis[a]->sources.items->axes, parts[0]->sources.items->axes) != 0)
            return NULL;
        sizes_differ |= memcmp(by_axis[a]->size, parts[0]->size, sizeof parts[0]->size) != 0;
    }
    if (count < 2 || (sizes_differ && !collocate_components(b, parts, count)))
        return NULL;
    variable *vector = new_variable(b, key);
    for (int c = 0; c < count; c++) {
        merge_variable(b, vector, parts[c]);
        vector->sources.items[c].name = parts[c]->sources.items->dataset->name;
    }
    vector->attributes = group->attributes;
    return vector;
}

void plain_describe(builder *b, const node *object, const char *key, const member_filter *filter,
                    variable_list *found)
{
    if (object->kind != NODE_GROUP) {
        variable *field = describe(b, object, key);
        if (field)
            *ARENA_APPEND(b->memory, *found) = field;
        return;
    }
    variable *by_axis[3] = {0};
    for (size_t i = 0; i < object->children.count; i++) {
        const node *child = object->children.items[i];
        if (filter && filter->takes(filter->context, child, key))
            continue;
        const size_t before = found->count;
        plain_describe(b, child, arena_format(b->memory, "%s/%s", key, child->name), filter, found);
        const int axis = child->kind == NODE_DATASET && found->count > before && *key
                             ? component_axis(found->items[before])
                             : -1;
        if (axis >= 0 && !by_axis[axis])
            by_axis[axis] = found->items[--found->count];
    }
    variable *vector = join_components(b, object, key, by_axis);
    if (vector)
        *ARENA_APPEND(b->memory, *found) = vector;
    for (int a = 0; !vector && a < 3; a++)
        if (by_axis[a])
            *ARENA_APPEND(b->memory, *found) = by_axis[a];
}

hblock_status plain_place(builder *b, variable_list fields)
{
    settle_face_arrays(b, fields);
    for (size_t i = 0; i < fields.count; i++)
        TRY(place_plain(b, fields.items[i]));
    return HBLOCK_OK;
}

hblock_status plain_collect(builder *b, const node *object, const node *step_group,
                            variable_list *found)
{
    variable_list fields = {0};
    plain_describe(b, object, key_of(b, object, step_group), NULL, &fields);
    TRY(plain_place(b, fields));
    for (size_t i = 0; i < fields.count; i++) {
        if (time_axis_length(fields.items[i]) > 1)
            add_warning(b, "Left out %s: it has a time axis, and the file has steps",
                        fields.items[i]->key);
        else
            *ARENA_APPEND(b->memory, *found) = fields.items[i];
    }
    return HBLOCK_OK;
}
