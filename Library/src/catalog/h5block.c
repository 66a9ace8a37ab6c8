/* H5Block and H5MultiBlock: /<prefix>#<number>/Block/<field>/<component>. */
#include "catalog/attributes.h"
#include "catalog/dialects.h"
#include "catalog/placement.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool step_number(const node *group, int64_t *number)
{
    const char *mark = strrchr(group->name, '#');
    if (group->kind != NODE_GROUP || !mark)
        return false;
    char *end;
    errno = 0;
    *number = strtoll(mark + 1, &end, 10);
    return end != mark + 1 && *end == '\0' && errno == 0;
}

static const node *block_group(const node *step_group)
{
    const node *block = node_child_any_case(step_group, "Block");
    return block && block->kind == NODE_GROUP ? block : NULL;
}

bool h5block_recognises(const node *root)
{
    int64_t number;
    for (size_t i = 0; i < root->children.count; i++)
        if (step_number(root->children.items[i], &number) && block_group(root->children.items[i]))
            return true;
    return false;
}

/* H5Part stores a field's strings as arrays of int8. */
static hblock_attribute restore_text(builder *b, hblock_attribute attribute)
{
    if (attribute.type != HBLOCK_INT8 || attribute.count == 0)
        return attribute;
    const char *bytes = attribute.values;
    const size_t length = strnlen(bytes, attribute.count);
    if (length == 0 || length + 1 < attribute.count)
        return attribute;
    for (size_t i = 0; i < length; i++)
        if (iscntrl((unsigned char)bytes[i]) && !isspace((unsigned char)bytes[i]))
            return attribute;
    const char **text = ARENA_NEW(b->memory, const char *, 1);
    *text = arena_copy(b->memory, bytes, length);
    return (hblock_attribute){attribute.name, HBLOCK_TEXT, 1, text};
}

static bool read_triple(builder *b, variable *field, const node *group, const char *name,
                        double triple[3])
{
    const hblock_attribute *attribute = node_attribute(group, name);
    if (attribute_numbers(attribute, triple, 3) == 3)
        return true;
    if (attribute)
        field->geometry_problem =
            arena_format(b->memory, "its attribute %s is not three numbers", attribute->name);
    return false;
}

static void read_geometry(builder *b, variable *field, const node *group)
{
    double origin[3], spacing[3];
    const bool has_origin = read_triple(b, field, group, "__Origin__", origin);
    const bool has_spacing = read_triple(b, field, group, "__Spacing__", spacing);
    for (int a = 0; a < 3; a++)
        field->geometry.axes[a] = (axis_geometry){.origin = has_origin ? origin[a] : 0,
                                                  .spacing = has_spacing ? spacing[a] : 1,
                                                  .is_stated = has_origin || has_spacing};
    for (int a = 0; a < 3; a++) {
        const hblock_attribute *listed =
            node_attribute(group, (const char *[]){"__X_Coordinates__", "__Y_Coordinates__",
                                                   "__Z_Coordinates__"}[a]);
        if (listed)
            place_or_warn(b, field, a, numbers_of(b, listed), listed->name);
    }
}

/* NULL unless the members are the 3D datasets 0, 1, 2 and so on. */
static variable *read_field(builder *b, const node *group, const node *step_group)
{
    if (group->children.count == 0 || group->children.count > MAX_COMPONENTS)
        return NULL;
    variable *field = new_variable(b, key_of(b, group, step_group));
    for (size_t c = 0; c < group->children.count; c++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", c);
        const node *component = node_child(group, name);
        if (!component || why_no_field(b, component) || component->rank != 3)
            return NULL;
        add_source(b, field, component, "zyx", packing_scaled(1));
    }
    read_geometry(b, field, group);
    for (size_t i = 0; i < group->attributes.count; i++)
        *ARENA_APPEND(b->memory, field->attributes) = restore_text(b, group->attributes.items[i]);
    return field;
}

static hblock_status read_step(builder *b, const node *group, int64_t number)
{
    const node *block = block_group(group);
    variable_list fields = {0};
    for (size_t i = 0; block && i < block->children.count; i++) {
        variable *field = read_field(b, block->children.items[i], group);
        if (field)
            *ARENA_APPEND(b->memory, fields) = field;
        TRY(field ? finish_placement(b, field)
                  : plain_collect(b, block->children.items[i], group, &fields));
    }
    for (size_t i = 0; i < group->children.count; i++)
        if (group->children.items[i] != block)
            TRY(plain_collect(b, group->children.items[i], group, &fields));

    step *moment = add_step(b);
    moment->has_number = true;
    moment->number = (double)number;
    moment->has_time = time_attribute(group, &moment->time);
    moment->attributes = group->attributes;
    return add_entries(b, moment, fields);
}

hblock_status h5block_interpret(builder *b)
{
    const node *root = b->file->root;
    variable_list timeless = {0};
    for (size_t i = 0; i < root->children.count; i++) {
        const node *child = root->children.items[i];
        int64_t number;
        TRY(step_number(child, &number) ? read_step(b, child, number)
                                        : plain_collect(b, child, NULL, &timeless));
    }
    for (size_t i = 0; i < b->steps.count; i++)
        TRY(add_entries(b, &b->steps.items[i], timeless));
    return HBLOCK_OK;
}
