#include "catalog/lists.h"

#include "base/numbers.h"
#include "base/types.h"
#include "catalog/plain/cf.h"
#include "store/datasets.h"

#include <inttypes.h>

static const char *memory_key(builder *b, const node *dataset, int part)
{
    return or_abandon(b, values_key(b->memory, dataset, part));
}

static bool recall(stored_dataset from, const char *key, hblock_attribute *values)
{
    const hblock_attribute *known = recall_values(from.file->results, key);
    if (known)
        *values = *known;
    return known != NULL;
}

static void remember(builder *b, stored_dataset from, const char *key, hblock_attribute values)
{
    or_abandon(b, remember_values(from.file->results, key, values) ? b : NULL);
}

hblock_status read_small(builder *b, const node *dataset, hblock_attribute *values)
{
    return read_small_from(b, (stored_dataset){b->file, dataset}, values);
}

hblock_status read_small_from(builder *b, stored_dataset from, hblock_attribute *values)
{
    mark_used(b, from.dataset);
    const char *key = memory_key(b, from.dataset, WHOLE_DATASET);
    if (recall(from, key, values))
        return HBLOCK_OK;
    TRY(read_whole_dataset(&b->files, from, &from.file->results->memory, values, b->error));
    remember(b, from, key, *values);
    return HBLOCK_OK;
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

/* `part` tells it from the other parts of the dataset that the file remembers. */
static hblock_status read_part(builder *b, stored_dataset from, int part, hyperslab_read wanted,
                               hblock_attribute *values)
{
    const node *dataset = from.dataset;
    const char *key = memory_key(b, dataset, part);
    if (recall(from, key, values))
        return HBLOCK_OK;
    const size_t count = (size_t)hyperslab_volume(&wanted, &wanted.indices);
    const hyperslab_memory target = hyperslab_memory_dense(
        &wanted, &wanted.indices,
        or_abandon(b, ARENA_NEW(&from.file->results->memory, double, count)));
    wanted.targets = &target;
    wanted.target_count = 1;
    *values =
        (hblock_attribute){dataset->name, dataset->element.type, count, .values = target.data};
    TRY(read_datasets(&b->files, &(dataset_read){.from = from, .wanted = wanted}, 1,
                      &(read_job){.threads = 1}, b->error));
    remember(b, from, key, *values);
    return HBLOCK_OK;
}

/* One of the four edges of a 3D array along one of its axes; in 2D, an edge or the middle line. */
static hblock_status read_edge(builder *b, stored_dataset from, int along, int edge,
                               hblock_attribute *values)
{
    const node *dataset = from.dataset;
    hyperslab_read wanted = whole_dataset(dataset);
    for (int d = 0; d < dataset->axis_count; d++) {
        wanted.indices.hi[d] = d == along ? dataset->shape[d] : 1;
        if (d != along && dataset->axis_count == 2)
            wanted.first[d] = edge * (dataset->shape[d] - 1) / 2;
        else if (d != along && edge >> (d + 2 - along) % 3 & 1)
            wanted.first[d] = dataset->shape[d] - 1;
    }
    return read_part(b, from, 4 * along + edge, wanted, values);
}

hblock_status read_first_row(builder *b, const node *dataset, number_list *list)
{
    hblock_attribute values;
    TRY(read_edge(b, (stored_dataset){b->file, dataset}, 1, 0, &values));
    *list = numbers_of(b, &values);
    return HBLOCK_OK;
}

hblock_status read_middle_line(builder *b, stored_dataset from, int along, number_list *list)
{
    hblock_attribute values;
    TRY(read_edge(b, from, along, 1, &values));
    *list = numbers_of(b, &values);
    return HBLOCK_OK;
}

static hyperslab_read lattice_of(const node *dataset, int beside)
{
    hyperslab_read wanted = whole_dataset(dataset);
    for (int d = 0; d < dataset->axis_count; d++) {
        const int64_t cells = dataset->shape[d] - 1;
        wanted.indices.hi[d] = clamp64(cells, 1, LATTICE_SIDE);
        wanted.step[d] = max64(cells / LATTICE_SIDE, 1);
        wanted.first[d] = cells / LATTICE_SIDE / 2 + (d == beside && cells > 0);
    }
    return wanted;
}

hblock_status read_lattice(builder *b, stored_dataset from, int beside, number_list *list)
{
    enum { AFTER_THE_EDGES = 16 };
    hblock_attribute values;
    TRY(read_part(b, from, AFTER_THE_EDGES + beside, lattice_of(from.dataset, beside), &values));
    *list = numbers_of(b, &values);
    return HBLOCK_OK;
}

/* A mesh that is bent in its middle may have straight edges. */
static hblock_status check_inside(builder *b, stored_dataset from, int along,
                                  hblock_attribute *line)
{
    const hyperslab_read places = lattice_of(from.dataset, -1);
    number_list inside;
    TRY(read_lattice(b, from, -1, &inside));
    int64_t pitch = 1;
    for (int d = along + 1; d < from.dataset->axis_count; d++)
        pitch *= places.indices.hi[d];
    for (int64_t i = 0; i < inside.count; i++)
        if (inside.values[i] !=
            number_at(line, stored_index(&places, along, i / pitch % places.indices.hi[along])))
            line->count = 0;
    return HBLOCK_OK;
}

double number_at(const hblock_attribute *values, int64_t index)
{
    double number;
    load_doubles(values->type,
                 (const char *)values->values + (size_t)index * hblock_type_size(values->type), 0,
                 1, &number);
    return number;
}

hblock_status read_numbers(builder *b, const node *group, const char *name, int64_t count,
                           hblock_attribute *values)
{
    const node *dataset = node_child(group, name);
    *values = (hblock_attribute){0};
    if (dataset && dataset->kind == NODE_DATASET &&
        node_values(dataset) * dataset->element.parts == count)
        TRY(read_small(b, dataset, values));
    if ((int64_t)values->count != count || values->type == HBLOCK_TEXT)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "%s in %s is missing, or is not %" PRId64 " numbers", name, group->path, count);
    return HBLOCK_OK;
}

