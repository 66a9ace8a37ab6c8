/* Each rank's box of the new image is painted by all ranks, from their own blocks, and merged. */
#include "base/box.h"
#include "base/numbers.h"
#include "base/types.h"
#include "front/guards/guards.h"

#include <math.h>
#include <stdlib.h>

/* All ranks' images of a volume together. */
#define MOST_BYTES GIB

typedef struct {
    const hblock_comm *comm;
    const hblock_input *input;
    double low[3], high[3], spacing[3]; /* Along the images' own axes. */
    int64_t cells[3];                   /* 0 on a flat axis. */
    array_list arrays;
    hblock_error *error;
} gathering;

/* Sets `is_image` if all blocks on all ranks are images, and there is one. */
static hblock_status measure(gathering *work, double direction[9], bool *is_image)
{
    enum { LOW = 0, HIGH = 3, SPACING = 6, DIRECTION = 9, IS_OTHER = 18, COUNT };
    double most[COUNT]; /* Some are negated, so that one maximum serves. */
    for (int i = 0; i < COUNT; i++)
        most[i] = -INFINITY;
    for (int64_t b = 0; b < work->input->block_count; b++) {
        const hblock_output_block *shape = work->input->blocks[b].shape;
        most[IS_OTHER] = fmax(most[IS_OTHER], shape->kind != HBLOCK_OUTPUT_IMAGE);
        memcpy(most + DIRECTION, shape->direction, sizeof shape->direction);
        for (int a = 0; a < 3; a++) {
            most[LOW + a] = fmax(most[LOW + a], -image_position(shape, a, shape->extent[2 * a]));
            most[HIGH + a] =
                fmax(most[HIGH + a], image_position(shape, a, shape->extent[2 * a + 1]));
            most[SPACING + a] = fmax(most[SPACING + a], -shape->spacing[a]);
        }
    }
    TRY(comm_reduce(work->comm, HBLOCK_REDUCE_MAX, most, COUNT, work->error));
    *is_image =
        most[IS_OTHER] == 0 && most[SPACING] < 0 && most[SPACING + 1] < 0 && most[SPACING + 2] < 0;
    memcpy(direction, most + DIRECTION, 9 * sizeof *direction);
    for (int a = 0; *is_image && a < 3; a++) {
        work->low[a] = -most[LOW + a];
        work->high[a] = most[HIGH + a];
        work->spacing[a] = -most[SPACING + a];
        work->cells[a] = llround((work->high[a] - work->low[a]) / work->spacing[a]);
    }
    return HBLOCK_OK;
}

/* Returns whether it had to take wider cells. */
static bool fit_in_memory(gathering *work)
{
    double bytes = 1;
    for (size_t i = 0; i < work->arrays.count; i++)
        bytes +=
            (double)hblock_type_size(work->arrays.items[i].type) * work->arrays.items[i].components;
    int64_t *cells = work->cells;
    bool is_coarser = false;
    for (; bytes * (double)(cells[0] + 1) * (double)(cells[1] + 1) * (double)(cells[2] + 1) >
           (double)MOST_BYTES;
         is_coarser = true)
        for (int a = 0; a < 3; a++)
            if (cells[a] > 1) {
                cells[a] = ceil_div(cells[a], 2);
                work->spacing[a] = (work->high[a] - work->low[a]) / (double)cells[a];
            }
    return is_coarser;
}

/* The block's sample that lies at a sample of the new image, or -1. A block has its lower face, and
 * its upper one only where the mesh ends. */
static int64_t source_index(const gathering *work, const hblock_output_block *shape, int a,
                            bool on_cells, int64_t index)
{
    const int64_t cells = shape->extent[2 * a + 1] - shape->extent[2 * a];
    if (work->cells[a] == 0)
        return 0;
    const double at = (work->low[a] + ((double)index + 0.5 * on_cells) * work->spacing[a] -
                       image_position(shape, a, shape->extent[2 * a])) /
                      shape->spacing[a],
                 slack = 1e-4 * fmin(work->spacing[a] / shape->spacing[a], 1);
    if (at < -slack ||
        at >= (double)cells + (!on_cells && index == work->cells[a] ? slack : -slack))
        return -1;
    return on_cells ? (int64_t)(at + slack) : llround(at);
}

/* `sources` has room for a row. `painted` gets a 1 for each sample that gets a value. */
static void paint_block(const gathering *work, const hblock_input_block *block,
                        const hblock_output_array *wanted, box_memory target, uint8_t painted[],
                        int64_t sources[])
{
    const hblock_output_array *own = array_named(block, wanted->name, wanted->on_cells);
    const box_memory from = box_memory_dense(box_of_block(block, wanted->on_cells), NULL, 1);
    if (!own || own->type != wanted->type || own->components != wanted->components ||
        own->samples != hblock_box_volume(from.box))
        return;
    const hblock_output_block *shape = block->shape;
    const uint8_t *marks = marks_of(block, wanted->on_cells);
    hblock_box part = target.box;
    for (int a = 0; a < 3; a++) {
        part.lo[a] = max64(
            part.lo[a], (int64_t)((image_position(shape, a, shape->extent[2 * a]) - work->low[a]) /
                                  work->spacing[a]) -
                            1);
        part.hi[a] =
            min64(part.hi[a],
                  (int64_t)((image_position(shape, a, shape->extent[2 * a + 1]) - work->low[a]) /
                            work->spacing[a]) +
                      2);
    }
    for (int64_t x = part.lo[0]; x < part.hi[0]; x++)
        sources[x - part.lo[0]] = source_index(work, shape, 0, wanted->on_cells, x);
    const int64_t bytes = target.stride[0];
    for (int64_t z = part.lo[2]; z < part.hi[2]; z++)
        for (int64_t y = part.lo[1]; y < part.hi[1]; y++) {
            const int64_t k = source_index(work, shape, 2, wanted->on_cells, z),
                          j = source_index(work, shape, 1, wanted->on_cells, y),
                          row = ((z - target.box.lo[2]) * target.stride[2] +
                                 (y - target.box.lo[1]) * target.stride[1]) /
                                    bytes -
                                target.box.lo[0];
            for (int64_t x = part.lo[0]; k >= 0 && j >= 0 && x < part.hi[0]; x++) {
                const int64_t i = sources[x - part.lo[0]],
                              source = i + j * from.stride[1] + k * from.stride[2];
                if (i >= 0 && (painted[row + x] = !marks || !marks[source]))
                    memcpy(target.data + (row + x) * bytes,
                           (const char *)own->values + source * bytes, (size_t)bytes);
            }
        }
}

