#include "decomp/layout.h"

#include "base/box.h"
#include "base/numbers.h"

#include <inttypes.h>

int64_t chunking_count(chunking chunks, int64_t size)
{
    return (chunks.offset + (size - 1) * chunks.step) / chunks.width + 1;
}

static int64_t chunk_start(chunking chunks, int64_t chunk, int64_t size)
{
    return clamp64(ceil_div(chunk * chunks.width - chunks.offset, chunks.step), 0, size);
}

/* floor(total * part / parts), without overflow. */
static int64_t share(int64_t total, int64_t part, int64_t parts)
{
    return total / parts * part + total % parts * part / parts;
}

int64_t axis_cut(const layout_axis *axis, int64_t block)
{
    const int64_t end = axis->size + axis->tail;
    if (block >= axis->blocks)
        return end;
    int64_t cut = axis->width ? block * axis->width : share(axis->size, block, axis->blocks);
    if (axis->dealt.width) {
        const int64_t chunks = chunking_count(axis->dealt, axis->size);
        cut = chunk_start(axis->dealt, share(chunks, block, axis->blocks), axis->size);
    }
    if (!axis->snapped.width)
        return cut;
    const int64_t chunk = chunking_count(axis->snapped, cut + 1) - 1;
    const int64_t before = chunk_start(axis->snapped, chunk, end);
    const int64_t after = chunk_start(axis->snapped, chunk + 1, end);
    return cut - before <= after - cut ? before : after;
}

int64_t axis_uniform_width(const layout_axis *axis)
{
    const int64_t width = axis_cut(axis, 1);
    for (int64_t block = 2; !axis->width && block < axis->blocks; block++)
        if (axis_cut(axis, block) != block * width)
            return 0;
    return axis->size <= axis->blocks * width ? width : 0;
}

int64_t axis_find(const layout_axis *axis, int64_t sample)
{
    int64_t first = 0, last = axis->blocks - 1;
    while (first < last) {
        const int64_t middle = last - (last - first) / 2;
        if (axis_cut(axis, middle) <= sample)
            first = middle;
        else
            last = middle - 1;
    }
    return first;
}

int layout_ranks(const hblock_layout *layout)
{
    return layout->axes[0].ranks * layout->axes[1].ranks * layout->axes[2].ranks;
}

hblock_box layout_domain(const hblock_layout *layout)
{
    hblock_box domain = {0};
    for (int a = 0; a < 3; a++)
        domain.hi[a] = layout->axes[a].size + layout->axes[a].tail;
    return domain;
}

uint64_t layout_fingerprint(const hblock_layout *layout, const ghost_widths *widths)
{
    uint64_t hash = hash_number(layout->z_fastest_ranks, layout->shift);
    for (int a = 0; a < 3; a++) {
        const layout_axis *axis = &layout->axes[a];
        const int64_t cuts[] = {axis->size,          axis->blocks,         axis->ranks,
                                axis->dealt.width,   axis->dealt.offset,   axis->dealt.step,
                                axis->snapped.width, axis->snapped.offset, axis->snapped.step,
                                axis->tail,          axis->width};
        hash = hash_numbers(hash, cuts, COUNT_OF(cuts));
        if (widths)
            hash = hash_numbers(
                hash, (int64_t[]){widths->below[a], widths->above[a], widths->boundary[a]}, 3);
    }
    return hash;
}

void hblock_layout_grid(const hblock_layout *layout, int grid[3])
{
    for (int a = 0; a < 3; a++)
        grid[a] = layout->axes[a].ranks;
}

/* A rank holds this block and every `ranks`-th after it. */
static block_index first_block(const hblock_layout *layout, int rank)
{
    block_index first;
    int64_t place = ((int64_t)rank + layout->shift) % layout_ranks(layout);
    for (int i = 0; i < 3; i++) {
        const int a = layout->z_fastest_ranks ? 2 - i : i;
        first.along[a] = place % layout->axes[a].ranks;
        place /= layout->axes[a].ranks;
    }
    return first;
}

static int64_t blocks_held(const layout_axis *axis, int64_t first)
{
    return max64(ceil_div(axis->blocks - first, axis->ranks), 0);
}

int64_t hblock_layout_block_count(const hblock_layout *layout, int rank)
{
    if (rank < 0 || rank >= layout_ranks(layout))
        return 0;
    const block_index first = first_block(layout, rank);
    int64_t count = 1;
    for (int a = 0; a < 3; a++)
        count *= blocks_held(&layout->axes[a], first.along[a]);
    return count;
}

