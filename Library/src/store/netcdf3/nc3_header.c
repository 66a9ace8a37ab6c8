/*
 * The header lists the dimensions, the file's attributes and the variables. Reading it takes these
 * steps:
 *
 * 1. Read those lists. Each variable becomes a dataset with a raw place.
 * 2. Work out the size of a record, and check that all values lie within the file.
 * 3. Give each dimension a scale: its coordinate variable, or else a bare dataset.
 */
#include "store/netcdf3/nc3_header.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum { DIMENSION_TAG = 10, VARIABLE_TAG = 11, MAX_VARIABLE_AXES = 1024 };

typedef struct {
    const char *name;
    int64_t length; /* 0 for the record dimension. */
    const node *scale;
} dimension;

typedef struct {
    node *dataset;
    dimension *dimensions[MAX_DATASET_AXES];
    bool has_records;
    double bytes; /* Of one record, if it has records. */
} variable;

typedef struct {
    nc3_cursor at;
    arena scratch;
    node *root;
    int offset_bytes;
    int64_t record_count; /* -1 if the writer did not know it. */
    dimension *dimensions;
    variable *variables;
    int64_t dimension_count, variable_count;
} header;

/* A slash would break the paths, and only a damaged header has one. */
static const char *take_object_name(nc3_cursor *at)
{
    const char *name = nc3_name(at);
    if (strchr(name, '/'))
        nc3_fail(at, "a name holds a slash");
    return name;
}

static void read_dimensions(header *h)
{
    nc3_cursor *at = &h->at;
    const int64_t count = nc3_list(at, DIMENSION_TAG);
    h->dimensions = ARENA_NEW(&h->scratch, dimension, (size_t)count);
    for (; h->dimension_count < count && nc3_require(at, h->dimensions); h->dimension_count++) {
        const char *name = take_object_name(at);
        const uint64_t length = nc3_number(at, at->count_bytes);
        if (length > MAX_SAMPLES)
            nc3_fail(at, "a dimension is longer than the limit of 2^50");
        h->dimensions[h->dimension_count] = (dimension){.name = name, .length = (int64_t)length};
    }
}

static void read_shape(header *h, variable *v)
{
    nc3_cursor *at = &h->at;
    const uint64_t axis_count = nc3_number(at, at->count_bytes);
    if (axis_count > MAX_VARIABLE_AXES)
        nc3_fail(at, "a variable has more dimensions than the limit of 1024");
    v->bytes = 1;
    for (uint64_t d = 0; d < axis_count && at->status == HBLOCK_OK; d++) {
        const uint64_t number = nc3_number(at, at->count_bytes);
        if (number >= (uint64_t)h->dimension_count ||
            (d > 0 && h->dimensions[number].length == 0)) {
            nc3_fail(at, "a variable has a dimension that it cannot have");
            return;
        }
        dimension *along = &h->dimensions[number];
        v->has_records |= along->length == 0;
        v->bytes *= (double)max64(along->length, 1);
        if (d < MAX_DATASET_AXES)
            v->dimensions[d] = along;
        v->dataset->axis_count++;
    }
}

static void read_variable(header *h, variable *v)
{
    nc3_cursor *at = &h->at;
    node *dataset = v->dataset = node_add(at->memory, h->root, take_object_name(at));
    if (!nc3_require(at, dataset))
        return;
    dataset->kind = NODE_DATASET;
    read_shape(h, v);
    nc3_attributes(at, dataset);
    dataset->element = nc3_type(at);
    v->bytes *= (double)nc3_value_bytes(dataset->element);
    nc3_number(at, at->count_bytes); /* This size overflows at 4 GiB. */
    const uint64_t address = nc3_number(at, h->offset_bytes);
    if (address > INT64_MAX / 4 || v->bytes > (double)MAX_SAMPLES)
        nc3_fail(at, "a variable's offset or size is beyond the limit of 2^50");
    dataset->raw =
        (raw_place){.is_known = dataset->element.parts && dataset->axis_count <= MAX_DATASET_AXES,
                    .is_swapped = needs_swap(true, dataset->element),
                    .address = (int64_t)address};
}

/* The records of a file with only one record variable are not padded. */
static int64_t record_size(const header *h)
{
    int64_t padded = 0, last = 0, count = 0;
    for (const variable *v = h->variables; v < h->variables + h->variable_count; v++)
        if (v->has_records) {
            last = (int64_t)v->bytes;
            padded = min64(padded + 4 * ceil_div(last, 4), INT64_MAX / 4);
            count++;
        }
    return count == 1 ? last : padded;
}

static int64_t records_that_fit(const header *h, int64_t record_bytes)
{
    int64_t count = record_bytes ? INT64_MAX : 0;
    for (const variable *v = h->variables; record_bytes && v < h->variables + h->variable_count;
         v++)
        if (v->has_records)
            count = min64(count,
                          floor_div(h->at.file.size - v->dataset->raw.address - (int64_t)v->bytes,
                                    record_bytes) +
                              1);
    return max64(count, 0);
}

