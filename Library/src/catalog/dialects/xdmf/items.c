#include "catalog/dialects/xdmf/xdmf.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "base/types.h"
#include "catalog/attributes.h"
#include "catalog/words.h"
#include "store/xdmf/xdmf_tree.h"

#define MAX_DECLARED_AXES 16

int read_sizes_from(const node *element, const char *name, int64_t sizes[], int most)
{
    double numbers[MAX_DECLARED_AXES], product = 1;
    const int count = attribute_numbers(node_attribute(element, name), numbers, most);
    for (int d = 0; d < count; d++) {
        if (!(numbers[d] >= 1 && (product *= numbers[d]) <= (double)MAX_SAMPLES &&
              numbers[d] == floor(numbers[d])))
            return 0;
        sizes[d] = (int64_t)numbers[d];
    }
    return count;
}

/* HBLOCK_TEXT if it is not known. */
static hblock_type declared_type(const node *item)
{
    const char *stated = *xdmf_text(item, "NumberType") ? xdmf_text(item, "NumberType")
                                                        : xdmf_text(item, "DataType");
    const word name = word_of(*stated ? stated : "float");
    const double bytes =
        word_in(name, "char uchar") ? 1
        : word_in(name, "short ushort")
            ? 2
            : attribute_number_or(item, "Precision", word_in(name, "double") ? 8 : 4);
    for (hblock_type type = 0; type < HBLOCK_TEXT; type++)
        if ((double)hblock_type_size(type) == bytes &&
            word_in(name, type_is_float(type) ? "float double"
                          : type % 2          ? "uint uchar ushort"
                                              : "int char short"))
            return type;
    return HBLOCK_TEXT;
}

static number_list written_out(builder *b, const node *item)
{
    int64_t sizes[MAX_DECLARED_AXES];
    const int axes = read_sizes_from(item, "Dimensions", sizes, MAX_DECLARED_AXES);
    int64_t expected = axes > 0;
    for (int d = 0; d < axes; d++)
        expected *= sizes[d];
    number_list list = xdmf_numbers(b, xdmf_text(item, XDMF_TEXT), expected);
    list.stored_as = declared_type(item);
    return list;
}

static node *declared_dataset(builder *b, const node *item, hblock_type type)
{
    node *dataset = NEW(b, node, 1);
    *dataset = (node){NODE_DATASET, "values", "/values", .element = {type, .parts = 1}};
    int64_t sizes[MAX_DECLARED_AXES];
    const int count = read_sizes_from(item, "Dimensions", sizes, MAX_DECLARED_AXES);
    dataset->axis_count = (int)min64(count, MAX_FIELD_AXES);
    for (int d = 0; d < count; d++)
        dataset->shape[min64(d, MAX_FIELD_AXES - 1)] =
            sizes[d] * (d < MAX_FIELD_AXES ? 1 : dataset->shape[MAX_FIELD_AXES - 1]);
    return dataset;
}

static const char *take_written_out(builder *b, const node *item, item_source *source)
{
    const number_list list = written_out(b, item);
    if (list.count == 0 || list.stored_as == HBLOCK_TEXT)
        return "its values are not numbers of a known type";
    hblock_type type = list.stored_as;
    const double half_range = ldexp(1, 8 * (int)hblock_type_size(type) - 1);
    for (int64_t i = 0; !type_is_float(type) && i < list.count; i++)
        if (!(list.values[i] >= (type % 2 ? 0 : -half_range) &&
              list.values[i] < half_range * (1 + type % 2)) ||
            list.values[i] != floor(list.values[i]))
            type = HBLOCK_FLOAT64;
    void *values = NEW(b, double, (size_t)list.count);
    store_doubles(type, list.values, list.count, values, (ptrdiff_t)hblock_type_size(type));
    node *dataset = declared_dataset(b, item, type);
    if (dataset->axis_count && list.count > node_values(dataset) &&
        is_alike(xdmf_type(item->parent, "AttributeType", "Scalar"), "Scalar") &&
        xdmf_is(item->parent, "Attribute"))
        return text_of(b, "it lists %" PRId64 " numbers, and its Dimensions ask for %" PRId64,
                       list.count, node_values(dataset));
    if (dataset->axis_count == 0 || node_values(dataset) != list.count) {
        dataset->axis_count = 1;
        dataset->shape[0] = list.count;
    }
    *APPEND(b, dataset->attributes) =
        (hblock_attribute){XDMF_VALUES, type, (size_t)list.count, .values = values};
    source->from = (stored_dataset){b->file, dataset};
    return NULL;
}

