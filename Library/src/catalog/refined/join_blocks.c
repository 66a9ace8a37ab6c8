/*
 * 1. The spacings give the levels, and the origins give each block its box on its level.
 * 2. Each sample of a level goes to one block.
 * 3. The cells that the blocks have, or that lie between their points, become the patches.
 */
#include "catalog/refined/block_lists.h"

#include "base/box.h"
#include "base/numbers.h"
#include "catalog/refined/patches.h"

#include <math.h>
#include <stdlib.h>

/* Origins in float32 may miss their place by this part of a cell. */
#define NEAR 0.05

typedef struct {
    builder *builder;
    placed_blocks blocks;
    hierarchy *levels;
    bool is_flat[3];
    origin_kind kind;
    stored_block *boxes; /* Each block's box and level, and in `start[0]` its number. */
    block_list index;    /* Of those. */
} joining;

static int coarsest_first(const void *left, const void *right)
{
    const placed_block *a = left, *b = right;
    for (int axis = 0; axis < 3; axis++)
        if (a->spacing[axis] != b->spacing[axis])
            return a->spacing[axis] < b->spacing[axis] ? 1 : -1;
    for (int axis = 2; axis >= 0; axis--)
        if (a->origin[axis] != b->origin[axis])
            return a->origin[axis] < b->origin[axis] ? 1 : -1;
    return compare_on_curve(b->stored.box.lo, a->stored.box.lo);
}

static hblock_status find_levels(joining *j)
{
    const placed_block *first = j->blocks.items, *end = first + j->blocks.count;
    for (int a = 0; a < 3; a++) {
        j->is_flat[a] = true;
        for (const placed_block *own = first; own < end; own++) {
            if (!isfinite(own->origin[a] + own->spacing[a]) || own->spacing[a] < 0 ||
                (own->spacing[a] == 0) != (first->spacing[a] == 0))
                return FAIL(j->builder->error, HBLOCK_ERROR_FORMAT,
                            "%s has no origin, or no positive spacing, on %c",
                            own->stored.dataset->path, axis_letter(a));
            if (own->spacing[a] == 0 && own->origin[a] != first->origin[a])
                return FAIL(j->builder->error, HBLOCK_ERROR_FORMAT,
                            "its blocks lie in different planes");
            j->is_flat[a] &= own->spacing[a] == 0 ||
                             (own->stored.box.hi[a] == 1 &&
                              fabs(own->origin[a] - first->origin[a]) <= NEAR * first->spacing[a]);
        }
    }
    qsort(j->blocks.items, j->blocks.count, sizeof *first, coarsest_first);
    for (size_t i = 0; i < j->blocks.count; i++) {
        const int64_t *last = j->levels->scale[j->levels->level_count - 1];
        double ratio[3];
        bool is_finer = false;
        for (int a = 0; a < 3; a++) {
            ratio[a] =
                j->is_flat[a] ? 1 : first->spacing[a] / (double)last[a] / first[i].spacing[a];
            is_finer |= fabs(ratio[a] - 1) > 1e-4;
        }
        if (is_finer)
            TRY(add_level(j->builder, j->levels, ratio));
        j->boxes[i] = (stored_block){.level = j->levels->level_count - 1, .start = {(int64_t)i}};
    }
    return HBLOCK_OK;
}

/* False unless each origin, less `back` of a cell, lies on the lattice of its level. */
static bool find_boxes(joining *j, double back)
{
    const placed_block *first = j->blocks.items;
    for (size_t i = 0; i < j->blocks.count; i++) {
        int64_t shift[3] = {0};
        for (int a = 0; a < 3; a++) {
            if (j->is_flat[a])
                continue;
            const double scale = (double)j->levels->scale[j->boxes[i].level][a],
                         coarse = (first[i].origin[a] - first->origin[a]) / first->spacing[a],
                         place = (coarse + back) * scale - back;
            if (!(fabs(place) <= (double)MAX_LEVEL_CELLS && fabs(place - round(place)) <= NEAR))
                return false;
            shift[a] = llround(place);
        }
        j->boxes[i].box = box_shift(first[i].stored.box, shift);
    }
    return true;
}

/* Fine cells fill coarse ones, while the last of a row of points is one too many for that. */
static origin_kind guess_kind(const joining *j)
{
    const centering_kind asked = j->builder->settings->centering;
    if (asked != CENTERING_AUTO)
        return asked == CENTERING_CELLS ? ORIGIN_CORNER : ORIGIN_POINT;
    bool are_cells = j->levels->level_count > 1;
    for (const stored_block *own = j->boxes; own < j->boxes + j->blocks.count; own++)
        are_cells &= own->level == 0 || box_fits_scale(own->box, j->levels->scale[own->level],
                                                       j->levels->scale[own->level - 1]);
    return are_cells ? ORIGIN_CORNER : ORIGIN_POINT;
}