static hblock_status place_variables(header *h, hblock_error *error)
{
    const int64_t record_bytes = record_size(h), fitting = records_that_fit(h, record_bytes);
    if (h->record_count < 0 || record_bytes == 0)
        h->record_count = fitting;
    if (h->record_count > fitting)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the file is truncated: it holds %" PRId64 " of its %" PRId64 " records",
                    fitting, h->record_count);
    for (const variable *v = h->variables; v < h->variables + h->variable_count; v++) {
        node *dataset = v->dataset;
        for (int d = 0; d < MAX_DATASET_AXES && v->dimensions[d]; d++)
            dataset->shape[d] =
                v->dimensions[d]->length ? v->dimensions[d]->length : h->record_count;
        dataset->raw.record_bytes = v->has_records ? record_bytes : 0;
        if (dataset->raw.address < h->at.position)
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "the netCDF-3 header is damaged: %s is said to lie within it",
                        dataset->name);
        if (!v->has_records && dataset->raw.address + (int64_t)v->bytes > h->at.file.size)
            return FAIL(error, HBLOCK_ERROR_FORMAT, "the file is truncated: it ends before %s does",
                        dataset->name);
    }
    return HBLOCK_OK;
}

static const node *add_bare_dimension(header *h, const dimension *along, const node *variables)
{
    /* A variable may have its name. The rules for axes pass over the mark that tells them apart. */
    const char *name = arena_format(&h->scratch, "%s%s", along->name,
                                    node_child(variables, along->name) ? "#" : "");
    return name ? node_add_dimension(h->at.memory, h->root, name,
                                     along->length ? along->length : h->record_count)
                : NULL;
}

static void link_scales(header *h)
{
    for (const variable *v = h->variables; v < h->variables + h->variable_count; v++)
        if (v->dataset->axis_count == 1 && strcmp(v->dimensions[0]->name, v->dataset->name) == 0)
            v->dimensions[0]->scale = v->dataset;
    node_sort_children(h->root);
    const node variables = *h->root;
    for (dimension *along = h->dimensions; along < h->dimensions + h->dimension_count; along++)
        if (!along->scale &&
            !nc3_require(&h->at, along->scale = add_bare_dimension(h, along, &variables)))
            return;
    for (const variable *v = h->variables; v < h->variables + h->variable_count; v++) {
        node *dataset = v->dataset;
        if (!v->dimensions[0] || v->dimensions[0]->scale == dataset)
            continue;
        if (!nc3_require(&h->at,
                         dataset->scales = ARENA_NEW(h->at.memory, const node *, MAX_DATASET_AXES)))
            return;
        for (int d = 0; d < MAX_DATASET_AXES && v->dimensions[d]; d++)
            dataset->scales[d] = v->dimensions[d]->scale;
    }
    node_sort_children(h->root);
    for (size_t i = 1; i < h->root->children.count; i++)
        if (strcmp(h->root->children.items[i - 1]->name, h->root->children.items[i]->name) == 0)
            nc3_fail(&h->at, "a name is used twice");
}

static hblock_status read_header(header *h, hblock_error *error)
{
    nc3_cursor *at = &h->at;
    const uint64_t magic = nc3_number(at, 4), version = magic & 0xff;
    if (magic >> 8 != 0x434446 || (version != 1 && version != 2 && version != 5))
        nc3_fail(at, "it does not start with CDF and a known version");
    at->count_bytes = version == 5 ? 8 : 4;
    h->offset_bytes = version == 1 ? 4 : 8;
    const uint64_t records = nc3_number(at, at->count_bytes);
    h->record_count =
        records == UINT64_MAX >> (64 - 8 * at->count_bytes) ? -1 : (int64_t)(records & INT64_MAX);
    read_dimensions(h);
    if (nc3_require(at, h->root))
        nc3_attributes(at, h->root);
    const int64_t count = nc3_list(at, VARIABLE_TAG);
    h->variables = ARENA_NEW(&h->scratch, variable, (size_t)count);
    while (nc3_require(at, h->variables) && nc3_require(at, h->dimensions) &&
           h->variable_count < count)
        read_variable(h, &h->variables[h->variable_count++]);
    TRY(at->status);
    TRY(place_variables(h, error));
    link_scales(h);
    return at->status;
}

hblock_status nc3_read_header(plain_file file, arena *memory, node **root, hblock_error *error)
{
    header h = {.at = {.file = file, .memory = memory, .error = error},
                .root = tree_create(memory)};
    const hblock_status status = read_header(&h, error);
    arena_free(&h.scratch);
    *root = h.root;
    return status;
}