/* Collective. `*values` gets a buffer, even after a failure. What no block has is NaN. */
static hblock_status gather_array(const gathering *work, const hblock_output_array *wanted,
                                  hblock_box box, void **values)
{
    const size_t samples = (size_t)hblock_box_volume(box), size = hblock_type_size(wanted->type),
                 bytes = size * (size_t)wanted->components;
    uint8_t *painted = *values = hblock_buffer_create(samples * (bytes + 1));
    int64_t *sources = malloc((size_t)(box.hi[0] - box.lo[0] + 1) * sizeof *sources);
    const hblock_status status =
        agree(work->comm, painted && sources ? HBLOCK_OK : FAIL_MEMORY(work->error), work->error);
    for (int64_t b = 0; status == HBLOCK_OK && b < work->input->block_count; b++)
        paint_block(work, &work->input->blocks[b], wanted, box_memory_dense(box, *values, bytes),
                    painted + samples * bytes, sources);
    free(sources);
    TRY(status);
    TRY(comm_merge(work->comm, *values, samples * (bytes + 1), work->error));
    for (size_t i = 0; type_is_float(wanted->type) && i < samples; i++)
        for (size_t c = 0; !painted[samples * bytes + i] && c < bytes; c += size)
            store_doubles(wanted->type, &(double){NAN}, 1, (char *)*values + i * bytes + c,
                          (ptrdiff_t)size);
    return HBLOCK_OK;
}

static hblock_status gather_box(const gathering *work, hblock_box cells, bool is_own,
                                guard_changes *made)
{
    hblock_box points = cells;
    for (size_t a = 0; a < 3; a++) {
        points.hi[a] += work->cells[a] > 0;
        if (is_own) {
            made->grid.extent[2 * a] = (int)points.lo[a];
            made->grid.extent[2 * a + 1] = (int)points.hi[a] - 1;
        }
    }
    for (size_t i = 0; i < work->arrays.count; i++) {
        hblock_output_array *array = &work->arrays.items[i];
        void *values;
        const hblock_status status =
            gather_array(work, array, array->on_cells ? cells : points, &values);
        if (is_own) {
            array->values = values;
            array->samples = hblock_box_volume(array->on_cells ? cells : points);
        } else {
            hblock_buffer_release(values);
        }
        TRY(status);
    }
    return HBLOCK_OK;
}

hblock_status gather_image(const hblock_comm *comm, const hblock_input *input, int axis,
                           int64_t index, guard_changes *made, hblock_error *error)
{
    gathering work = {comm, input, .error = error};
    hblock_output_block *image = &made->grid;
    bool is_image;
    TRY(measure(&work, image->direction, &is_image));
    if (!is_image)
        return HBLOCK_OK;
    TRY(share_arrays(comm, input, false, &made->memory, &work.arrays, error));
    if (axis < 0 && fit_in_memory(&work))
        made->shown.warning = "The volume is drawn with wider cells than the finest. For all of "
                              "them, choose a Level and a Region, or the Distribution Block";
    hblock_layout_spec spec = {.ranks = axis < 0 ? hblock_comm_size(comm) : 1};
    for (size_t a = 0; a < 3; a++) {
        spec.size[a] = max64(work.cells[a], 1);
        image->spacing[a] = work.spacing[a];
        image->extent[2 * a + 1] = -1;
        for (size_t along = 0; along < 3; along++)
            image->origin[a] += image->direction[3 * a + along] * work.low[along];
        made->shown.whole_extent[2 * a] = 0;
        made->shown.whole_extent[2 * a + 1] = (int)work.cells[a];
    }
    made->arrays = work.arrays.items;
    image->array_count = (int)work.arrays.count;
    made->shown.has_whole_extent = true;
    made->shown.grid = (hblock_input_block){image, made->arrays};
    hblock_layout *layout;
    hblock_status status = agree(comm, hblock_layout_create(&spec, &layout, error), error);
    for (int rank = 0; status == HBLOCK_OK && rank < spec.ranks; rank++) {
        hblock_box cells = hblock_layout_box(layout, rank, 0, NULL);
        if (axis >= 0)
            cells.hi[axis] = (cells.lo[axis] = clamp64(index, 0, spec.size[axis] - 1)) + 1;
        if (hblock_box_volume(cells))
            status = gather_box(&work, cells, rank == hblock_comm_rank(comm), made);
    }
    hblock_layout_destroy(&layout);
    return status;
}
