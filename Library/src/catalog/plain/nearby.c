#include "catalog/plain/plain_geometry.h"

#include "catalog/plain/cf.h"
#include "catalog/words.h"

#include <string.h>

bool holds_coordinates(const node *group)
{
    const word name = word_of(group->name);
    return group->kind == NODE_GROUP &&
           (strstr(name.text, "coord") ||
            word_in(name, "grid mesh crd axes axis scales geometry domain header"));
}

static bool holds_field(const node *object)
{
    for (size_t i = 0; i < object->children.count; i++)
        if (holds_field(object->children.items[i]))
            return true;
    return object->axis_count > 1 && node_values(object) > 9;
}

bool may_describe_siblings(const node *group)
{
    return group->kind == NODE_GROUP && !last_number(group->name, &(name_number){0}) &&
           !holds_field(group);
}

static bool is_3d_coordinate(const node *dataset)
{
    return dataset->axis_count == 3 && node_values(dataset) > 0 &&
           holds_coordinates(dataset->parent) && word_in(word_of(dataset->name), "x y z");
}

/* MATLAB saves a vector with two axes, of which one is 1 long. */
static bool is_column(const node *dataset)
{
    return dataset->axis_count == 2 && !dataset->scales &&
           (dataset->shape[0] == 1 || dataset->shape[1] == 1) && axis_of_label(dataset->name);
}

static void add_lists(builder *b, const node *group, bool descend, node_list *found)
{
    for (size_t i = 0; i < group->children.count; i++) {
        const node *child = group->children.items[i];
        if (descend && holds_coordinates(child))
            add_lists(b, child, false, found);
        if (child->kind != NODE_DATASET || child->element.parts != 1 ||
            cf_is_bare_dimension(child) ||
            (child->stepped && (child->stepped->is_local_array || child->stepped->has_gaps)))
            continue;
        if (is_3d_coordinate(child) || is_column(child) ||
            (child->axis_count <= 1 &&
             (axis_of_label(child->name) || is_geometry_name(child->name) ||
              word_in(word_of(child->name), RADIUS_WORDS " " THETA_WORDS " " PHI_WORDS))))
            *APPEND(b, *found) = child;
    }
}

static bool lists_positions(const node *dataset)
{
    return dataset->axis_count == 1 && dataset->shape[0] > 2 &&
           axis_of_label(dataset->name) >= 'x' && !is_geometry_name(dataset->name);
}

/* Where no other has any, the lists of one subgroup with any name will do. */
static void add_lists_of_siblings(builder *b, const node *group, node_list *found)
{
    for (size_t i = 0; i < found->count; i++)
        if (lists_positions(found->items[i]))
            return;
    const size_t before = found->count;
    for (size_t i = 0; i < group->children.count && found->count == before; i++) {
        const node *child = group->children.items[i];
        node_list lists = {0};
        if (may_describe_siblings(child) && !strstr(word_of(child->name).text, "particle"))
            add_lists(b, child, true, &lists);
        for (size_t k = 0; k < lists.count; k++)
            if (lists_positions(lists.items[k]))
                *APPEND(b, *found) = lists.items[k];
    }
}

node_list nearby_in(builder *b, const node *group)
{
    node_list *found = table_find(&b->nearby, group->path);
    if (!found) {
        found = NEW(b, node_list, 1);
        add_lists(b, group, true, found);
        add_lists_of_siblings(b, group, found);
        *slot_in(b, &b->nearby, group->path) = found;
    }
    return *found;
}

/* The axis of the dataset along which its values change. */
static int listed_axis(const node *dataset)
{
    return dataset->axis_count == 3 ? 'z' - axis_of_label(dataset->name)
                                    : is_column(dataset) && dataset->shape[0] == 1;
}

const node *nearby_list(builder *b, const node *object, char letter, int64_t length)
{
    for (const node *group = object->parent; group; group = group->parent) {
        const node_list near = nearby_in(b, group);
        const node *best = NULL;
        for (size_t i = 0; i < near.count; i++) {
            const node *list = near.items[i];
            if (list->axis_count == 0 || axis_of_label(list->name) != letter ||
                list->shape[listed_axis(list)] != length)
                continue;
            if (!best || word_in(word_of(list->name), "x y z t time times simtime"))
                best = list;
        }
        if (best)
            return best;
    }
    return NULL;
}

hblock_status read_nearby_list(builder *b, const node *dataset, number_list *list)
{
    return is_3d_coordinate(dataset) ? read_list_along(b, dataset, listed_axis(dataset), list)
                                     : read_list(b, dataset, list);
}
