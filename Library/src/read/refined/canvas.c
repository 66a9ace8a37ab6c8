/*
 * 1. Each leaf that meets a canvas gives a stroke, or several if it is large.
 * 2. When there are enough for the threads' caches, their cells are read together.
 * 3. The strokes are painted on threads, except for those that add to a cell. These keep the order
 * of the leaves, so their sum does not depend on the cuts.
 */
#include "read/refined/refined.h"

#include "base/buffer.h"
#include "read/component.h"
#include "read/refined/refined.h"
#include "read/slicing.h"

#include <math.h>
#include <stdlib.h>

#define STROKE_BYTES MIB
#define LARGE_CANVAS_BYTES (16 * MIB)

typedef struct {
    const component_read *read;
    cell_measure measure;
    hblock_error *error;
    stroke canvas; /* The target, its scale and its samples, between two seams. */
    portion portions[MAX_PORTIONS];
    stroke strokes[MAX_PORTIONS];
    size_t count;
    int64_t bytes;
    scratch memory;
} painting;

static hblock_status paint_batch(painting *work)
{
    const size_t count = work->count;
    if (count == 0)
        return HBLOCK_OK;
    char *cells = scratch_reserve(&work->memory, (size_t)work->bytes);
    work->count = 0;
    work->bytes = 0;
    TRY(cells ? read_portions(work->read, work->portions, count, cells, work->error)
              : FAIL_MEMORY(work->error));
    for (size_t i = 0; i < count; i++)
        work->strokes[i].source = work->portions[i].cells;
#pragma omp parallel for num_threads(work->read->shared->job.threads) schedule(guided)
    for (size_t i = 0; i < count; i++)
        if (!work->strokes[i].adds)
            paint(&work->measure, work->read->type, &work->strokes[i]);
    for (size_t i = 0; i < count; i++)
        if (work->strokes[i].adds)
            paint(&work->measure, work->read->type, &work->strokes[i]);
    return HBLOCK_OK;
}

static bool covers_cells_in_part(const painting *work, const stored_block *leaf)
{
    return !box_fits_scale(leaf->box, work->measure.levels->scale[leaf->level],
                           work->canvas.target_scale);
}

static hblock_status add_stroke(painting *work, const stored_block *leaf, hblock_box samples)
{
    stroke move = work->canvas;
    move.source_scale = work->measure.levels->scale[leaf->level];
    const hblock_box cells =
        box_at_scale(stored_box_of(&move.samples, samples), move.target_scale, move.source_scale);
    const portion part = {patch_of(work->measure.levels, leaf),
                          .cells.box = box_intersect(cells, leaf->box)};
    const int64_t bytes = portion_bytes(work->read, &part);
    for (int a = 2; a >= 0 && max64(bytes, hblock_box_volume(samples)) > STROKE_BYTES; a--) {
        hblock_box rest = samples;
        if (samples.hi[a] - samples.lo[a] == 1)
            continue;
        samples.hi[a] = rest.lo[a] = (samples.lo[a] + samples.hi[a]) / 2;
        TRY(add_stroke(work, leaf, samples));
        return add_stroke(work, leaf, rest);
    }
    move.target = box_memory_part(move.target, samples);
    move.adds = covers_cells_in_part(work, leaf);
    work->strokes[work->count] = move;
    work->portions[work->count++] = part;
    work->bytes += bytes;
    const bool is_full = work->count == MAX_PORTIONS ||
                         work->bytes >= 2 * STROKE_BYTES * work->read->shared->job.threads;
    return is_full ? paint_batch(work) : HBLOCK_OK;
}

static hblock_box samples_meeting(const painting *work, const stored_block *leaf)
{
    const hblock_box cells = box_at_scale(leaf->box, work->measure.levels->scale[leaf->level],
                                          work->canvas.target_scale);
    return box_intersect(work->canvas.target.box, samples_within(&work->canvas.samples, cells));
}

static hblock_status clear_shared_cells(const stored_block *leaf, void *context)
{
    const painting *work = context;
    if (covers_cells_in_part(work, leaf) && hblock_box_volume(samples_meeting(work, leaf)))
        fill_with(0, 1, work->read->type,
                  box_memory_part(work->canvas.target, samples_meeting(work, leaf)));
    return HBLOCK_OK;
}

static hblock_status add_leaf(const stored_block *leaf, void *context)
{
    const hblock_box samples = samples_meeting(context, leaf);
    return hblock_box_volume(samples) ? add_stroke(context, leaf, samples) : HBLOCK_OK;
}

/* Neighbouring strokes share their pages. Threads that met on a fresh one would each clear it. */
static void fault_in(const painting *work, box_memory place)
{
    const int64_t height = place.box.hi[1] - place.box.lo[1],
                  rows = height * (place.box.hi[2] - place.box.lo[2]);
    const int64_t step = max64(HUGE_PAGE_BYTES / 2 / place.stride[1], 1);
#pragma omp parallel for num_threads(work->read->shared->job.threads)
    for (int64_t row = 0; row < rows; row += step)
        place.data[row / height * place.stride[2] + row % height * place.stride[1]] = 0;
}

static hblock_status add_canvas(painting *work, const canvas *own)
{
    const hierarchy *levels = work->measure.levels;
    const bool is_large =
        hblock_box_volume(own->place.box) * own->place.stride[0] > LARGE_CANVAS_BYTES;
    if (is_large)
        fault_in(work, own->place);
    if (levels->has_gaps)
        fill_with(NAN, 1, work->read->type, own->place);
    for (seam_walk walk = {own->samples, .box = own->place.box}; seam_walk_next(&walk);) {
        work->canvas = (stroke){.target = seam_walk_place(&walk, own->place),
                                .target_scale = own->scale,
                                .samples = walk.samples,
                                .is_past_cache = is_large};
        const hblock_box cells = stored_box_of(&walk.samples, work->canvas.target.box);
        if (levels->splits_cells)
            leaves_meeting(levels, cells, own->scale, clear_shared_cells, work);
        TRY(leaves_meeting(levels, cells, own->scale, add_leaf, work));
    }
    return HBLOCK_OK;
}

hblock_status fill_canvases(const component_read *read, const canvas canvases[], size_t count,
                            hblock_error *error)
{
    for (size_t i = 0; read->from->is_padding && i < count; i++)
        fill_with(0, 1, read->type, canvases[i].place);
    if (read->from->is_padding)
        return HBLOCK_OK;
    if (read->from->patches->levels->has_points) {
        for (size_t i = 0; i < count; i++)
            TRY(fill_points(read, &canvases[i], error));
        return HBLOCK_OK;
    }
    painting *work = calloc(1, sizeof *work);
    if (!work)
        return FAIL_MEMORY(error);
    work->read = read;
    work->measure = (cell_measure){read->from->patches->levels, read->field.mesh, NULL};
    work->error = error;
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++)
        status = add_canvas(work, &canvases[i]);
    if (status == HBLOCK_OK)
        status = paint_batch(work);
    hblock_buffer_release(work->memory.data);
    free(work);
    return status;
}
