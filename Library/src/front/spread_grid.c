/* One structured grid whose blocks lie on several ranks, whatever made them, as a source of planes.
 */
#include "base/box.h"
#include "base/collective.h"
#include "base/numbers.h"
#include "front/input.h"
#include "jobs/planes.h"
#include "stats/profile.h"

#include <math.h>
#include <stdlib.h>

/* Its boxes count from the first point of the whole. */
typedef struct {
    hblock_input_block given;
    hblock_box boxes[2]; /* Of its points and of its cells. */
    const uint8_t *marks[2];
} spread_block;

typedef struct {
    plane_source planes;
    const hblock_comm *comm;
    spread_block *blocks; /* This rank's. */
    size_t block_count;
    bool is_flat[3]; /* Otherwise the positions are indices. */
} spread_grid;

static int64_t width_of(hblock_box box, int a)
{
    return box.hi[a] - box.lo[a];
}

static spread_block block_of(const hblock_input_block *given)
{
    return (spread_block){*given,
                          {box_of_block(given, false), box_of_block(given, true)},
                          {marks_of(given, false), marks_of(given, true)}};
}

static hblock_box without_outer_ghosts(const spread_block *block)
{
    enum { OUTER = MARK_DUPLICATE | MARK_REFINED_CELL };
    hblock_box inside = block->boxes[0];
    const uint8_t *marks = block->marks[1];
    int64_t first = 0, last = hblock_box_volume(block->boxes[1]) - 1;
    while (marks && first < last && (marks[first] & OUTER) == OUTER)
        first++;
    while (marks && last > first && (marks[last] & OUTER) == OUTER)
        last--;
    for (int a = 0; a < 3; a++) {
        const int64_t cells = width_of(block->boxes[1], a);
        inside.lo[a] += first % cells;
        inside.hi[a] -= cells - 1 - last % cells;
        first /= cells;
        last /= cells;
    }
    return inside;
}

static hblock_status measure(const hblock_comm *comm, spread_grid *grid, hblock_error *error)
{
    double ends[6] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < grid->block_count; i++) {
        const hblock_box inside = without_outer_ghosts(&grid->blocks[i]);
        for (int a = 0; a < 3; a++) { /* The lower ends are negated, so that one maximum serves. */
            ends[a] = fmax(ends[a], (double)-inside.lo[a]);
            ends[3 + a] = fmax(ends[3 + a], (double)inside.hi[a]);
        }
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, ends, 6, error));
    for (int a = 0; a < 3 && isfinite(ends[a]); a++) {
        grid->planes.size[0][a] = (int64_t)(ends[a] + ends[3 + a]);
        const bool has_depth = grid->planes.size[0][a] > 1;
        grid->planes.size[1][a] = grid->planes.size[0][a] - has_depth;
        for (spread_block *block = grid->blocks; block < grid->blocks + grid->block_count;
             block++) {
            block->boxes[1].lo[a] = block->boxes[0].lo[a] += (int64_t)ends[a];
            block->boxes[1].hi[a] = (block->boxes[0].hi[a] += (int64_t)ends[a]) - has_depth;
        }
    }
    size_t kept =
        0; /* A block that is only a face of the whole has no sample that its neighbour lacks. */
    for (size_t i = 0; i < grid->block_count; i++)
        if (hblock_box_volume(grid->blocks[i].boxes[1]))
            grid->blocks[kept++] = grid->blocks[i];
    grid->block_count = kept;
    return HBLOCK_OK;
}

static hblock_status refuse_blocks(hblock_error *error)
{
    return FAIL(
        error, HBLOCK_ERROR_ARGUMENT,
        "the blocks are not parts of one grid: they differ in their spacing, or their extents "
        "overlap in cells that are not marked as ghosts. For a refined mesh, choose a Level");
}

static hblock_status check_overlaps(const hblock_comm *comm, const spread_grid *grid,
                                    hblock_error *error)
{
    double owned = 0;
    for (const spread_block *block = grid->blocks; block < grid->blocks + grid->block_count;
         block++) {
        int64_t count = hblock_box_volume(block->boxes[1]);
        for (int64_t i = count - 1; block->marks[1] && i >= 0; i--)
            count -= block->marks[1][i] & MARK_DUPLICATE;
        owned += (double)count;
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_SUM, &owned, 1, error));
    return owned > (double)grid->planes.size[1][0] * (double)grid->planes.size[1][1] *
                       (double)grid->planes.size[1][2]
               ? refuse_blocks(error)
               : HBLOCK_OK;
}

