#include "read/refined/refined.h"

#include "read/slicing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAX_OWN_BLOCKS (1 << 18)

typedef struct {
    deal *made;
    seam_walk walk;
    stored_block *items; /* NULL while they are only counted. */
    size_t count;
} block_search;

static hblock_status add_block(const stored_block *leaf, void *context)
{
    block_search *search = context;
    const sampling *cells = &search->made->selected[leaf->level].cells;
    const hblock_box part = box_at_scale(search->walk.part, search->made->levels->scale[0],
                                         search->made->levels->scale[leaf->level]);
    seam_walk finer = {cells, .box = part};
    seam_walk_next(&finer);
    const hblock_box box =
        box_intersect(box_intersect(part, all_samples(cells)),
                      box_shift(samples_within(&finer.samples, leaf->box), part.lo));
    if (hblock_box_volume(box) == 0)
        return HBLOCK_OK;
    if (search->items)
        search->items[search->count] = (stored_block){.box = box, .level = leaf->level};
    search->count++;
    return HBLOCK_OK;
}

static void find_blocks(block_search *search)
{
    const hierarchy *levels = search->made->levels;
    const sampling *cells = &search->made->selected[0].cells;
    search->count = 0;
    for (search->walk = (seam_walk){cells, .box = all_samples(cells)};
         seam_walk_next(&search->walk);)
        leaves_meeting(levels,
                       stored_box_of(&search->walk.samples, all_samples(&search->walk.samples)),
                       levels->scale[0], add_block, search);
}

typedef struct {
    int64_t corner[3]; /* At the finest level. */
    size_t number;
} curve_place;

static int by_curve(const void *a, const void *b)
{
    return compare_on_curve(((const curve_place *)a)->corner, ((const curve_place *)b)->corner);
}

static void share_out(deal *made, int ranks, curve_place order[])
{
    const hierarchy *levels = made->levels;
    const stored_block *blocks = made->blocks.items;
    double total = 0, before = 0;
    for (size_t i = 0; i < made->blocks.count; i++) {
        const hblock_box finest = box_at_scale(blocks[i].box, levels->scale[blocks[i].level],
                                               levels->scale[levels->level_count - 1]);
        order[i] = (curve_place){{finest.lo[0], finest.lo[1], finest.lo[2]}, i};
        total += (double)hblock_box_volume(blocks[i].box);
    }
    qsort(order, made->blocks.count, sizeof *order, by_curve);
    for (size_t i = 0; i < made->blocks.count; i++) {
        const size_t number = order[i].number, last = order[i ? i - 1 : 0].number;
        const double cells = (double)hblock_box_volume(blocks[number].box);
        const int owner = made->owners[number] =
            (int)fmin((before + cells / 2) / total * ranks, ranks - 1);
        made->slots[number] = i && made->owners[last] == owner ? made->slots[last] + 1 : 0;
        if (owner == made->rank)
            made->own[made->own_count++] = &blocks[number];
        before += cells;
    }
}

/* One plane of points takes the blocks of one layer of cells. */
static selected_mesh select_blocks(const selected_mesh *coarsest, int level)
{
    selected_mesh own = select_level(coarsest, level);
    for (int a = 0; own.whole->levels->has_points && a < 3; a++)
        if (own.points.axes[a].count == 1)
            own.cells.axes[a] = (axis_sampling){
                min64(own.points.axes[a].first, own.whole->levels->size[a] * own.scale[a] - 1), 1,
                1, 0};
    return own;
}

hblock_status deal_blocks(const selected_mesh *selected, int rank, int ranks, deal *made,
                          hblock_error *error)
{
    for (int a = 0; a < 3; a++)
        if (llabs(selected->cells.axes[a].step) > 1 ||
            llabs(selected->cells.axes[a].first) >
                MAX_LEVEL_CELLS /
                    selected->whole->levels->scale[selected->whole->levels->level_count - 1][a] * 2)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "refined blocks take no Stride, and no Region far from their domain; "
                        "choose a Level");
    made->levels = selected->whole->levels;
    made->rank = rank;
    for (int level = 0; level < made->levels->level_count; level++)
        made->selected[level] = select_blocks(selected, level);
    block_search search = {.made = made};
    find_blocks(&search);
    const size_t count = search.count;
    if (count == 0)
        return HBLOCK_OK;
    search.items = ARENA_NEW(&made->memory, stored_block, count);
    curve_place *order = ARENA_NEW(&made->memory, curve_place, count);
    made->owners = ARENA_NEW(&made->memory, int, count);
    made->slots = ARENA_NEW(&made->memory, int64_t, count);
    made->own = ARENA_NEW(&made->memory, const stored_block *, count);
    if (!search.items || !order || !made->owners || !made->slots || !made->own)
        return FAIL_MEMORY(error);
    find_blocks(&search);
    if (!blocks_index(&made->memory, search.items, count, &made->blocks))
        return FAIL_MEMORY(error);
    share_out(made, ranks, order);
    if (made->own_count > MAX_OWN_BLOCKS)
        return FAIL(
            error, HBLOCK_ERROR_ARGUMENT,
            "a rank would get %" PRId64
            " blocks, more than the limit of %d; choose a Level or a Region, or run more ranks",
            made->own_count, MAX_OWN_BLOCKS);
    return HBLOCK_OK;
}
