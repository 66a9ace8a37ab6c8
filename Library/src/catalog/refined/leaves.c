#include "catalog/refined/patches.h"

#include "base/box.h"
#include "catalog/lists.h"

#include <inttypes.h>
#include <math.h>

hblock_status new_hierarchy(builder *b, int64_t patch_count, hierarchy **made)
{
    if (patch_count < 1 || patch_count > MAX_PATCHES)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it has %" PRId64 " blocks; there must be one, and the limit is 2^24",
                    patch_count);
    *made = NEW(b, hierarchy, 1);
    **made = (hierarchy){1,
                         {{1, 1, 1}},
                         {1, 1, 1},
                         .geometry = geometry_default(),
                         .patches = NEW(b, patch, (size_t)patch_count)};
    return HBLOCK_OK;
}

hblock_status add_level(builder *b, hierarchy *levels, const double ratio[3])
{
    const int level = levels->level_count;
    for (int a = 0; a < 3; a++) {
        const double whole = round(ratio[a]);
        if (!(whole >= 1 && fabs(ratio[a] - whole) < 1e-3))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "level %d is %g times as fine as the one before, which is no whole number",
                        level, ratio[a]);
        if (level == MAX_LEVELS || whole * (double)(levels->scale[level - 1][a] * levels->size[a]) >
                                       (double)MAX_LEVEL_CELLS)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "level %d is beyond the limit of %d levels, or of 2^40 cells on an axis",
                        level, MAX_LEVELS);
        levels->scale[level][a] = levels->scale[level - 1][a] * (int64_t)whole;
    }
    levels->level_count++;
    return HBLOCK_OK;
}

hblock_status halve_until(builder *b, hierarchy *levels, double level)
{
    if (!(level >= 0))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "a block has the level %g", level);
    double ratio[3];
    for (int a = 0; a < 3; a++)
        ratio[a] = levels->size[a] > 1 ? 2 : 1;
    while (levels->level_count <= level)
        TRY(add_level(b, levels, ratio));
    return HBLOCK_OK;
}

hblock_status span_axis(builder *b, hierarchy *levels, int axis, double cells, double low,
                        double high)
{
    if (!(cells >= 1 && cells <= (double)MAX_LEVEL_CELLS && isfinite(high - low) && high > low))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "on %c, its domain has %g cells from %g to %g",
                    axis_letter(axis), cells, low, high);
    levels->size[axis] = llround(cells);
    levels->geometry.axes[axis] =
        (axis_geometry){low, (high - low) / round(cells), .is_stated = true};
    return HBLOCK_OK;
}

hblock_status new_faces(builder *b, const hierarchy *levels, int axis, double **faces,
                        int64_t *count)
{
    *count = levels->size[axis] * levels->scale[levels->level_count - 1][axis] + 1;
    if (*count > MAX_LIST_LENGTH)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "%c is stretched, and its finest level has more cells than the limit of 2^24",
                    axis_letter(axis));
    *faces = NEW(b, double, (size_t)*count);
    for (int64_t i = 0; i < *count; i++)
        (*faces)[i] = NAN;
    return HBLOCK_OK;
}

hblock_status take_faces(builder *b, hierarchy *levels, int axis, double faces[])
{
    axis_geometry *made = &levels->geometry.axes[axis];
    const int64_t fineness = levels->scale[levels->level_count - 1][axis],
                  cells = levels->size[axis];
    for (int64_t end = 0; end <= cells; end += cells)
        if (isnan(faces[end * fineness]))
            faces[end * fineness] = axis_position(made, end);
    for (int64_t known = 0, i = 1; i <= cells * fineness; i++) {
        if (isnan(faces[i]))
            continue;
        if (!(faces[i] > faces[known]) || !isfinite(faces[i] - faces[known]))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "its faces on %c do not rise",
                        axis_letter(axis));
        for (int64_t k = known + 1; k < i; k++)
            faces[k] = faces[known] +
                       (faces[i] - faces[known]) * (double)(k - known) / (double)(i - known);
        known = i;
    }
    double *coarse = NEW(b, double, (size_t)cells + 1);
    for (int64_t i = 0; i <= cells; i++)
        coarse[i] = faces[i * fineness];
    made->positions = coarse;
    made->count = cells + 1;
    made->fine = faces;
    made->fineness = fineness;
    return HBLOCK_OK;
}

hblock_status add_patch(builder *b, hierarchy *levels, int level, int64_t entry, const double lo[3],
                        const double hi[3])
{
    patch *added = &levels->patches[levels->patch_count++];
    *added = (patch){.level = level, .entry = entry};
    double volume = 1;
    for (int a = 0; a < 3; a++) {
        if (!(lo[a] >= 0 && hi[a] >= lo[a] + 1 &&
              hi[a] <= (double)(levels->size[a] * levels->scale[level][a])) ||
            (volume *= hi[a] - lo[a]) > (double)MAX_SAMPLES)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "block %" PRId64
                        " of level %d is empty, too large, or outside the domain on %c",
                        entry, level, axis_letter(a));
        added->box.lo[a] = (int64_t)lo[a];
        added->box.hi[a] = (int64_t)hi[a];
    }
    return HBLOCK_OK;
}

typedef struct {
    int64_t own;
    const stored_block *found;
} neighbour_search;

/* The first find ends the search. */
static hblock_status take_other(const stored_block *block, void *context)
{
    neighbour_search *search = context;
    if (block->start[0] == search->own)
        return HBLOCK_OK;
    search->found = block;
    return HBLOCK_ERROR_FORMAT;
}

