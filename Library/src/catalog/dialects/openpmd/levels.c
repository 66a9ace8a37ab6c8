#include "catalog/dialects/openpmd/levels.h"

#include "catalog/refined/patches.h"

typedef struct {
    stored_field *members[MAX_LEVELS];
    int count;
} family;

static family family_of(builder *b, const table *by_key, stored_field *coarsest)
{
    family found = {{coarsest}, 1};
    while (found.count < MAX_LEVELS &&
           (found.members[found.count] =
                table_find(by_key, text_of(b, "%s_lvl%d", coarsest->key, found.count))))
        found.count++;
    return found;
}

/* NULL if all of the level's components are constants. */
static const stored_block *written_block(const stored_field *level)
{
    for (size_t s = 0; s < level->components.count; s++)
        if (!level->components.items[s].is_constant)
            return level->components.items[s].blocks.items;
    return NULL;
}

static const char *why_not_joined(const family *found)
{
    const stored_field *first = found->members[0];
    for (int level = 0; level < found->count; level++) {
        const stored_field *own = found->members[level];
        const stored_block *block = written_block(own);
        if (!block || !block->dataset->stepped)
            return "the file does not say which parts of them were written, and the rest reads as "
                   "0";
        if (own->problem || own->geometry_problem ||
            own->component_count != first->component_count ||
            (size_t)own->component_count != own->components.count)
            return "they differ in their components";
        for (size_t i = 0; i < 3 * own->components.count; i++)
            if (!own->lacks_axis[i % 3] &&
                (own->components.items[i / 3].position[i % 3] != 0.5 || own->skipped[i % 3]))
                return "their values do not lie at the centres of cells";
    }
    return NULL;
}

static const int64_t *written_boxes(const stored_field *level, int64_t *count)
{
    const node *dataset = written_block(level)->dataset;
    *count = dataset->stepped->has_gaps
                 ? (int64_t)dataset->stepped->written.count / 2 / dataset->axis_count
                 : 1;
    return dataset->stepped->has_gaps ? dataset->stepped->written.values : NULL;
}

static hblock_status add_written(builder *b, hierarchy *levels, int level, const stored_field *own)
{
    const stored_block *block = written_block(own);
    const int64_t axis_count = block->dataset->axis_count;
    int64_t count;
    const int64_t *boxes = written_boxes(own, &count);
    for (int64_t i = 0; i < count; i++) {
        double lo[3] = {0}, hi[3] = {1, 1, 1};
        for (int64_t d = 0; d < axis_count; d++) {
            const int a = block->form->axes[d] - 'x';
            lo[a] = boxes ? (double)boxes[2 * axis_count * i + d] : 0;
            hi[a] =
                lo[a] + (double)(boxes ? boxes[2 * axis_count * i + axis_count + d] : own->size[a]);
        }
        if (hi[0] > lo[0] && hi[1] > lo[1] && hi[2] > lo[2])
            TRY(add_patch(b, levels, level, i, lo, hi));
    }
    return HBLOCK_OK;
}

static hblock_status read_levels(builder *b, const family *found, hierarchy **made)
{
    int64_t total = 0;
    for (int level = 0; level < found->count; level++) {
        int64_t count;
        written_boxes(found->members[level], &count);
        total += count;
    }
    TRY(new_hierarchy(b, total, made));
    const stored_field *first = found->members[0];
    for (int a = 0; a < 3; a++) {
        const axis_geometry *axis = &first->geometry.axes[a];
        TRY(span_axis(b, *made, a, (double)first->size[a], axis->origin,
                      axis_position(axis, first->size[a])));
        (*made)->lacks_axis[a] = first->lacks_axis[a];
    }
    for (int level = 0; level < found->count; level++) {
        double ratio[3];
        for (int a = 0; level > 0 && a < 3; a++)
            ratio[a] =
                (double)found->members[level]->size[a] / (double)found->members[level - 1]->size[a];
        if (level > 0)
            TRY(add_level(b, *made, ratio));
        TRY(add_written(b, *made, level, found->members[level]));
    }
    return find_leaves(b, *made);
}

static stored_field *join(builder *b, const family *found, const hierarchy *levels)
{
    const stored_field *first = found->members[0];
    stored_field *field = new_field(b, first->key);
    for (size_t s = 0; s < first->components.count; s++) {
        level_source *sources = NEW(b, level_source, (size_t)found->count);
        for (int level = 0; level < found->count; level++) {
            sources[level].whole = &found->members[level]->components.items[s];
            sources[level].dataset = sources[level].whole->blocks.items->dataset;
        }
        add_patch_component(b, field, (patch_source){levels, PATCHES_IN_PLACE, 0, sources});
        field->components.items[s].name = first->components.items[s].name;
    }
    field->type = field->type == first->type ? first->type : HBLOCK_FLOAT64;
    field->attributes = first->attributes;
    return field;
}

hblock_status join_levels(builder *b, field_list *fields, field_list *refined)
{
    table by_key = {0};
    for (size_t i = 0; i < fields->count; i++)
        *slot_in(b, &by_key, fields->items[i]->key) = fields->items[i];
    for (size_t i = 0; i < fields->count; i++) {
        const family found = family_of(b, &by_key, fields->items[i]);
        const char *reason = found.count > 1 ? why_not_joined(&found) : NULL;
        if (reason)
            add_warning(b, "The _lvl meshes are shown apart, and not as levels: %s", reason);
        if (reason || found.count == 1)
            continue;
        hierarchy *levels;
        TRY(read_levels(b, &found, &levels));
        *APPEND(b, *refined) = join(b, &found, levels);
        for (int level = 0; level < found.count; level++) {
            *slot_in(b, &by_key, found.members[level]->key) = NULL;
            for (size_t s = 0; s < found.members[level]->components.count; s++)
                mark_used(b, found.members[level]->components.items[s].blocks.items->dataset);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++)
        if (table_find(&by_key, fields->items[i]->key))
            fields->items[kept++] = fields->items[i];
    fields->count = kept;
    return HBLOCK_OK;
}
