#include "store/bp/flat_names.h"

#include <string.h>

#define MAX_FLAT_OBJECTS (4 * MAX_OBJECTS)

static hblock_status count_object(flat_tree *tree, hblock_error *error)
{
    if (++tree->objects <= MAX_FLAT_OBJECTS)
        return HBLOCK_OK;
    return FAIL(error, HBLOCK_ERROR_FORMAT,
                "its steps together hold more variables and attributes than the limit of %d",
                MAX_FLAT_OBJECTS);
}

hblock_status flat_begin(flat_tree *tree, hblock_error *error)
{
    tree->root = tree_create(tree->memory);
    return tree->root ? count_object(tree, error) : FAIL_MEMORY(error);
}

static hblock_status find_or_add(flat_tree *tree, node *parent, const char *name, size_t length,
                                 node **found, bool *is_new, hblock_error *error)
{
    const char *key = arena_format(&tree->scratch, "%s/%.*s", parent->path, (int)length, name);
    void **slot = key ? table_slot(&tree->scratch, &tree->by_path, key) : NULL;
    *is_new = slot && !*slot;
    if (*is_new)
        *slot = node_add(tree->memory, parent, key + strlen(parent->path) + 1);
    *found = slot ? *slot : NULL;
    return !*found ? FAIL_MEMORY(error) : *is_new ? count_object(tree, error) : HBLOCK_OK;
}

/* Goes down to the last part of the name. Past a dataset or the deepest group, the rest is one. */
static hblock_status descend(flat_tree *tree, const char **name, bool may_enter_dataset,
                             node **holder, hblock_error *error)
{
    *holder = tree->root;
    for (int depth = 0; depth < MAX_GROUP_DEPTH && (*holder)->kind == NODE_GROUP; depth++) {
        const char *part = *name + strspn(*name, "/"), *end = strchr(part, '/');
        *name = *part ? part : *name;
        if (!end || !end[strspn(end, "/")])
            break;
        node *next;
        bool is_new;
        TRY(find_or_add(tree, *holder, part, (size_t)(end - part), &next, &is_new, error));
        if (next->kind != NODE_GROUP && !may_enter_dataset)
            break;
        *holder = next;
        *name = end + 1;
    }
    return HBLOCK_OK;
}

hblock_status flat_add(flat_tree *tree, const char *name, node **added, hblock_error *error)
{
    node *parent;
    bool is_new;
    TRY(descend(tree, &name, false, &parent, error));
    TRY(find_or_add(tree, parent, name, strlen(name), added, &is_new, error));
    if (is_new)
        (*added)->kind = NODE_DATASET;
    else
        *added = NULL;
    return HBLOCK_OK;
}

hblock_status flat_attach(flat_tree *tree, hblock_attribute attribute, hblock_error *error)
{
    node *holder;
    TRY(descend(tree, &attribute.name, true, &holder, error));
    return node_attach(tree->memory, holder, attribute) ? count_object(tree, error)
                                                        : FAIL_MEMORY(error);
}

static void sort_below(node *group)
{
    node_sort_children(group);
    for (size_t i = 0; i < group->children.count; i++)
        sort_below(group->children.items[i]);
}

void flat_finish(flat_tree *tree)
{
    if (tree->root)
        sort_below(tree->root);
    arena_free(&tree->scratch);
    tree->by_path = (table){0};
}