const stored_block *find_other(const hierarchy *levels, const block_list *patches,
                               const stored_block *part, int first_level, int last_level)
{
    neighbour_search search = {.own = part->start[0]};
    for (int level = first_level; !search.found && level <= last_level; level++)
        blocks_meeting(patches, level,
                       box_at_scale(part->box, levels->scale[part->level], levels->scale[level]),
                       take_other, &search);
    return search.found;
}

static void add_rest(builder *b, stored_block part, hblock_box covered, box_list *waiting)
{
    for (int a = 2; a >= 0; a--) {
        stored_block below = part, above = part;
        below.box.hi[a] = part.box.lo[a] = covered.lo[a];
        above.box.lo[a] = part.box.hi[a] = covered.hi[a];
        if (hblock_box_volume(below.box))
            *APPEND(b, *waiting) = below;
        if (hblock_box_volume(above.box))
            *APPEND(b, *waiting) = above;
    }
}

static hblock_status take_earlier(const stored_block *block, void *context)
{
    return block->start[1] < ((neighbour_search *)context)->own ? take_other(block, context)
                                                                : HBLOCK_OK;
}

static void drop_empty(box_list *parts)
{
    size_t kept = 0;
    for (size_t i = 0; i < parts->count; i++)
        if (hblock_box_volume(parts->items[i].box))
            parts->items[kept++] = parts->items[i];
    parts->count = kept;
}

hblock_status cut_overlaps(builder *b, box_list *parts)
{
    const size_t count = parts->count;
    if (count < 2)
        return HBLOCK_OK;
    stored_block *all = NEW(b, stored_block, count);
    for (size_t i = 0; i < count; i++) {
        parts->items[i].start[1] = (int64_t)i;
        all[i] = (stored_block){
            .box = parts->items[i].box, .level = parts->items[i].level, .start = {-1, (int64_t)i}};
    }
    const block_list index = list_blocks(b, all, count);
    for (size_t i = 0; i < parts->count; i++) {
        const stored_block part = parts->items[i];
        neighbour_search search = {.own = part.start[1]};
        blocks_meeting(&index, part.level, part.box, take_earlier, &search);
        if (!search.found)
            continue;
        if (parts->count > 256 * count)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "too many of its blocks overlap");
        parts->items[i].box = (hblock_box){0};
        add_rest(b, part, box_intersect(part.box, search.found->box), parts);
    }
    drop_empty(parts);
    return HBLOCK_OK;
}

/* A part that is cut stays in the list with no cells, and its rest goes to the list's end. */
static hblock_status cut_out_finer(builder *b, const hierarchy *levels, const block_list *patches,
                                   box_list *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        const stored_block part = parts->items[i];
        const stored_block *finer =
            find_other(levels, patches, &part, part.level + 1, levels->level_count - 1);
        if (!finer)
            continue;
        const int64_t *coarse = levels->scale[part.level], *fine = levels->scale[finer->level];
        const hblock_box shared = box_intersect(box_at_scale(part.box, coarse, fine), finer->box);
        if (!box_fits_scale(shared, fine, coarse))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "a block of level %d covers a cell of level %d only in part", finer->level,
                        part.level);
        if (parts->count > 2 * MAX_PATCHES)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "its blocks cut each other into more parts than the limit of 2^25");
        parts->items[i].box = (hblock_box){0};
        add_rest(b, part, box_at_scale(shared, fine, coarse), parts);
    }
    return HBLOCK_OK;
}

static void survey_leaves(builder *b, hierarchy *levels)
{
    long double covered[MAX_LEVELS] = {0}, total = 0;
    for (const stored_block *leaf = levels->leaves.items;
         leaf < levels->leaves.items + levels->leaves.count; leaf++) {
        levels->splits_cells |=
            !box_fits_scale(leaf->box, levels->scale[leaf->level], levels->scale[0]);
        covered[leaf->level] += (long double)hblock_box_volume(leaf->box);
        levels->fingerprint = hash_numbers(
            hash_numbers(hash_number(levels->fingerprint, leaf->level), leaf->box.lo, 3),
            leaf->box.hi, 3);
    }
    for (int level = 0; level < levels->level_count; level++) {
        for (int a = 0; a < 3; a++)
            covered[level] /= (long double)(levels->scale[level][a] * levels->size[a]);
        total += covered[level];
    }
    levels->has_gaps = total < 1 - 1e-17L;
    if (levels->has_gaps)
        add_note(b, "The blocks do not fill the domain. At a Level, the cells between them are "
                    "missing values");
}

hblock_status find_leaves(builder *b, hierarchy *levels)
{
    if (levels->patch_count == 0)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "it has no block");
    if (b->is_rehearsal)
        return HBLOCK_OK;
    box_list parts = {NEW(b, stored_block, levels->patch_count), levels->patch_count};
    for (size_t i = 0; i < parts.count; i++)
        parts.items[i] = (stored_block){.box = levels->patches[i].box,
                                        .level = levels->patches[i].level,
                                        .start = {(int64_t)i}};
    levels->leaves = list_blocks(b, parts.items, parts.count);
    bool is_nested = false;
    for (const stored_block *own = parts.items; own < parts.items + parts.count; own++) {
        if (find_other(levels, &levels->leaves, own, own->level, own->level))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "block %" PRId64 " of level %d overlaps another of that level",
                        patch_of(levels, own)->entry, own->level);
        is_nested = is_nested || find_other(levels, &levels->leaves, own, own->level + 1,
                                            levels->level_count - 1);
    }
    if (is_nested) {
        box_list cut = {0};
        for (size_t i = 0; i < parts.count; i++)
            *APPEND(b, cut) = parts.items[i];
        TRY(cut_out_finer(b, levels, &levels->leaves, &cut));
        drop_empty(&cut);
        levels->leaves = list_blocks(b, cut.items, cut.count);
    }
    survey_leaves(b, levels);
    return HBLOCK_OK;
}
