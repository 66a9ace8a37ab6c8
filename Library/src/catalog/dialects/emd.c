/* Berkeley EMD: a group with emd_group_type holds an array, and for each of its axes a list dim1,
 * dim2, ..., or from dim0 in version 1. An even axis may list only its first two positions. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/lists.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/plain.h"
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

static const node *numbered_list(builder *b, const node *dataset, int64_t number)
{
    const node *group = dataset->parent;
    const node *list =
        node_attribute(group, "emd_group_type")
            ? node_child(group, text_of(b, "dim%d", (int)number + !node_child(group, "dim0")))
            : NULL;
    return list && list->kind == NODE_DATASET && list->axis_count <= 2 ? list : NULL;
}

/* A stack of arrays has their labels in its last list. This gives the axis that they label, which
 * is the first since version 1, or -1. */
static int stack_axis(builder *b, const node *dataset)
{
    const int last = dataset->axis_count - 1;
    const node *labels = last >= 2 && last <= 3 ? numbered_list(b, dataset, last) : NULL;
    if (!labels || labels->element.type != HBLOCK_TEXT || node_values(labels) > MAX_COMPONENTS / 2)
        return -1;
    const bool fits_last = node_values(labels) == dataset->shape[last];
    if (node_values(labels) == dataset->shape[0] &&
        (!fits_last || node_child(dataset->parent, "dim0")))
        return 0;
    return fits_last ? last : -1;
}

static const node *list_of(builder *b, const node *dataset, int64_t d)
{
    const node *list = numbered_list(b, dataset, d - (stack_axis(b, dataset) == 0));
    return list && list->element.parts == 1 ? list : NULL;
}

static const char *axes_of(builder *b, const node *dataset)
{
    char *axes = NEW(b, char, MAX_AXES);
    const int stack = stack_axis(b, dataset);
    for (int d = 0; d < dataset->axis_count; d++) {
        const char *name = attribute_text(node_attribute(list_of(b, dataset, d), "name"));
        axes[d] = (char)(d == stack ? 'c' : name ? axis_of_label(name) : 0);
    }
    if ((int)strlen(axes) == dataset->axis_count && axes_are_valid(axes))
        return axes;
    if (stack < 0)
        return NULL;
    const char *space = dataset->axis_count == 3 ? "yx" : "zyx";
    return stack == 0 ? text_of(b, "c%s", space) : text_of(b, "%sc", space);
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

/* One array of a stack, which the plain rules have taken as components. */
static stored_field *layer_of(builder *b, const stored_field *stack, int d, size_t index,
                              const char *label)
{
    stored_field *layer = memcpy(NEW(b, stored_field, 1), stack, sizeof *stack);
    stored_block *block = memcpy(NEW(b, stored_block, 1), first_block(stack), sizeof *block);
    block_form *form = memcpy(NEW(b, block_form, 1), block->form, sizeof *form);
    form->axes[d] = 'i';
    form->components = 0;
    block->form = form;
    block->start[d] = (int64_t)index;
    layer->key =
        text_of(b, "%.*s/%s", (int)(strrchr(stack->key, '/') - stack->key), stack->key, label);
    layer->components.items =
        memcpy(NEW(b, stored_component, 1), stack->components.items, sizeof(stored_component));
    layer->components.items->blocks = list_blocks(b, block, 1);
    layer->component_count = layer->components.items->component_count =
        block->dataset->element.parts;
    return layer;
}

static hblock_status split_stacks(builder *b, step *moment)
{
    for (size_t i = 0, count = moment->fields.count; i < count; i++) {
        const field_step stack = moment->fields.items[i];
        const stored_block *block = first_block(stack.stored);
        const int d = stack_axis(b, block->dataset);
        if (d < 0 || block->form->axes[d] != 'c' || stack.stored->components.count != 1)
            continue;
        hblock_attribute stored;
        TRY(read_small(b, numbered_list(b, block->dataset, block->dataset->axis_count - 1),
                       &stored));
        const hblock_texts labels = attribute_texts(&stored);
        for (size_t k = 0; k < labels.count; k++) {
            stored_field *layer = layer_of(b, stack.stored, d, k, labels.items[k]);
            if (k == 0)
                moment->fields.items[i].stored = layer;
            else
                TRY(add_field(b, moment, layer, stack.time_index));
        }
    }
    return HBLOCK_OK;
}

static hblock_status interpret(builder *b)
{
    TRY(plain_interpret(b));
    for (size_t s = 0; s < b->steps.count; s++)
        TRY(split_stacks(b, &b->steps.items[s]));
    return HBLOCK_OK;
}

const dialect emd_dialect = {"EMD",
                             .recognises = recognises,
                             .interpret = interpret,
                             .learn_extents = learn_extents,
                             .coordinates_of = coordinates_of,
                             .axes_of = axes_of};
