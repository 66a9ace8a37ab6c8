#include "catalog/dialects/openpmd/levels.h"

#include "base/box.h"
#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/block_lists.h"

#include <math.h>

#define CARPETX_MARK "_lev00"

typedef struct {
    stored_field *members[MAX_LEVELS];
    int count;
    const char *stem;
    bool is_carpetx; /* Its components are variables of their own. */
    const node *iteration;
} family;

static family family_of(builder *b, const table *by_key, stored_field *coarsest,
                        const node *iteration)
{
    const char *key = coarsest->key, *ending = strrchr(key, '_');
    family found = {{coarsest}, 1, key, ending && strcmp(ending, CARPETX_MARK) == 0, iteration};
    if (found.is_carpetx)
        found.stem = copy_text(b, key, (size_t)(ending - key));
    while (found.count < MAX_LEVELS &&
           (found.members[found.count] =
                table_find(by_key, text_of(b, found.is_carpetx ? "%s_lev%02d" : "%s_lvl%d",
                                           found.stem, found.count))))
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

/* CarpetX lists the first cell and the end of each box, z first, whatever the container. */
static const hblock_attribute *stated_boxes(builder *b, const family *found, int level)
{
    const char *patch = strstr(strrchr(found->stem, '/'), "_patch");
    const stored_block *block = written_block(found->members[level]);
    return found->is_carpetx && block && strcmp(block->form->axes, "zyx") == 0
               ? node_attribute(found->iteration, text_of(b, "chunkInfo%s_lev%02d",
                                                          patch ? patch : "_patch00", level))
               : NULL;
}

static double position_of(const stored_field *field)
{
    return field->components.items->position[!field->lacks_axis[0] ? 0 : 2 - !field->lacks_axis[1]];
}

static const char *why_not_joined(builder *b, const family *found)
{
    const stored_field *first = found->members[0];
    const double position = position_of(first);
    for (int level = 0; level < found->count; level++) {
        const stored_field *own = found->members[level];
        const stored_block *block = written_block(own);
        if (!block || (!block->dataset->stepped && !stated_boxes(b, found, level)))
            return "the file does not say which parts of them were written, and the rest reads as "
                   "0";
        if (own->problem || own->geometry_problem ||
            own->component_count != first->component_count ||
            (size_t)own->component_count != own->components.count)
            return "they differ in their components";
        for (size_t i = 0; i < 3 * own->components.count; i++)
            if (!own->lacks_axis[i % 3] &&
                (own->components.items[i / 3].position[i % 3] != position ||
                 (position != 0 && position != 0.5) || own->skipped[i % 3]))
                return "their values lie neither at the centres of cells nor at their corners";
    }
    return NULL;
}

static void list_written(builder *b, const family *found, int level, size_t component,
                         placed_blocks *blocks)
{
    const stored_field *own = found->members[level];
    const stored_block *written = written_block(own);
    const stepped *origin = written->dataset->stepped;
    const hblock_attribute *stated = stated_boxes(b, found, level);
    const number_list boxes = numbers_of(b, stated             ? stated
                                            : origin->has_gaps ? &origin->written
                                                               : NULL);
    placed_block block = {.like = &own->components.items[component]};
    for (int a = 0; a < 3; a++) {
        block.origin[a] = own->geometry.axes[a].origin;
        block.spacing[a] = own->lacks_axis[a] ? 0 : own->geometry.axes[a].spacing;
    }
    block.stored = *block.like->blocks.items;
    if (!stated && !origin->has_gaps)
        *APPEND(b, *blocks) = block;
    const int64_t count = written->dataset->axis_count;
    for (int64_t i = 0; i + 2 * count <= boxes.count; i += 2 * count) {
        hblock_box box = box_of_size(own->size);
        for (int64_t d = 0; d < count; d++) {
            const int a = written->form->axes[d] - 'x';
            const double size = (double)own->size[a], lo = boxes.values[i + d],
                         hi = boxes.values[i + count + d] + (stated ? position_of(own) == 0 : lo);
            box.lo[a] = (int64_t)fmin(fmax(lo, 0), size);
            box.hi[a] = (int64_t)fmin(fmax(hi, (double)box.lo[a]), size);
        }
        block.stored = part_of_block(*block.like->blocks.items, box);
        if (hblock_box_volume(box))
            *APPEND(b, *blocks) = block;
    }
}

static hblock_status join(builder *b, const family *found, field_list *refined)
{
    const stored_field *first = found->members[0];
    stored_field *field = NULL;
    for (size_t s = 0; s < first->components.count; s++) {
        const char *name = first->components.items[s].name;
        const bool stands_alone = found->is_carpetx && name;
        if (!field || stands_alone)
            field = *APPEND(b, *refined) =
                new_field(b, stands_alone ? text_of(b, "%s/%s", found->stem, name) : found->stem);
        placed_blocks blocks = {0};
        for (int level = 0; level < found->count; level++)
            list_written(b, found, level, s, &blocks);
        origin_kind kind = position_of(first) == 0 ? ORIGIN_POINT : ORIGIN_CORNER;
        TRY(join_blocks(b, blocks, false, &kind, field));
        field->components.items[field->components.count - 1].name = name;
        field->type = field->type == first->type ? first->type : HBLOCK_FLOAT64;
        field->attributes = first->attributes;
    }
    return HBLOCK_OK;
}

hblock_status join_levels(builder *b, const node *iteration, field_list *fields,
                          field_list *refined)
{
    table by_key = {0};
    for (size_t i = 0; i < fields->count; i++)
        *slot_in(b, &by_key, fields->items[i]->key) = fields->items[i];
    for (size_t i = 0; i < fields->count; i++) {
        const family found = family_of(b, &by_key, fields->items[i], iteration);
        if (found.count == 1 && !found.is_carpetx)
            continue;
        const char *reason = why_not_joined(b, &found);
        if (reason && found.count > 1)
            add_warning(b, "The %s meshes are shown apart, and not as levels: %s",
                        found.is_carpetx ? "_lev" : "_lvl", reason);
        for (int level = 1; reason && level < found.count; level++)
            allow_gaps(found.members[level]);
        if (reason)
            continue;
        TRY(join(b, &found, refined));
        for (int level = 0; level < found.count; level++) {
            *slot_in(b, &by_key, found.members[level]->key) = NULL;
            for (size_t s = 0; s < found.members[level]->components.count; s++)
                mark_used(b, found.members[level]->components.items[s].blocks.items->dataset);
        }
    }
    if (attribute_number_or(iteration, "numPatches", 1) > 1)
        add_warning(b, "Each of CarpetX's patches is shown in its own coordinates, not in space");
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++)
        if (table_find(&by_key, fields->items[i]->key))
            fields->items[kept++] = fields->items[i];
    fields->count = kept;
    return HBLOCK_OK;
}