block_index layout_block(const hblock_layout *layout, int rank, int64_t slot)
{
    block_index block = first_block(layout, rank);
    for (int a = 0; a < 3; a++) {
        const int64_t held = max64(blocks_held(&layout->axes[a], block.along[a]), 1);
        block.along[a] += slot % held * layout->axes[a].ranks;
        slot /= held;
    }
    return block;
}

int layout_block_owner(const hblock_layout *layout, block_index block, int64_t *slot)
{
    int64_t place = 0;
    *slot = 0;
    for (int a = 2; a >= 0; a--) {
        const layout_axis *axis = &layout->axes[a];
        *slot =
            *slot * blocks_held(axis, block.along[a] % axis->ranks) + block.along[a] / axis->ranks;
        const int n = layout->z_fastest_ranks ? 2 - a : a;
        place = place * layout->axes[n].ranks + block.along[n] % layout->axes[n].ranks;
    }
    return (int)modulo(place - layout->shift, layout_ranks(layout));
}

hblock_box layout_block_box(const hblock_layout *layout, block_index block,
                            const ghost_widths *widths)
{
    hblock_box box;
    for (int a = 0; a < 3; a++) {
        box.lo[a] = axis_cut(&layout->axes[a], block.along[a]);
        box.hi[a] = axis_cut(&layout->axes[a], block.along[a] + 1);
    }
    if (!widths || hblock_box_volume(box) == 0)
        return box;
    const hblock_box domain = layout_domain(layout);
    for (int a = 0; a < 3; a++) {
        box.lo[a] -= widths->below[a];
        box.hi[a] += widths->above[a];
        if (widths->boundary[a] == HBLOCK_BOUNDARY_NONE) {
            box.lo[a] = max64(box.lo[a], 0);
            box.hi[a] = min64(box.hi[a], domain.hi[a]);
        }
    }
    return box;
}

hblock_status ghost_widths_of(const hblock_layout *layout, const hblock_ghosts *ghosts,
                              ghost_widths *widths, hblock_error *error)
{
    *widths = (ghost_widths){0};
    double samples = 1;
    for (int a = 0; ghosts && a < 3; a++) {
        if (ghosts->radius[a] < 0 || (unsigned)ghosts->boundary[a] > HBLOCK_BOUNDARY_PERIODIC)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "on %c, radius %" PRId64 " with boundary %d is not valid", axis_letter(a),
                        ghosts->radius[a], (int)ghosts->boundary[a]);
        const int64_t size = layout->axes[a].size;
        const bool clipped = ghosts->boundary[a] == HBLOCK_BOUNDARY_NONE;
        widths->below[a] = widths->above[a] =
            clipped ? min64(ghosts->radius[a], size) : ghosts->radius[a];
        widths->boundary[a] = ghosts->boundary[a];
        samples *= (double)size + (clipped ? 0 : 2 * (double)ghosts->radius[a]);
    }
    if (samples > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "with ghosts there are %g samples, more than the limit of 2^50", samples);
    return HBLOCK_OK;
}

hblock_box hblock_layout_box(const hblock_layout *layout, int rank, int64_t block,
                             const hblock_ghosts *ghosts)
{
    ghost_widths widths;
    if (block < 0 || block >= hblock_layout_block_count(layout, rank) ||
        ghost_widths_of(layout, ghosts, &widths, NULL) != HBLOCK_OK)
        return (hblock_box){0};
    return layout_block_box(layout, layout_block(layout, rank, block), &widths);
}

hblock_box hblock_layout_local_box(const hblock_layout *layout, int rank, int64_t block)
{
    const hblock_box box = hblock_layout_box(layout, rank, block, NULL);
    int64_t shift[3] = {0};
    for (int a = 0; a < 3 && hblock_box_volume(box) > 0; a++) {
        const layout_axis *axis = &layout->axes[a];
        shift[a] = axis_find(axis, box.lo[a]) / axis->ranks * axis->width - box.lo[a];
    }
    return box_shift(box, shift);
}

int hblock_layout_owner(const hblock_layout *layout, const int64_t index[3], int64_t *block)
{
    block_index found;
    for (int a = 0; a < 3; a++) {
        if (index[a] < 0 || index[a] >= layout->axes[a].size)
            return -1;
        found.along[a] = axis_find(&layout->axes[a], index[a]);
    }
    int64_t slot;
    return layout_block_owner(layout, found, block ? block : &slot);
}
