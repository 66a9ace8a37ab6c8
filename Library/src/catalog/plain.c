/* Datasets anywhere in a file that follows no known convention. */
#include "catalog/attributes.h"
#include "catalog/dialects.h"

hblock_status plain_collect(builder *b, const node *object, const node *step_group,
                            variable_list *found)
{
    for (size_t i = 0; i < object->children.count; i++)
        TRY(plain_collect(b, object->children.items[i], step_group, found));
    if (object->kind == NODE_GROUP)
        return HBLOCK_OK;
    const char *key = key_of(b, object, step_group), *reason = why_no_field(b, object);
    if (reason || object->rank != 3) {
        add_note(b, "Left out %s: %s", key, reason ? reason : "it is not 3D");
        return HBLOCK_OK;
    }
    variable *field = new_variable(b, key);
    add_source(b, field, object, "zyx");
    field->attributes = object->attributes;
    *ARENA_APPEND(b->memory, *found) = field;
    return HBLOCK_OK;
}

hblock_status plain_interpret(builder *b)
{
    variable_list fields = {0};
    TRY(plain_collect(b, b->file->root, NULL, &fields));
    step *only = add_step(b);
    only->has_time = time_attribute(b->file->root, &only->time);
    return add_entries(b, only, fields);
}
