#include "store/scan_wire.h"

#include "store/drivers.h"

static bool wire_flag(wire *line, bool flag)
{
    WIRE(line, flag);
    return flag;
}

static void wire_stepped(wire *line, node *object)
{
    stepped *origin = wire_flag(line, object->stepped)
                          ? wire_room(line, object->stepped, 1, sizeof *origin)
                          : NULL;
    if (!origin)
        return;
    object->stepped = origin;
    WIRE(line, origin->step);
    wire_text(line, &origin->name);
    WIRE(line, origin->is_value);
    WIRE(line, origin->is_local_array);
    WIRE(line, origin->is_reversed);
    WIRE(line, origin->has_gaps);
    bool *is_compressed = wire_room(line, origin->is_compressed, 1, sizeof(bool));
    wire_bytes(line, is_compressed, sizeof(bool));
    origin->is_compressed = is_compressed;
    wire_attribute(line, &origin->value);
    wire_attribute(line, &origin->written);
}

static void wire_own_map(wire *line, node *object)
{
    dataset_map *map =
        wire_flag(line, object->map) ? wire_room(line, object->map, 1, sizeof *map) : NULL;
    if (!(object->map = map))
        return;
    WIRE(line, *map);
    wire_places(line, map);
}

static void wire_node(wire *line, node *object)
{
    WIRE(line, object->kind);
    wire_text(line, &object->stored_path);
    wire_text(line, &object->problem);
    hblock_attributes *attributes = &object->attributes;
    WIRE(line, attributes->count);
    attributes->items =
        wire_room(line, attributes->items, attributes->count, sizeof(hblock_attribute));
    for (size_t i = 0; attributes->items && i < attributes->count; i++)
        wire_attribute(line, &attributes->items[i]);
    WIRE(line, object->axis_count);
    WIRE(line, object->shape);
    WIRE(line, object->element);
    WIRE(line, object->raw);
    wire_own_map(line, object);
    wire_texts(line, &object->own_files);
    WIRE(line, object->has_gaps);
    wire_stepped(line, object);

    size_t children = object->children.count;
    WIRE(line, children);
    for (size_t i = 0; i < children && !line->failed; i++) {
        node *child = is_unpacking(line) ? NULL : object->children.items[i];
        const char *name = child ? child->name : NULL;
        wire_text(line, &name);
        if (!child && name)
            child = node_add(line->memory, object, name);
        if (child)
            wire_node(line, child);
        else
            line->failed = true;
    }
}

/* Scales go as paths, after the whole tree, since they may lie anywhere in it. */
static void wire_scales(wire *line, const node *root, node *object)
{
    if (wire_flag(line, object->scales))
        object->scales = wire_room(line, object->scales, MAX_DATASET_AXES, sizeof(node *));
    for (int d = 0; object->scales && d < MAX_DATASET_AXES; d++) {
        const char *path = object->scales[d] ? object->scales[d]->path : NULL;
        wire_text(line, &path);
        if (is_unpacking(line) && path)
            object->scales[d] = node_find(root, path);
    }
    for (size_t i = 0; i < object->children.count && !line->failed; i++)
        wire_scales(line, root, object->children.items[i]);
}

static void wire_trees(wire *line, node **first)
{
    for (node **place = first; wire_flag(line, *place); place = &(*place)->next_step) {
        if (is_unpacking(line))
            *place = tree_create(line->memory);
        if (!*place) {
            line->failed = true;
            return;
        }
        WIRE(line, (*place)->may_grow);
        WIRE(line, (*place)->may_differ);
        wire_texts(line, &(*place)->linked);
        wire_text(line, &(*place)->linked_folders);
        wire_texts(line, &(*place)->data_folders);
        wire_node(line, *place);
        wire_scales(line, *place, *place);
    }
}

static void wire_remembered(wire *line, scan_results *results)
{
    size_t count = results->remembered.count;
    WIRE(line, count);
    for (size_t i = 0; i < count && !line->failed; i++) {
        remembered_values item =
            is_unpacking(line) ? (remembered_values){0} : *results->remembered.items[i];
        wire_text(line, &item.key);
        wire_attribute(line, &item.values);
        if (is_unpacking(line) && !line->failed)
            line->failed = !remember_values(results, item.key, item.values);
    }
}

void wire_scan(wire *line, scanned_file *file)
{
    int driver = driver_number(file->driver);
    WIRE(line, driver);
    file->driver = numbered_driver(driver);
    WIRE(line, file->status);
    wire_text(line, &file->problem);
    WIRE(line, file->stamp);
    WIRE(line, file->lacked_helper);
    wire_text(line, &file->sidecar);
    node *root = (node *)file->root;
    wire_trees(line, &root);
    file->root = root;
    wire_remembered(line, file->results);
}

static void wire_answer(wire *line, void *file)
{
    wire_scan(line, file);
}

wire_message scan_answer_message(scanned_file *file)
{
    return (wire_message){wire_answer, file};
}

static void wire_question(wire *line, void *question)
{
    scan_question *asked = question;
    wire_text(line, &asked->path);
    WIRE(line, asked->driver);
    WIRE(line, asked->role);
    WIRE(line, asked->patience);
    wire_texts(line, &asked->lists);
    run_settings *settings = wire_flag(line, asked->settings)
                                 ? wire_room(line, asked->settings, 1, sizeof *settings)
                                 : NULL;
    if ((asked->settings = settings))
        wire_settings(line, settings);
}

wire_message scan_question_message(scan_question *asked)
{
    return (wire_message){wire_question, asked};
}
