/*
 * Refined fields whose samples are points. A point takes the sample that the finest leaf has in its
 * place. Where that leaf is coarser, it takes the value that the leaf's cell shows there.
 */
#include "read/refined/refined.h"

#include "base/numbers.h"
#include "read/slicing.h"

#include <math.h>
#include <stdlib.h>

#define MOST_SCRATCH_POINTS (256 * KIB)

typedef struct {
    const component_read *read;
    const hierarchy *levels;
    hblock_error *error;
    canvas target; /* Between two seams. */
    int first_level;
} point_filling;

static const stored_component *stored_at(const point_filling *work, int level)
{
    return work->read->from->patches->sources[level].whole;
}

/* The points at one scale that enclose a box of points at another. */
static hblock_box points_around(hblock_box box, const int64_t from[3], const int64_t to[3])
{
    for (int a = 0; a < 3; a++)
        box.hi[a]--;
    box = box_at_scale(box, from, to);
    for (int a = 0; a < 3; a++)
        box.hi[a]++;
    return box;
}

typedef struct {
    hblock_box box;
    double covered;
} coverage;

static hblock_status add_coverage(const stored_block *block, void *context)
{
    coverage *found = context;
    found->covered += (double)hblock_box_volume(box_intersect(found->box, block->box));
    return HBLOCK_OK;
}

static bool is_stored(const point_filling *work, int level, hblock_box box)
{
    coverage found = {box, 0};
    blocks_meeting(&stored_at(work, level)->blocks, 0, box, add_coverage, &found);
    return found.covered == wide_volume(box);
}

/* The level is at least as fine as the canvas. */
static hblock_status read_stored(const point_filling *work, int level, canvas onto)
{
    component_read own = *work->read;
    own.from = stored_at(work, level);
    own.field.samples = *onto.samples;
    for (int a = 0; a < 3; a++) {
        own.field.samples.axes[a].first *= work->levels->scale[level][a] / onto.scale[a];
        own.field.samples.axes[a].step *= work->levels->scale[level][a] / onto.scale[a];
    }
    return read_component(&own, onto.place.box, &onto.place, 1, work->error);
}

typedef struct {
    ptrdiff_t offset; /* Of the source's point at or below it. */
    double beyond;    /* In cells of the source. */
} source_place;

static source_place place_of(const canvas *from, const canvas *onto, int a, int64_t sample)
{
    const int64_t index = onto->samples->axes[a].first + sample * onto->samples->axes[a].step,
                  parts = max64(onto->scale[a] / from->scale[a], 1),
                  below = index / parts * max64(from->scale[a] / onto->scale[a], 1);
    return (source_place){(below - from->place.box.lo[a]) * from->place.stride[a],
                          (double)(index % parts) / (double)parts};
}

/* A neighbour with no weight is not touched: it may be missing, or lie outside the source. */
static double blend(hblock_type type, const box_memory *source, const char *at,
                    const source_place places[3], int a)
{
    while (a >= 0 && places[a].beyond == 0)
        a--;
    if (a < 0)
        return type == HBLOCK_FLOAT32 ? *(const float *)at : *(const double *)at;
    return (1 - places[a].beyond) * blend(type, source, at, places, a - 1) +
           places[a].beyond * blend(type, source, at + source->stride[a], places, a - 1);
}

static void interpolate(const component_read *read, const canvas *from, const canvas *onto)
{
    const box_memory *to = &onto->place;
    const int64_t height = to->box.hi[1] - to->box.lo[1],
                  rows = height * (to->box.hi[2] - to->box.lo[2]);
#pragma omp parallel for num_threads(read->shared->job.threads) if (rows > 256)
    for (int64_t row = 0; row < rows; row++) {
        source_place places[3] = {{0},
                                  place_of(from, onto, 1, to->box.lo[1] + row % height),
                                  place_of(from, onto, 2, to->box.lo[2] + row / height)};
        char *at = to->data + row % height * to->stride[1] + row / height * to->stride[2];
        for (int64_t x = to->box.lo[0]; x < to->box.hi[0]; x++, at += to->stride[0]) {
            places[0] = place_of(from, onto, 0, x);
            const double value =
                blend(read->type, &from->place,
                      from->place.data + places[0].offset + places[1].offset + places[2].offset,
                      places, 2);
            if (read->type == HBLOCK_FLOAT32)
                *(float *)at = (float)value;
            else
                *(double *)at = value;
        }
    }
}