/* The least and the greatest position in a plane. An image's are measured along its own axis. */
static hblock_range positions_in(const spread_block *block, int axis, int64_t index)
{
    const hblock_output_block *shape = block->given.shape;
    if (shape->kind == HBLOCK_OUTPUT_RECTILINEAR)
        return (hblock_range){shape->coordinates[axis][index], shape->coordinates[axis][index]};
    if (shape->kind == HBLOCK_OUTPUT_IMAGE) {
        const double position = image_position(shape, axis, shape->extent[2 * axis] + index);
        return (hblock_range){position, position};
    }
    const box_memory points = box_memory_dense(block->boxes[0], NULL, 1);
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    hblock_range range = {INFINITY, -INFINITY};
    for (int64_t j = 0; j < width_of(points.box, v); j++)
        for (int64_t i = 0; i < width_of(points.box, u); i++) {
            const int64_t point =
                index * points.stride[axis] + i * points.stride[u] + j * points.stride[v];
            if (!block->marks[0] || !(block->marks[0][point] & MARK_HIDDEN_POINT))
                range = (hblock_range){fmin(range.least, shape->positions[3 * point + axis]),
                                       fmax(range.most, shape->positions[3 * point + axis])};
        }
    return range;
}

static hblock_status locate(const hblock_comm *comm, int a, arena *memory, spread_grid *grid,
                            hblock_error *error)
{
    const int64_t count = grid->planes.size[0][a];
    double *most = ARENA_NEW(memory, double, 2 * (size_t)count + 1);
    grid->planes.positions[a] = most;
    TRY(agree(comm, most ? HBLOCK_OK : FAIL_MEMORY(error), error));
    double *negated_least = most + count, *is_curved = negated_least + count;
    for (int64_t i = 0; i < 2 * count; i++)
        most[i] = -INFINITY;
    for (const spread_block *block = grid->blocks; block < grid->blocks + grid->block_count;
         block++) {
        *is_curved = fmax(*is_curved, block->given.shape->kind == HBLOCK_OUTPUT_CURVED);
        for (int64_t i = max64(block->boxes[0].lo[a], 0); i < min64(block->boxes[0].hi[a], count);
             i++) {
            const hblock_range own = positions_in(block, a, i - block->boxes[0].lo[a]);
            most[i] = fmax(most[i], own.most);
            negated_least[i] = fmax(negated_least[i], -own.least);
        }
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, most, 2 * count + 1, error));
    const double tolerance =
        count > 1 ? 1e-3 * fabs(most[count - 1] - most[0]) / (double)count : INFINITY;
    grid->is_flat[a] = true;
    for (int64_t i = 0; i < count; i++)
        grid->is_flat[a] &= !(most[i] + negated_least[i] > tolerance);
    for (int64_t i = 0; !grid->is_flat[a] && i < count; i++)
        most[i] = (double)i;
    return grid->is_flat[a] || *is_curved > 0 ? HBLOCK_OK : refuse_blocks(error);
}

static hblock_status list_arrays(const hblock_input *input, arena *memory, spread_grid *grid,
                                 hblock_error *error)
{
    array_list list;
    TRY(share_arrays(grid->comm, input, memory, &list, error));
    plane_source *planes = &grid->planes;
    planes->arrays = ARENA_NEW(memory, plane_array, list.count + 1);
    for (const hblock_output_array *array = list.items;
         planes->arrays && array < list.items + list.count; array++)
        planes->arrays[planes->array_count++] =
            (plane_array){array->name, array->on_cells, true, array->components};
    return agree(grid->comm, planes->arrays ? HBLOCK_OK : FAIL_MEMORY(error), error);
}

/* A rank with no block may lack the field data. The reader's latitudes serve on a globe too, but
 * after a filter has cut the mesh, y must serve. */
static hblock_status take_field_data(hblock_weights weights, const hblock_input *input,
                                     spread_grid *grid, hblock_error *error)
{
    double known[4] = {(double)input->period[0], (double)input->period[1], (double)input->period[2],
                       (double)input->latitude_count};
    TRY(comm_reduce(grid->comm, HBLOCK_REDUCE_MAX, known, 4, error));
    plane_source *planes = &grid->planes;
    for (int a = 0; a < 3; a++)
        planes->period[a] = (int64_t)known[a];
    planes->weighs_sphere =
        weights == HBLOCK_WEIGHTS_AUTO ? known[3] > 0 : weights == HBLOCK_WEIGHTS_SPHERE;
    const bool has_list = known[3] == (double)planes->size[0][1];
    planes->latitudes = has_list ? input->latitudes : planes->positions[1];
    if (planes->weighs_sphere && !has_list && !grid->is_flat[1])
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "weights for a sphere need a latitude for each row on y, and this grid is "
                    "curved. Keep the mesh flat, or set Weights to Cartesian");
    return HBLOCK_OK;
}

static hblock_status check_input(const hblock_input *input, hblock_error *error)
{
    for (int64_t i = 0; i < input->block_count; i++)
        if (input->blocks[i].shape->kind == HBLOCK_OUTPUT_UNSTRUCTURED)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "an unstructured mesh has no planes to average");
    return error_pass_on(input->failure, error);
}

