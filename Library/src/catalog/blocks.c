/*
 * The index is a tree of bounding boxes:
 *
 * 1. The blocks are sorted by level, and then along a Z-order curve, so that neighbours in the list
 *    are close in space.
 * 2. Each run of FANOUT blocks becomes a group, each run of FANOUT groups a larger one, and so on.
 * 3. A search enters only the groups whose levels and box meet what it looks for.
 */
#include "catalog/blocks.h"

#include "base/box.h"
#include "base/numbers.h"

#include <stdlib.h>

#define FANOUT 16

typedef struct block_group {
    hblock_box box;
    int first_level, last_level;
    const struct block_group *members; /* NULL if its members are blocks. */
    size_t first_block, count;
} block_group;

static bool has_lower_top_bit(uint64_t a, uint64_t b)
{
    return a < b && a < (a ^ b);
}

/* On a Z-order curve, the axis on which two corners differ in the highest bit decides. */
int compare_on_curve(const int64_t a[3], const int64_t b[3])
{
    int deciding = 2;
    for (int axis = 1; axis >= 0; axis--)
        if (has_lower_top_bit((uint64_t)(a[deciding] ^ b[deciding]), (uint64_t)(a[axis] ^ b[axis])))
            deciding = axis;
    return (a[deciding] > b[deciding]) - (a[deciding] < b[deciding]);
}

static int by_level_and_curve(const void *left, const void *right)
{
    const stored_block *a = left, *b = right;
    return a->level != b->level ? a->level - b->level : compare_on_curve(a->box.lo, b->box.lo);
}

static void add_member(block_group *group, block_group member)
{
    group->box = group->count ? box_around(group->box, member.box) : member.box;
    group->first_level = group->count ? group->first_level : member.first_level;
    group->last_level = member.last_level;
    group->count++;
}

static const block_group *form_groups(arena *memory, const stored_block blocks[], size_t count)
{
    const block_group *members = NULL;
    do {
        const size_t group_count = (count + FANOUT - 1) / FANOUT;
        block_group *groups = ARENA_NEW(memory, block_group, group_count);
        if (!groups)
            return NULL;
        for (size_t i = 0; i < count; i++) {
            block_group *group = &groups[i / FANOUT];
            if (i % FANOUT == 0)
                *group = (block_group){.members = members ? members + i : NULL, .first_block = i};
            add_member(group, members ? members[i]
                                      : (block_group){.box = blocks[i].box,
                                                      .first_level = blocks[i].level,
                                                      .last_level = blocks[i].level});
        }
        members = groups;
        count = group_count;
    } while (count > 1);
    return members;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void measure_coarsest(block_list *list)
{
    size_t count = 0;
    list->bounds = list->items->box;
    for (; count < list->count && list->items[count].level == list->items->level; count++)
        list->bounds = box_around(list->bounds, list->items[count].box);
    for (size_t i = 0; i < count; i++)
        for (int a = 0; a < 3; a++)
            list->lattice[a] =
                common_divisor(list->items[i].box.lo[a] - list->bounds.lo[a], list->lattice[a]);
}

bool blocks_index(arena *memory, stored_block items[], size_t count, block_list *list)
{
    qsort(items, count, sizeof *items, by_level_and_curve);
    *list = (block_list){.items = items, .count = count};
    measure_coarsest(list);
    return count == 1 || (list->groups = form_groups(memory, items, count)) != NULL;
}

typedef struct {
    const block_list *list;
    int level;
    hblock_box box;
    block_visit *visit;
    void *context;
} search;

static hblock_status try_block(const search *s, const stored_block *block)
{
    return block->level == s->level && boxes_meet(block->box, s->box) ? s->visit(block, s->context)
                                                                      : HBLOCK_OK;
}

static hblock_status try_group(const search *s, const block_group *group)
{
    if (s->level < group->first_level || s->level > group->last_level ||
        !boxes_meet(group->box, s->box))
        return HBLOCK_OK;
    for (size_t i = 0; i < group->count; i++)
        TRY(group->members ? try_group(s, &group->members[i])
                           : try_block(s, &s->list->items[group->first_block + i]));
    return HBLOCK_OK;
}

hblock_status blocks_meeting(const block_list *list, int level, hblock_box box, block_visit *visit,
                             void *context)
{
    const search s = {list, level, box, visit, context};
    return list->groups ? try_group(&s, list->groups) : try_block(&s, list->items);
}

int64_t block_axis_length(const stored_block *block, char letter)
{
    const char *axes = block->form->axes, *found = strchr(axes, letter);
    return found ? block->dataset->shape[found - axes] : 0;
}