static const char *take_binary(builder *b, const node *item, item_source *source)
{
    node *dataset = declared_dataset(b, item, declared_type(item));
    const double seek = *xdmf_text(item, "Seek") ? attribute_number_or(item, "Seek", -1) : 0;
    const word order = word_of(xdmf_text(item, "Endian")),
               compression = word_of(xdmf_text(item, "Compression"));
    if (dataset->axis_count == 0 || dataset->element.type == HBLOCK_TEXT ||
        !(seek >= 0 && seek < 0x1p60))
        return "its Dimensions, its type or its Seek is not valid, or beyond the limit of 2^50";
    if (*compression.text && !word_in(compression, "raw"))
        return "its binary file is compressed";
    if (*order.text && !word_in(order, "big little native"))
        return "its Endian is not Big, Little or Native";
    const bool is_swapped =
        word_in(order, "big little") && needs_swap(word_in(order, "big"), dataset->element);
    dataset->raw =
        (raw_place){.is_known = true, .is_swapped = is_swapped, .address = (int64_t)seek};
    const char *misfit = fit_to_raw_file(b, item, source->from.file, dataset);
    dataset->path = text_of(b, "%" PRId64 " values of %s%s at byte %" PRId64, node_values(dataset),
                            is_swapped ? "swapped " : "", hblock_type_name(dataset->element.type),
                            dataset->raw.address);
    source->from.dataset = dataset;
    return misfit;
}

static const char *take_heavy(builder *b, const node *item, const heavy_reference *reference,
                              item_source *source)
{
    const scanned_file *file = source->from.file = table_find(&b->files_by_path, reference->path);
    if (!file || !file->root)
        return file ? file->problem : text_of(b, "%s was not scanned", reference->path);
    if (!reference->dataset)
        return file->driver->probe ? text_of(b, "%s is no binary file", file->path)
                                   : take_binary(b, item, source);
    const node *dataset = source->from.dataset = node_find(file->root, reference->dataset);
    source->has_own_shape = true;
    if (dataset && dataset->kind == NODE_UNREADABLE)
        return text_of(b, "%s in %s: %s", dataset->path, file->path, dataset->problem);
    if (!dataset || dataset->kind != NODE_DATASET || dataset->stepped)
        return text_of(b, "%s has no dataset %s", file->path, reference->dataset);
    const bool is_usable = dataset->element.parts == 1 && dataset->axis_count <= MAX_DATASET_AXES &&
                           node_values(dataset) > 0 && node_values(dataset) <= MAX_SAMPLES;
    return is_usable ? NULL
                     : text_of(b, "%s in %s is empty, too large or not plain numbers",
                               dataset->path, file->path);
}

static item_source whole_source(builder *b, const node *item)
{
    item_source source = {0};
    heavy_reference reference;
    const char *format = xdmf_text(item, "Format"), *kind = xdmf_type(item, "ItemType", "Uniform");
    if (!item)
        source.fault = "it has no DataItem";
    else if (!is_alike(kind, "Uniform"))
        source.fault = text_of(b, "its DataItem is a %s, which is not supported", kind);
    else if (*xdmf_text(item, XDMF_REFUSAL))
        source.fault = xdmf_text(item, XDMF_REFUSAL);
    else if (xdmf_refers_to_file(item, &reference))
        source.fault = take_heavy(b, item, &reference, &source);
    else if (!*format || is_alike(format, "XML"))
        source.fault = take_written_out(b, item, &source);
    else
        source.fault = text_of(b, "its DataItem of Format %s names no file and dataset", format);
    if (!source.fault && source.from.dataset)
        source.part = all_of(source.from.dataset);
    else if (!source.fault)
        source.fault = "its file could not be scanned";
    return source;
}