static hblock_status survey_grid(hblock_weights weights, const hblock_input *input, arena *memory,
                                 spread_grid *grid, hblock_error *error)
{
    const hblock_comm *comm = grid->comm;
    grid->blocks = ARENA_NEW(memory, spread_block, (size_t)input->block_count + 1);
    TRY(agree(comm, grid->blocks ? check_input(input, error) : FAIL_MEMORY(error), error));
    for (int64_t i = 0; i < input->block_count; i++) {
        grid->blocks[grid->block_count] = block_of(&input->blocks[i]);
        grid->block_count += hblock_box_volume(grid->blocks[grid->block_count].boxes[0]) > 0;
    }
    TRY(measure(comm, grid, error));
    if (grid->planes.size[0][0] == 0)
        return HBLOCK_OK;
    TRY(check_overlaps(comm, grid, error));
    for (int a = 0; a < 3; a++)
        TRY(locate(comm, a, memory, grid, error));
    TRY(take_field_data(weights, input, grid, error));
    return list_arrays(input, memory, grid, error);
}

/* Marks the ghosts and the hidden samples, with a byte for each of the block's. */
static void mark_skipped(const spread_grid *grid, const spread_block *block, bool on_cells,
                         uint8_t skipped[])
{
    const hblock_box box = block->boxes[on_cells], cells = block->boxes[1];
    const uint8_t *cell_marks = block->marks[1], *own_marks = block->marks[on_cells],
                  hidden = on_cells ? MARK_HIDDEN_CELL : MARK_HIDDEN_POINT;
    int64_t last[3], sample = 0;
    for (int a = 0; a < 3; a++)
        last[a] = max64(min64(cells.hi[a], grid->planes.size[1][a]) - 1 - cells.lo[a], 0);
    for (int64_t z = 0; z < width_of(box, 2); z++)
        for (int64_t y = 0; y < width_of(box, 1); y++) {
            const int64_t row =
                (min64(z, last[2]) * width_of(cells, 1) + min64(y, last[1])) * width_of(cells, 0);
            for (int64_t x = 0; x < width_of(box, 0); x++, sample++)
                skipped[sample] =
                    (cell_marks && cell_marks[row + min64(x, last[0])] & MARK_DUPLICATE) ||
                    (own_marks && own_marks[sample] & hidden);
        }
}

/* Each sample counts in one block: a point goes with the cell above it, or else with that below. */
static hblock_status add_block(const spread_grid *grid, const spread_block *block,
                               const plane_subject *of, hblock_box counted, hblock_profile *profile,
                               hblock_error *error)
{
    const bool on_cells = of->arrays[0]->on_cells;
    const hblock_box box = block->boxes[on_cells];
    for (int a = 0; a < 3; a++) {
        counted.lo[a] = max64(block->boxes[1].lo[a], 0);
        if (block->boxes[1].hi[a] < grid->planes.size[1][a])
            counted.hi[a] = block->boxes[1].hi[a];
    }
    hblock_component parts[2] = {0};
    for (int i = 0; i < 2 && of->arrays[i]; i++) {
        const hblock_output_array *own = array_named(&block->given, of->arrays[i]->name, on_cells);
        if (!own || own->components != of->arrays[i]->components ||
            own->samples != hblock_box_volume(box))
            return FAIL(error, HBLOCK_ERROR_MISMATCH, "a block lacks the array %s",
                        of->arrays[i]->name);
        parts[i] = (hblock_component){own->values, own->type, own->components, of->components[i]};
    }
    const bool has_marks = block->marks[1] || block->marks[on_cells];
    uint8_t *skipped = has_marks ? malloc((size_t)hblock_box_volume(box)) : NULL;
    if (has_marks && !skipped)
        return FAIL_MEMORY(error);
    if (skipped)
        mark_skipped(grid, block, on_cells, skipped);
    profile_add_typed(profile, parts[0], of->arrays[1] ? &parts[1] : NULL, box, counted, skipped);
    free(skipped);
    return HBLOCK_OK;
}

static hblock_status feed_blocks(const plane_source *planes, const plane_subject *subject,
                                 hblock_box counted, hblock_profile *profile, hblock_error *error)
{
    const spread_grid *grid = (const spread_grid *)planes;
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < grid->block_count; i++)
        status = add_block(grid, &grid->blocks[i], subject, counted, profile, error);
    return agree(grid->comm, status, error);
}

hblock_status hblock_table_of_input(const hblock_comm *comm, const hblock_table_request *request,
                                    const hblock_input *input, hblock_table **made,
                                    hblock_error *error)
{
    arena memory = {0};
    spread_grid grid = {{.steps = 1, .feed = feed_blocks}, .comm = comm};
    *made = NULL;
    hblock_status status = survey_grid(request->weights, input, &memory, &grid, error);
    if (status == HBLOCK_OK)
        status = tabulate_planes(comm, request, &grid.planes, made, error);
    arena_free(&memory);
    return status;
}