hblock_status read_separable(builder *b, stored_dataset from, int along, hblock_attribute *values)
{
    const node *dataset = from.dataset;
    TRY(read_edge(b, from, along, 0, values));
    for (int edge = 1; edge <= dataset->axis_count && values->count; edge++) {
        hblock_attribute other;
        TRY(read_edge(b, from, along, edge, &other));
        if (dataset->element.is_half ||
            memcmp(other.values, values->values, other.count * hblock_type_size(other.type)) != 0) {
            values->count = 0;
        }
    }
    return values->count && may_curve(b) ? check_inside(b, from, along, values) : HBLOCK_OK;
}

static number_list unpacked(builder *b, const node *dataset, const hblock_attribute *values)
{
    const number_list list = numbers_of(b, values);
    const double scale = cf_number(dataset, "scale_factor", 1);
    const double offset = cf_number(dataset, "add_offset", 0);
    for (int64_t i = 0; i < list.count; i++)
        ((double *)list.values)[i] = list.values[i] * scale + offset;
    return list;
}

hblock_status read_list_along(builder *b, const node *dataset, int along, number_list *list)
{
    const char *key = text_of(b, "%d %s", along, dataset->path);
    number_list *known = table_find(&b->lists, key);
    if (!known) {
        const bool is_whole = along == WHOLE_DATASET;
        if ((is_whole ? node_values(dataset) : dataset->shape[along]) > MAX_LIST_LENGTH)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "%s lists more than the limit of 2^24 values", dataset->path);
        hblock_attribute values;
        TRY(is_whole ? read_small(b, dataset, &values)
                     : read_separable(b, (stored_dataset){b->file, dataset}, along, &values));
        if (!is_whole && values.count == 0 && dataset->axis_count == 3 && !may_curve(b))
            add_warning(b, "The coordinates in %s are curvilinear, and were not used",
                        dataset->parent->path);
        known = NEW(b, number_list, 1);
        *known = unpacked(b, dataset, &values);
        *slot_in(b, &b->lists, key) = known;
    }
    *list = *known;
    return HBLOCK_OK;
}

hblock_status read_list(builder *b, const node *dataset, number_list *list)
{
    return read_list_along(b, dataset, WHOLE_DATASET, list);
}