static hblock_status settle_kind(joining *j)
{
    const bool is_open = j->kind == ORIGIN_UNKNOWN || j->kind == ORIGIN_SAMPLE;
    if (j->kind != ORIGIN_CENTRE && find_boxes(j, 0))
        j->kind = !is_open ? j->kind : j->kind == ORIGIN_SAMPLE ? ORIGIN_POINT : guess_kind(j);
    else if (j->kind != ORIGIN_POINT && find_boxes(j, 0.5))
        j->kind = ORIGIN_CENTRE;
    else
        return FAIL(j->builder->error, HBLOCK_ERROR_FORMAT,
                    "the origins of %s and its fellow blocks are not whole cells apart",
                    j->blocks.items->stored.dataset->path);
    return HBLOCK_OK;
}

/* The domain is the hull of all blocks, in whole cells of level 0. */
static hblock_status span_domain(joining *j)
{
    const placed_block *first = j->blocks.items;
    hierarchy *levels = j->levels;
    for (int a = 0; a < 3; a++) {
        const bool has_points = j->kind == ORIGIN_POINT;
        levels->lacks_axis[a] = has_points ? j->is_flat[a] : first->spacing[a] == 0;
        levels->geometry.axes[a].origin = first->origin[a];
        if (levels->lacks_axis[a])
            continue;
        int64_t lo = INT64_MAX, hi = INT64_MIN;
        for (const stored_block *own = j->boxes; own < j->boxes + j->blocks.count; own++) {
            lo = min64(lo, floor_div(own->box.lo[a], levels->scale[own->level][a]));
            hi = max64(hi, ceil_div(own->box.hi[a] - has_points, levels->scale[own->level][a]));
        }
        if (hi - lo > MAX_LEVEL_CELLS / levels->scale[levels->level_count - 1][a])
            return FAIL(j->builder->error, HBLOCK_ERROR_FORMAT,
                        "its blocks span more than the limit of 2^40 cells on %c", axis_letter(a));
        const double zero = first->origin[a] - (j->kind == ORIGIN_CENTRE) * first->spacing[a] / 2;
        TRY(span_axis(j->builder, levels, a, (double)(hi - lo),
                      zero + (double)lo * first->spacing[a],
                      zero + (double)hi * first->spacing[a]));
        for (stored_block *own = j->boxes; own < j->boxes + j->blocks.count; own++) {
            own->box.lo[a] -= lo * levels->scale[own->level][a];
            own->box.hi[a] -= lo * levels->scale[own->level][a];
        }
    }
    return HBLOCK_OK;
}

/* Steps, components and the images of a pyramid also have an origin and a spacing each. */
static bool look_like_blocks(const joining *j)
{
    double share[MAX_LEVELS] = {0}, total = 0;
    for (const stored_block *own = j->boxes; own < j->boxes + j->blocks.count; own++) {
        stored_block middle = *own;
        double part = 1;
        for (int a = 0; a < 3; a++) {
            middle.box.lo[a] = (own->box.lo[a] + own->box.hi[a]) / 2;
            middle.box.hi[a] = middle.box.lo[a] + 1;
            part *= (double)(own->box.hi[a] - own->box.lo[a]) /
                    (double)(j->levels->size[a] * j->levels->scale[own->level][a] +
                             (j->kind == ORIGIN_POINT && !j->is_flat[a]));
        }
        if (find_other(j->levels, &j->index, &middle, own->level, own->level))
            return false;
        share[own->level] += part;
        total += part;
    }
    return total >= 0.25 && !(j->blocks.count == (size_t)j->levels->level_count && share[1] > 0.7);
}

/* A ghost may be stale, so each block's core comes before all ghosts. */
static hblock_status share_samples(joining *j, level_source sources[])
{
    builder *b = j->builder;
    box_list parts = {0};
    for (size_t i = 0; i < j->blocks.count; i++) {
        stored_block core = j->boxes[i];
        const int64_t *ghosts = j->blocks.items[i].ghosts;
        for (int a = 0; a < 3; a++)
            if (core.box.hi[a] - core.box.lo[a] > 2 * ghosts[a]) {
                core.box.lo[a] += ghosts[a];
                core.box.hi[a] -= ghosts[a];
            }
        if (!box_contains(core.box, j->boxes[i].box))
            *APPEND(b, parts) = core;
    }
    for (size_t i = 0; i < j->blocks.count; i++)
        *APPEND(b, parts) = j->boxes[i];
    TRY(cut_overlaps(b, &parts));
    box_list stored[MAX_LEVELS] = {0};
    const stored_component *like[MAX_LEVELS] = {0};
    for (const stored_block *part = parts.items; part < parts.items + parts.count; part++) {
        const placed_block *from = &j->blocks.items[part->start[0]];
        stored_block moved = from->stored;
        moved.box = j->boxes[part->start[0]].box;
        *APPEND(b, stored[part->level]) = part_of_block(moved, part->box);
        like[part->level] = from->like;
    }
    for (int level = 0; level < j->levels->level_count; level++) {
        stored_component *whole = NEW(b, stored_component, 1);
        *whole = (stored_component){list_blocks(b, stored[level].items, stored[level].count), 1,
                                    .is_constant = like[level] && like[level]->is_constant,
                                    .has_gaps = true,
                                    .constant = like[level] ? like[level]->constant : 0};
        sources[level] = (level_source){whole->blocks.items->dataset, .whole = whole};
    }
    return HBLOCK_OK;
}

