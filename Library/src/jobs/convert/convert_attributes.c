#include "jobs/convert/convert.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "store/multiblock.h"

/* Values that are neither numbers nor text have a count of 0. */
static bool is_worth_keeping(const hblock_attribute *attribute)
{
    return attribute->count && !is_bookkeeping(attribute);
}

static const hblock_attribute *named(hblock_attributes all, const char *name)
{
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i].name, name) == 0)
            return &all.items[i];
    return NULL;
}

static bool are_equal(const hblock_attribute *a, const hblock_attribute *b)
{
    bool is_equal = b && a->type == b->type && a->count == b->count;
    if (is_equal && a->type != HBLOCK_TEXT)
        return memcmp(a->values, b->values, a->count * hblock_type_size(a->type)) == 0;
    for (size_t i = 0; is_equal && i < a->count; i++)
        is_equal =
            strcmp(((const char *const *)a->values)[i], ((const char *const *)b->values)[i]) == 0;
    return is_equal;
}

hblock_status attributes_of_copy(const hblock_file *file, arena *memory, hblock_attributes *kept,
                                 hblock_error *error)
{
    const step_list steps = file->catalog->steps;
    const hblock_attributes first = steps.items->file->root->attributes;
    *kept = (hblock_attributes){ARENA_NEW(memory, hblock_attribute, first.count + 1), 0};
    for (size_t i = 0; kept->items && i < first.count; i++) {
        bool is_common = is_worth_keeping(&first.items[i]);
        for (size_t s = 1; is_common && s < steps.count; s++)
            is_common = steps.items[s].file == steps.items[s - 1].file ||
                        are_equal(&first.items[i], named(steps.items[s].file->root->attributes,
                                                         first.items[i].name));
        if (is_common)
            kept->items[kept->count++] = first.items[i];
    }
    return kept->items ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status attributes_of_step(const hblock_file *file, int step_index, hblock_attributes common,
                                 arena *memory, hblock_attributes *kept, hblock_error *error)
{
    const step *moment = &file->catalog->steps.items[step_index];
    const hblock_attributes own = moment->attributes, outer = moment->file->root->attributes;
    *kept =
        (hblock_attributes){ARENA_NEW(memory, hblock_attribute, own.count + outer.count + 1), 0};
    for (size_t i = 0; kept->items && i < own.count + outer.count; i++) {
        hblock_attribute next = i < own.count ? own.items[i] : outer.items[i - own.count];
        if (!is_worth_keeping(&next) ||
            (file->catalog->has_time && is_alike(next.name, TIME_ATTRIBUTE)) ||
            (i >= own.count && named(common, next.name)))
            continue;
        if (i >= own.count && named(own, next.name) &&
            !(next.name = arena_format(memory, "file_%s", next.name)))
            return FAIL_MEMORY(error);
        if (!named(*kept, next.name))
            kept->items[kept->count++] = next;
    }
    return kept->items ? HBLOCK_OK : FAIL_MEMORY(error);
}
