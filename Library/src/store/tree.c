#include "store/tree.h"

#include "base/ascii.h"
#include "base/numbers.h"

#include <stdlib.h>

node *tree_create(arena *memory)
{
    node *root = ARENA_NEW(memory, node, 1);
    if (root)
        *root = (node){.name = "", .path = "/"};
    return root;
}

node *node_add(arena *memory, node *parent, const char *name)
{
    node *child = ARENA_NEW(memory, node, 1);
    char *path = arena_format(memory, "%s/%s", parent->parent ? parent->path : "", name);
    node **items =
        arena_grow(memory, parent->children.items, parent->children.count, sizeof(node *));
    if (!child || !path || !items)
        return NULL;
    *child = (node){.name = path + strlen(path) - strlen(name), .path = path, .parent = parent};
    parent->children.items = items;
    items[parent->children.count++] = child;
    return child;
}

bool node_add_unreadable(arena *memory, node *parent, const char *name, const char *problem)
{
    node *child = node_add(memory, parent, name);
    if (child) {
        child->kind = NODE_UNREADABLE;
        child->problem = problem;
    }
    return child != NULL;
}

bool node_attach(arena *memory, node *holder, hblock_attribute attribute)
{
    hblock_attributes *list = &holder->attributes;
    hblock_attribute *items = arena_grow(memory, list->items, list->count, sizeof attribute);
    if (items)
        (list->items = items)[list->count++] = attribute;
    return items != NULL;
}

bool node_attach_numbers(arena *memory, node *holder, const char *name, const double values[],
                         size_t count)
{
    double *copy = ARENA_NEW(memory, double, count);
    return copy &&
           node_attach(memory, holder,
                       (hblock_attribute){name, HBLOCK_FLOAT64, count,
                                          .values = memcpy(copy, values, count * sizeof *copy)});
}

bool node_attach_text(arena *memory, node *holder, const char *name, const char *text)
{
    const char **copy = ARENA_NEW(memory, const char *, 1);
    return copy && (*copy = arena_copy(memory, text, strlen(text))) &&
           node_attach(memory, holder, (hblock_attribute){name, HBLOCK_TEXT, 1, .values = copy});
}

node *node_add_dimension(arena *memory, node *group, const char *name, int64_t length)
{
    node *bare = node_add(memory, group, name);
    if (!bare || !node_attach_text(memory, bare, "NAME",
                                   "This is a netCDF dimension " BARE_DIMENSION_MARK "."))
        return NULL;
    bare->kind = NODE_DATASET;
    bare->axis_count = 1;
    bare->shape[0] = length;
    bare->element = (element_kind){.type = HBLOCK_FLOAT32, .parts = 1};
    return bare;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(node *const *)a)->name, (*(node *const *)b)->name);
}

void node_sort_children(node *group)
{
    if (group->children.count)
        qsort(group->children.items, group->children.count, sizeof(node *), compare_names);
}

static const node *child_named(const node *group, const char *name, size_t length)
{
    size_t first = 0, end = group ? group->children.count : 0;
    while (first < end) {
        const size_t middle = (first + end) / 2;
        const node *child = group->children.items[middle];
        const int order = strncmp(child->name, name, length);
        if (order == 0 && child->name[length] == '\0')
            return child;
        if (order < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return NULL;
}

const node *node_child(const node *group, const char *name)
{
    return child_named(group, name, strlen(name));
}

const node *node_find(const node *start, const char *path)
{
    arena scratch = {0};
    path = valid_name(&scratch, path);
    while (start && path && *(path += strspn(path, "/"))) {
        const size_t length = strcspn(path, "/");
        start = child_named(start, path, length);
        path += length;
    }
    arena_free(&scratch);
    return path ? start : NULL;
}

const node *node_child_any_case(const node *group, const char *name)
{
    const node *found = node_child(group, name);
    for (size_t i = 0; group && !found && i < group->children.count; i++)
        if (is_alike(group->children.items[i]->name, name))
            found = group->children.items[i];
    return found;
}

const hblock_attribute *node_attribute(const node *object, const char *name)
{
    const hblock_attribute *found = NULL;
    for (size_t i = 0; object && i < object->attributes.count; i++) {
        const hblock_attribute *attribute = &object->attributes.items[i];
        if (is_alike(attribute->name, name) && (!found || !strcmp(attribute->name, name)))
            found = attribute;
    }
    return found;
}

int64_t node_values(const node *dataset)
{
    double values = 1;
    for (int d = 0; d < dataset->axis_count && d < MAX_DATASET_AXES; d++)
        values *= (double)dataset->shape[d];
    return values > (double)MAX_SAMPLES ? MAX_SAMPLES + 1 : (int64_t)values;
}
