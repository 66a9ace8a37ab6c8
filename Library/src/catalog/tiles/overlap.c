/*
 * Tiles overlap where they share a plane of points, or hold copies of their neighbours' cells. Such
 * copies may be stale, so:
 *
 * 1. Two tiles that meet face to face are both cut back to the middle of their overlap.
 * 2. Any overlap that is left goes to the later tile.
 */
#include "catalog/tiles/tiles.h"

#include <math.h>

#include "base/box.h"

#define MAX_NEIGHBOURS 256

/* An index of boxes. A block's first `start` is its tile's number. */
typedef struct {
    block_list index;
    const stored_block *found[MAX_NEIGHBOURS];
    size_t count;
} neighbours;

static hblock_status note_neighbour(const stored_block *block, void *context)
{
    neighbours *near = context;
    if (near->count == MAX_NEIGHBOURS)
        return HBLOCK_ERROR_FORMAT;
    near->found[near->count++] = block;
    return HBLOCK_OK;
}

static bool find_neighbours(neighbours *near, hblock_box box)
{
    near->count = 0;
    return blocks_meeting(&near->index, 0, box, note_neighbour, near) == HBLOCK_OK;
}

static block_list index_of(builder *b, const hblock_box boxes[], size_t count)
{
    stored_block *blocks = NEW(b, stored_block, count);
    for (size_t i = 0; i < count; i++)
        blocks[i] = (stored_block){.box = boxes[i], .start = {(int64_t)i}};
    return list_blocks(b, blocks, count);
}

/* Returns how deep the overlap is, as a part of the narrower tile. */
static double cut_back(hblock_box own, hblock_box other, hblock_box *kept)
{
    const hblock_box shared = box_intersect(own, other);
    double depths[3];
    int axis = -1;
    for (int a = 0; a < 3; a++) {
        depths[a] = (double)(shared.hi[a] - shared.lo[a]) /
                    (double)min64(own.hi[a] - own.lo[a], other.hi[a] - other.lo[a]);
        if (depths[a] < 1 && (axis < 0 || depths[a] < depths[axis]))
            axis = a;
    }
    if (axis < 0)
        return 1;
    /* They only meet at an edge or a corner if they overlap little on a second axis too. */
    const double across = fmin(depths[(axis + 1) % 3], depths[(axis + 2) % 3]);
    if (across <= fmax(depths[axis], 0.5))
        return depths[axis];
    const int64_t middle = (shared.lo[axis] + shared.hi[axis]) / 2;
    if (own.lo[axis] < other.lo[axis])
        kept->hi[axis] = min64(kept->hi[axis], middle);
    else
        kept->lo[axis] = max64(kept->lo[axis], middle);
    return depths[axis];
}

/* Adds what is left of the box once the later neighbours, from number `from` on, are taken out. */
static void add_rest(builder *b, tile_share rest, int64_t number, const neighbours *near,
                     size_t from, tile_shares *shares)
{
    for (size_t n = from; n < near->count && hblock_box_volume(rest.box); n++) {
        const hblock_box shared = box_intersect(rest.box, near->found[n]->box);
        if (near->found[n]->start[0] <= number || hblock_box_volume(shared) == 0)
            continue;
        for (int a = 0; a < 3; a++) {
            tile_share below = rest, above = rest;
            below.box.hi[a] = rest.box.lo[a] = shared.lo[a];
            above.box.lo[a] = rest.box.hi[a] = shared.hi[a];
            add_rest(b, below, number, near, n + 1, shares);
            add_rest(b, above, number, near, n + 1, shares);
        }
        return;
    }
    if (hblock_box_volume(rest.box))
        *APPEND(b, *shares) = rest;
}

bool share_out(builder *b, const tile tiles[], size_t count, tile_shares *shares)
{
    *shares = (tile_shares){0};
    hblock_box *kept = NEW(b, hblock_box, count);
    for (size_t i = 0; i < count; i++)
        kept[i] = tiles[i].box;
    neighbours near = {.index = index_of(b, kept, count)};
    for (size_t i = 0; i < count; i++) {
        if (!find_neighbours(&near, tiles[i].box))
            return false;
        for (size_t n = 0; n < near.count; n++) {
            if (near.found[n]->start[0] == (int64_t)i)
                continue;
            if (box_contains(near.found[n]->box, tiles[i].box))
                return false;
            shares->deepest =
                fmax(shares->deepest, cut_back(tiles[i].box, near.found[n]->box, &kept[i]));
        }
    }
    near.index = index_of(b, kept, count);
    for (size_t i = 0; i < count; i++) {
        find_neighbours(&near, kept[i]);
        add_rest(b, (tile_share){&tiles[i], kept[i]}, (int64_t)i, &near, 0, shares);
    }
    return true;
}