typedef struct {
    const point_filling *work;
    int level;
    canvas onto;
} overlay;

static hblock_status lay_over(const stored_block *block, void *context)
{
    const overlay *over = context;
    canvas part = over->onto;
    part.place = box_memory_part(part.place, box_intersect(part.place.box, block->box));
    return read_stored(over->work, over->level, part);
}

/* A patch may reach a little beyond the points of its level. The level before then gives them. */
static hblock_status paint_level(const point_filling *work, int level, canvas onto)
{
    const int64_t *scale = work->levels->scale[level];
    const hblock_box hull =
        points_around(stored_box_of(onto.samples, onto.place.box), onto.scale, scale);
    const bool is_whole = is_stored(work, level, hull);
    if (is_whole && scale[0] >= onto.scale[0] && scale[1] >= onto.scale[1] &&
        scale[2] >= onto.scale[2])
        return read_stored(work, level, onto);
    for (int a = 2; a >= 0 && wide_volume(hull) > MOST_SCRATCH_POINTS; a--) {
        hblock_box lower = onto.place.box, upper = lower;
        if (lower.hi[a] - lower.lo[a] == 1)
            continue;
        lower.hi[a] = upper.lo[a] = (lower.lo[a] + lower.hi[a]) / 2;
        TRY(paint_level(work, level,
                        (canvas){onto.scale, onto.samples, box_memory_part(onto.place, lower)}));
        return paint_level(work, level,
                           (canvas){onto.scale, onto.samples, box_memory_part(onto.place, upper)});
    }
    const size_t element = hblock_type_size(work->read->type);
    void *values = malloc((size_t)hblock_box_volume(hull) * element);
    if (!values)
        return FAIL_MEMORY(work->error);
    const sampling all = {{{0, 1, hull.hi[0], 0}, {0, 1, hull.hi[1], 0}, {0, 1, hull.hi[2], 0}}};
    overlay own = {work, level, {scale, &all, box_memory_dense(hull, values, element)}};
    hblock_status status = is_whole || level == 0 ? read_stored(work, level, own.onto)
                                                  : paint_level(work, level - 1, own.onto);
    if (status == HBLOCK_OK && !is_whole && level > 0)
        status = blocks_meeting(&stored_at(work, level)->blocks, 0, hull, lay_over, &own);
    if (status == HBLOCK_OK)
        interpolate(work->read, &own.onto, &onto);
    free(values);
    return status;
}

static hblock_status paint_leaf(const stored_block *leaf, void *context)
{
    const point_filling *work = context;
    const int64_t *own = work->levels->scale[leaf->level], *wanted = work->target.scale;
    hblock_box points;
    for (int a = 0; a < 3; a++) {
        const int64_t more = max64(wanted[a] / own[a], 1), fewer = max64(own[a] / wanted[a], 1);
        points.lo[a] = ceil_div(leaf->box.lo[a] * more, fewer);
        points.hi[a] = leaf->box.hi[a] * more / fewer + !work->levels->lacks_axis[a];
    }
    canvas part = work->target;
    const hblock_box samples = box_intersect(part.place.box, samples_within(part.samples, points));
    if (leaf->level < work->first_level || hblock_box_volume(samples) == 0)
        return HBLOCK_OK;
    part.place = box_memory_part(part.place, samples);
    return paint_level(work, leaf->level, part);
}

hblock_status fill_points(const component_read *read, const canvas *onto, hblock_error *error)
{
    const hierarchy *levels = read->from->patches->levels;
    if (levels->has_gaps)
        fill_with(NAN, 1, read->type, onto->place);
    for (seam_walk walk = {onto->samples, .box = onto->place.box}; seam_walk_next(&walk);) {
        point_filling work = {read,
                              levels,
                              error,
                              {onto->scale, &walk.samples, seam_walk_place(&walk, onto->place)},
                              0};
        hblock_box box = stored_box_of(&walk.samples, work.target.place.box);
        /* If its own level has all of it, one read serves for all leaves that are no finer. */
        for (int level = 0; level < levels->level_count; level++)
            if (memcmp(levels->scale[level], onto->scale, sizeof *levels->scale) == 0 &&
                is_stored(&work, level, box)) {
                TRY(read_stored(&work, level, work.target));
                work.first_level = level + 1;
            }
        for (int a = 0; a < 3; a++)
            box.lo[a]--;
        TRY(leaves_meeting(levels, box, onto->scale, paint_leaf, &work));
    }
    return HBLOCK_OK;
}