/* The numbers are all starts, then all strides, then all counts, and then perhaps the shape. */
static void take_slab(builder *b, number_list numbers, bool has_shape, item_source *source)
{
    const node *dataset = source->from.dataset;
    const int64_t axes = dataset->axis_count;
    bool fits = numbers.count == (3 + has_shape) * axes;
    for (int64_t d = 0; fits && d < axes; d++) {
        const double start = numbers.values[d], step = numbers.values[axes + d],
                     count = numbers.values[2 * axes + d];
        if (!(fits = start >= 0 && step >= 1 && step <= (double)MAX_SAMPLES && count >= 1 &&
                     start + step * (count - 1) < (double)dataset->shape[d]))
            break;
        source->part.start[d] = (int64_t)start;
        source->part.step[d] = (int64_t)step;
        source->part.count[d] = (int64_t)count;
    }
    source->is_slab = true;
    if (!fits)
        source->fault =
            text_of(b, "its HyperSlab does not fit the shape %s", shape_text(b, dataset));
}

item_source source_of_item(builder *b, const node *item)
{
    const bool is_slab = is_alike(xdmf_type(item, "ItemType", ""), "HyperSlab");
    const node *values = is_slab ? xdmf_child(item, "DataItem", 1) : item;
    const char *part = xdmf_text(values, XDMF_PART);
    item_source source = whole_source(b, values);
    if (!source.fault && is_slab && *part)
        source.fault = "it takes a HyperSlab of a part of a dataset, which is not supported";
    else if (!source.fault && is_slab)
        take_slab(b, written_out(b, xdmf_child(item, "DataItem", 0)), false, &source);
    else if (!source.fault && *part)
        take_slab(b, xdmf_numbers(b, part, 0), true, &source);
    return source;
}

int64_t source_values(const item_source *source)
{
    int64_t count = 1;
    for (int d = 0; d < source->from.dataset->axis_count; d++)
        count *= source->part.count[d];
    return count;
}

static number_list pick(builder *b, const item_source *source, const hblock_attribute *all)
{
    const node *dataset = source->from.dataset;
    const int64_t count = source_values(source);
    double *values = NEW(b, double, (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        int64_t place = 0, pitch = 1, rest = i;
        for (int d = dataset->axis_count - 1; d >= 0;
             rest /= source->part.count[d], pitch *= dataset->shape[d--])
            place += pitch * (source->part.start[d] +
                              rest % source->part.count[d] * max64(source->part.step[d], 1));
        load_doubles(all->type,
                     (const char *)all->values + (size_t)place * hblock_type_size(all->type), 0, 1,
                     &values[i]);
    }
    return (number_list){values, count, all->type};
}

hblock_status read_item(builder *b, const node *item, number_list *list, const char **fault)
{
    *list = (number_list){0};
    const item_source source = source_of_item(b, item);
    if ((*fault = source.fault))
        return HBLOCK_OK;
    const hblock_attribute *own =
        source.from.file == b->file ? node_attribute(source.from.dataset, XDMF_VALUES) : NULL;
    if (own) { /* As they are written, and not rounded to their declared type. */
        *list = source.is_slab ? pick(b, &source, own) : written_out(b, item);
        return HBLOCK_OK;
    }
    hblock_attribute all = {0};
    if (node_values(source.from.dataset) <= MAX_LIST_LENGTH)
        TRY(read_small_from(b, source.from, &all));
    if ((int64_t)all.count == node_values(source.from.dataset))
        *list = pick(b, &source, &all);
    else
        *fault = "it lists more than the limit of 2^24 values";
    return HBLOCK_OK;
}