typedef struct {
    int axis;
    int64_t plane;
} next_plane;

static hblock_status stop_if_it_starts_there(const stored_block *other, void *context)
{
    const next_plane *next = context;
    return other->box.lo[next->axis] == next->plane ? HBLOCK_ERROR_FORMAT : HBLOCK_OK;
}

/* Where two blocks of points share no plane, the cells between them go to the lower one. */
static hblock_box cells_of(const joining *j, const stored_block *own)
{
    hblock_box cells = own->box;
    for (int a = 0; j->kind == ORIGIN_POINT && a < 3; a++) {
        hblock_box above = own->box;
        above.lo[a] = above.hi[a]++;
        cells.hi[a] -=
            !j->is_flat[a] && blocks_meeting(&j->index, own->level, above, stop_if_it_starts_there,
                                             &(next_plane){a, above.lo[a]}) == HBLOCK_OK;
    }
    return cells;
}

/* Ranks may cut a level anywhere, but a patch must fill whole cells of the level before. */
static hblock_status add_patches(joining *j)
{
    builder *b = j->builder;
    box_list parts = {0};
    for (const stored_block *own = j->boxes; own < j->boxes + j->blocks.count; own++) {
        const int64_t *fine = j->levels->scale[own->level],
                      *coarse = j->levels->scale[own->level ? own->level - 1 : 0];
        stored_block part = *own;
        part.box = box_at_scale(box_at_scale(cells_of(j, own), fine, coarse), coarse, fine);
        if (wide_volume(part.box) > (double)MAX_SAMPLES)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "a block is beyond the limit of 2^50 cells");
        if (hblock_box_volume(part.box))
            *APPEND(b, parts) = part;
    }
    TRY(cut_overlaps(b, &parts));
    j->levels->patches = NEW(b, patch, parts.count + 1);
    for (const stored_block *part = parts.items; part < parts.items + parts.count; part++) {
        double lo[3], hi[3];
        for (int a = 0; a < 3; a++) {
            lo[a] = (double)part->box.lo[a];
            hi[a] = (double)part->box.hi[a];
        }
        TRY(add_patch(b, j->levels, part->level, part->start[0], lo, hi));
    }
    return find_leaves(b, j->levels);
}

static void add_to_field(const joining *j, const level_source sources[], stored_field *field)
{
    stored_field *part = new_field(j->builder, field->key);
    add_patch_component(j->builder, part, (patch_source){j->levels, PATCHES_IN_PLACE, 0, sources});
    const stored_block *first = &j->blocks.items->stored;
    part->components.items->blocks =
        list_blocks(j->builder, memcpy(NEW(j->builder, stored_block, 1), first, sizeof *first), 1);
    for (size_t i = 0; i < j->blocks.count; i++)
        if (j->blocks.items[i].stored.dataset->element.type != first->dataset->element.type)
            part->type = HBLOCK_FLOAT64;
    for (int a = 0; j->kind == ORIGIN_POINT && a < 3; a++)
        part->size[a] += !part->lacks_axis[a];
    merge_field(j->builder, field, part);
    field->centering = j->kind == ORIGIN_POINT ? CENTERING_POINTS : CENTERING_CELLS;
    field->geometry = part->geometry;
}

hblock_status join_blocks(builder *b, placed_blocks blocks, bool is_guess, origin_kind *kind,
                          stored_field *field)
{
    joining j = {b, blocks, .kind = *kind};
    TRY(new_hierarchy(b, (int64_t)blocks.count, &j.levels));
    j.boxes = NEW(b, stored_block, blocks.count);
    TRY(find_levels(&j));
    TRY(settle_kind(&j));
    TRY(span_domain(&j));
    j.levels->has_points = j.kind == ORIGIN_POINT;
    j.index = list_blocks(
        b, memcpy(NEW(b, stored_block, blocks.count), j.boxes, blocks.count * sizeof *j.boxes),
        blocks.count);
    if (is_guess && !look_like_blocks(&j))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "its datasets are no blocks of one field");
    level_source *sources = NEW(b, level_source, (size_t)j.levels->level_count);
    TRY(share_samples(&j, sources));
    TRY(add_patches(&j));
    add_to_field(&j, sources, field);
    *kind = j.kind;
    return HBLOCK_OK;
}
