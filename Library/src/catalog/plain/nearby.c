#include "catalog/plain/nearby.h"

#include "base/numbers.h"
#include "base/types.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

#define MAX_LIST_LENGTH (16 * MIB)

static bool holds_coordinates(const node *group)
{
    const word name = word_of(group->name);
    return group->kind == NODE_GROUP &&
           (strstr(name.text, "coord") ||
            word_in(name, "grid mesh crd axes axis scales geometry domain header"));
}

static bool is_3d_coordinate(const node *dataset)
{
    return dataset->axis_count == 3 && node_values(dataset) > 0 &&
           holds_coordinates(dataset->parent) && word_in(word_of(dataset->name), "x y z");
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
        if (is_3d_coordinate(child) || (child->axis_count <= 1 && (axis_of_label(child->name) ||
                                                                   is_geometry_name(child->name))))
            *APPEND(b, *found) = child;
    }
}

node_list nearby_in(builder *b, const node *group)
{
    node_list *found = table_find(&b->nearby, group->path);
    if (!found) {
        found = NEW(b, node_list, 1);
        add_lists(b, group, true, found);
        *slot_in(b, &b->nearby, group->path) = found;
    }
    return *found;
}

/* The axis of the dataset along which its values change. */
static int listed_axis(const node *dataset)
{
    return dataset->axis_count == 3 ? 'z' - axis_of_label(dataset->name) : 0;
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

static hblock_status open_store(builder *b)
{
    return b->store ? HBLOCK_OK : store_open(b->file->path, &b->store, b->error);
}

hblock_status read_small(builder *b, const node *dataset, hblock_attribute *values)
{
    TRY(open_store(b));
    return store_read_whole(b->store, dataset, b->memory, values, b->error);
}

number_list numbers_of(builder *b, const hblock_attribute *attribute)
{
    if (!attribute || attribute->type == HBLOCK_TEXT)
        return (number_list){0};
    double *values = NEW(b, double, attribute->count);
    load_doubles(attribute->type, attribute->values, (ptrdiff_t)hblock_type_size(attribute->type),
                 (int64_t)attribute->count, values);
    return (number_list){values, (int64_t)attribute->count, attribute->type};
}

/* One of the four edges of a 3D array that run along its listed axis. */
static hblock_status read_edge(builder *b, const node *dataset, int edge, hblock_attribute *values)
{
    const int along = listed_axis(dataset);
    hyperslab_read wanted = {
        .axis_count = 3, .step = {1, 1, 1}, .element = element_bytes(dataset->element)};
    for (int d = 0; d < 3; d++) {
        wanted.indices.hi[d] = d == along ? dataset->shape[d] : 1;
        if (d != along && edge >> (d + 2 - along) % 3 & 1)
            wanted.first[d] = dataset->shape[d] - 1;
    }
    const size_t count = (size_t)dataset->shape[along];
    const hyperslab_memory line =
        hyperslab_memory_dense(&wanted, &wanted.indices, NEW(b, double, count));
    wanted.targets = &line;
    wanted.target_count = 1;
    *values = (hblock_attribute){dataset->name, dataset->element.type, count, line.data};
    TRY(open_store(b));
    return store_read(b->store, dataset, &wanted, &(read_job){.options.threads = 1}, b->error);
}

static hblock_status read_separable(builder *b, const node *dataset, hblock_attribute *values)
{
    TRY(read_edge(b, dataset, 0, values));
    for (int edge = 1; edge < 4 && values->count; edge++) {
        hblock_attribute other;
        TRY(read_edge(b, dataset, edge, &other));
        if (dataset->element.is_half ||
            memcmp(other.values, values->values, other.count * hblock_type_size(other.type)) != 0) {
            add_warning(b, "The coordinates in %s are curvilinear, and were not used",
                        dataset->parent->path);
            values->count = 0;
        }
    }
    return HBLOCK_OK;
}

hblock_status read_list(builder *b, const node *dataset, number_list *list)
{
    number_list *known = table_find(&b->lists, dataset->path);
    if (!known) {
        const bool is_3d = is_3d_coordinate(dataset);
        if ((is_3d ? dataset->shape[listed_axis(dataset)] : node_values(dataset)) > MAX_LIST_LENGTH)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "%s lists more than the limit of 2^24 values", dataset->path);
        hblock_attribute values;
        TRY(is_3d ? read_separable(b, dataset, &values) : read_small(b, dataset, &values));
        known = NEW(b, number_list, 1);
        *known = numbers_of(b, &values);
        cf_unpack_list(dataset, (double *)known->values, known->count);
        *slot_in(b, &b->lists, dataset->path) = known;
    }
    *list = *known;
    return HBLOCK_OK;
}
