/* The fields of a file that follows no known convention. */
#include "catalog/plain/plain.h"
#include "catalog/attributes.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

#include <string.h>

/* NULL, after a note, if the dataset is no field. */
static stored_field *describe(builder *b, const node *dataset, const char *key)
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
    stored_field *field = new_field(b, key);
    add_component(b, field, dataset, axes, cf_packing(dataset));
    field->attributes = dataset->attributes;
    return field;
}

static int component_axis(const stored_field *field)
{
    const char *name = first_block(field)->dataset->name;
    return name[0] && !name[1] && word_in(word_of(name), "x y z") ? axis_of_label(name) - 'x' : -1;
}

/* The members x, y and z of a group, or two of them, make a vector. NULL if they do not fit. */
static stored_field *join_components(builder *b, const node *group, const char *key,
                                     stored_field *const by_axis[3])
{
    stored_field *parts[3];
    int count = 0;
    bool sizes_differ = false;
    for (int a = 0; a < 3; a++) {
        if (!by_axis[a])
            continue;
        parts[count++] = by_axis[a];
        if (strcmp(first_block(by_axis[a])->form->axes, first_block(parts[0])->form->axes) != 0)
            return NULL;
        sizes_differ |= memcmp(by_axis[a]->size, parts[0]->size, sizeof parts[0]->size) != 0;
    }
    if (count < 2 || (sizes_differ && !collocate_components(b, parts, count)))
        return NULL;
    stored_field *vector = new_field(b, key);
    for (int c = 0; c < count; c++) {
        merge_field(b, vector, parts[c]);
        vector->components.items[c].name = first_block(parts[c])->dataset->name;
    }
    vector->attributes = group->attributes;
    return vector;
}

void plain_describe(builder *b, const node *object, const char *key, const member_filter *filter,
                    field_list *found)
{
    if (object->kind != NODE_GROUP) {
        stored_field *field = describe(b, object, key);
        if (field)
            *APPEND(b, *found) = field;
        return;
    }
    stored_field *by_axis[3] = {0};
    for (size_t i = 0; i < object->children.count; i++) {
        const node *child = object->children.items[i];
        if (filter && filter->takes(filter->context, child, key))
            continue;
        const size_t before = found->count;
        plain_describe(b, child, text_of(b, "%s/%s", key, child->name), filter, found);
        const int axis = child->kind == NODE_DATASET && found->count > before && *key
                             ? component_axis(found->items[before])
                             : -1;
        if (axis >= 0 && !by_axis[axis])
            by_axis[axis] = found->items[--found->count];
    }
    stored_field *vector = join_components(b, object, key, by_axis);
    if (vector)
        *APPEND(b, *found) = vector;
    for (int a = 0; !vector && a < 3; a++)
        if (by_axis[a])
            *APPEND(b, *found) = by_axis[a];
}

hblock_status plain_place(builder *b, field_list fields)
{
    settle_face_fields(b, fields);
    for (size_t i = 0; i < fields.count; i++)
        TRY(place_plain(b, fields.items[i]));
    return HBLOCK_OK;
}

hblock_status plain_collect(builder *b, const node *object, const node *step_group,
                            field_list *found)
{
    field_list fields = {0};
    plain_describe(b, object, key_of(b, object, step_group), NULL, &fields);
    TRY(plain_place(b, fields));
    for (size_t i = 0; i < fields.count; i++) {
        if (time_axis_length(fields.items[i]) > 1)
            add_warning(b, "Left out %s: it has a time axis, and the file has steps",
                        fields.items[i]->key);
        else
            *APPEND(b, *found) = fields.items[i];
    }
    return HBLOCK_OK;
}
