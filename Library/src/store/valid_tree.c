/* Drivers list names and texts as they are stored. This makes them fit to show. */
#include "store/tree.h"

#include "base/table.h"

#include <string.h>

bool make_texts_valid(arena *memory, const hblock_attribute *values)
{
    const char **texts = (const char **)values->values;
    for (size_t i = 0; values->type == HBLOCK_TEXT && i < values->count; i++) {
        const char *valid = valid_text(memory, texts[i]);
        if (!valid)
            return false;
        if (valid != texts[i]) /* The list may be a constant. */
            texts[i] = valid;
    }
    return true;
}

bool make_names_valid(arena *memory, size_t count, const char **name_at(void *list, size_t index),
                      void *list)
{
    table taken = {0};
    for (size_t i = 0; i < count; i++) {
        const char **name = name_at(list, i), *valid = valid_name(memory, *name);
        if (valid && strcmp(valid, *name) == 0)
            continue;
        void **slot;
        for (size_t other = taken.capacity ? count : 0; other < count; other++) {
            if (!(slot = table_slot(memory, &taken, *name_at(list, other))))
                return false;
            *slot = list;
        }
        while (valid && table_find(&taken, valid))
            valid = arena_format(memory, "%s_", valid);
        if (!valid || !(slot = table_slot(memory, &taken, valid)))
            return false;
        *slot = list;
        *name = valid;
    }
    return true;
}

static const char **attribute_name(void *holder, size_t index)
{
    return &((node *)holder)->attributes.items[index].name;
}

static const char **child_name(void *group, size_t index)
{
    return &((node *)group)->children.items[index]->name;
}

static bool follow_name(arena *memory, node *object)
{
    const node *parent = object->parent;
    const char *above = parent->parent ? parent->path : "";
    if (!parent->stored_path && object->name == object->path + strlen(above) + 1)
        return true;
    object->stored_path = object->path;
    if (!(object->path = arena_format(memory, "%s/%s", above, object->name)))
        return false;
    if (object->stepped)
        ((stepped *)object->stepped)->value.name = object->path + (*object->stepped->name != '/');
    return true;
}

bool make_tree_valid(arena *memory, node *top)
{
    bool has_memory = make_names_valid(memory, top->attributes.count, attribute_name, top) &&
                      make_names_valid(memory, top->children.count, child_name, top) &&
                      (!top->stepped || make_texts_valid(memory, &top->stepped->value));
    for (size_t i = 0; has_memory && i < top->attributes.count; i++)
        has_memory = make_texts_valid(memory, &top->attributes.items[i]);
    bool is_renamed = false;
    for (size_t i = 0; has_memory && i < top->children.count; i++) {
        node *child = top->children.items[i];
        has_memory = follow_name(memory, child) && make_tree_valid(memory, child);
        is_renamed |= child->stored_path != NULL;
    }
    if (is_renamed)
        node_sort_children(top);
    return has_memory;
}
