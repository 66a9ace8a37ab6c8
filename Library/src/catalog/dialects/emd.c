/* Berkeley EMD: a group with emd_group_type holds an array, and for each of its axes a list dim1,
 * dim2, ..., or from dim0 in version 1. An even axis may list only its first two positions. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/lists.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/words.h"

enum { MAX_DEPTH = 4 };

static bool has_array(const node *group, int depth)
{
    for (size_t i = 0; depth < MAX_DEPTH && i < group->children.count; i++)
        if (has_array(group->children.items[i], depth + 1))
            return true;
    return node_attribute(group, "emd_group_type") != NULL;
}

static bool recognises(const node *root)
{
    return has_array(root, 0);
}

static const node *list_of(builder *b, const node *dataset, int64_t d)
{
    const node *group = dataset->parent;
    const node *list =
        node_attribute(group, "emd_group_type")
            ? node_child(group, text_of(b, "dim%d", (int)d + !node_child(group, "dim0")))
            : NULL;
    return list && list->kind == NODE_DATASET && list->element.parts == 1 && list->axis_count <= 2
               ? list
               : NULL;
}

static const char *axes_of(builder *b, const node *dataset)
{
    char *axes = NEW(b, char, MAX_AXES);
    for (int d = 0; d < dataset->axis_count; d++) {
        const char *name = attribute_text(node_attribute(list_of(b, dataset, d), "name"));
        if (!name || !(axes[d] = axis_of_label(name)))
            return NULL;
    }
    return axes_are_valid(axes) ? axes : NULL;
}

static const node *list_along(builder *b, const stored_field *field, int axis)
{
    const stored_block *block = first_block(field);
    const char *letter = strchr(block->form->axes, axis_letter(axis));
    return letter ? list_of(b, block->dataset, letter - block->form->axes) : NULL;
}

static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    const node *list = list_along(b, field, axis);
    return list && node_values(list) != 2 ? list : NULL;
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    for (int a = 0; holder->kind == NODE_DATASET && a < 3; a++) {
        const node *dataset = list_along(b, field, a);
        number_list list = {0};
        if (dataset && node_values(dataset) == 2)
            TRY(read_list(b, dataset, &list));
        if (!dataset || list.count != 2)
            continue;
        learn(found, (meaning){ORIGIN, a}, dataset->name, list.values[0]);
        learn(found, (meaning){SPACING, a}, "its step", list.values[1] - list.values[0]);
    }
    return HBLOCK_OK;
}

const dialect emd_dialect = {"EMD", .recognises = recognises, .learn_extents = learn_extents,
                             .coordinates_of = coordinates_of, .axes_of = axes_of};
