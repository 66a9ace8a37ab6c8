#include "catalog/builder.h"

#include "catalog/attributes.h"
#include "store/multiblock.h"

static const int64_t *integers_of(const hblock_attribute *attribute)
{
    return attribute && attribute->type == HBLOCK_INT64 && attribute->count ? attribute->values
                                                                            : NULL;
}

static bool measure_blocks(builder *b, local_array *made)
{
    const hblock_attribute *offsets = node_attribute(made->dataset, OFFSETS_ATTRIBUTE);
    made->offsets = integers_of(offsets);
    if (!made->offsets || made->offsets[0] != 0 ||
        made->offsets[offsets->count - 1] != made->dataset->shape[0])
        return false;
    made->info.blocks = (int64_t)offsets->count - 1;
    int64_t *lengths = NEW(b, int64_t, offsets->count);
    for (int64_t i = 0; i < made->info.blocks; i++) {
        if (made->offsets[i + 1] < made->offsets[i])
            return false;
        lengths[i] = made->offsets[i + 1] - made->offsets[i];
    }
    made->info.lengths = made->info.shapes = lengths;
    made->info.axes = 1;
    return true;
}

static bool shape_blocks(local_array *made)
{
    const hblock_attribute *shapes = node_attribute(made->dataset, SHAPES_ATTRIBUTE);
    hblock_local_array *info = &made->info;
    if (!shapes || info->blocks == 0)
        return true;
    info->shapes = integers_of(shapes);
    info->axes = (int)(shapes->count / (size_t)info->blocks);
    if (!info->shapes || shapes->count % (size_t)info->blocks)
        return false;
    for (int64_t i = 0; i < info->blocks; i++) {
        int64_t length = 1;
        for (int a = 0; a < info->axes; a++) {
            const int64_t size = info->shapes[i * info->axes + a];
            if (size < 0 || __builtin_mul_overflow(length, size, &length))
                return false;
        }
        if (length != info->lengths[i])
            return false;
    }
    return true;
}

void add_local_array(builder *b, step *moment, const char *name, const node *dataset)
{
    local_array made = {
        .info = {name, .type = dataset->element.type}, .file = b->file, .dataset = dataset};
    if (dataset->kind == NODE_DATASET && dataset->axis_count == 1 && dataset->element.parts == 1 &&
        !dataset->element.is_half && measure_blocks(b, &made) && shape_blocks(&made))
        *APPEND(b, moment->locals) = made;
    else
        add_warning(b, "Left out %s: it is not a list of numbers with fitting " OFFSETS_ATTRIBUTE,
                    dataset->path);
}

hblock_attributes join_attributes(builder *b, hblock_attributes first, hblock_attributes second)
{
    hblock_attributes all = {0};
    for (size_t i = 0; i < first.count + second.count; i++)
        *APPEND(b, all) = i < first.count ? first.items[i] : second.items[i - first.count];
    return all;
}
