#include "front/spread_grid.h"

#include "base/box.h"
#include "base/collective.h"
#include "base/numbers.h"

#include <math.h>

static spread_block block_of(const hblock_input_block *given)
{
    return (spread_block){*given,
                          {box_of_block(given, false), box_of_block(given, true)},
                          {marks_of(given, false), marks_of(given, true)}};
}

/* The block's points or cells, without the layers whose cells have all those bits. */
static hblock_box without_marked(const spread_block *block, bool on_cells, uint8_t bits)
{
    hblock_box inside = block->boxes[on_cells];
    const uint8_t *marks = block->marks[1];
    int64_t first = 0, last = hblock_box_volume(block->boxes[1]) - 1;
    while (marks && first < last && (marks[first] & bits) == bits)
        first++;
    while (marks && last > first && (marks[last] & bits) == bits)
        last--;
    if (bits == MARK_DUPLICATE && marks && marks[first] & bits)
        return (hblock_box){0};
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
        const hblock_box inside =
            without_marked(&grid->blocks[i], false, MARK_DUPLICATE | MARK_REFINED_CELL);
        for (int a = 0; a < 3; a++) { /* The lower ends are negated, so that one maximum serves. */
            ends[a] = fmax(ends[a], (double)-inside.lo[a]);
            ends[3 + a] = fmax(ends[3 + a], (double)inside.hi[a]);
        }
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, ends, 6, error));
    for (int a = 0; a < 3 && isfinite(ends[a]); a++) {
        grid->size[0][a] = (int64_t)(ends[a] + ends[3 + a]);
        const bool has_depth = grid->size[0][a] > 1;
        grid->size[1][a] = grid->size[0][a] - has_depth;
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
    return owned > (double)grid->size[1][0] * (double)grid->size[1][1] * (double)grid->size[1][2]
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
    const int64_t count = grid->size[0][a];
    double *most = ARENA_NEW(memory, double, 2 * (size_t)count + 1);
    grid->positions[a] = most;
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

static hblock_status check_input(const hblock_input *input, const char *refusal,
                                 hblock_error *error)
{
    for (int64_t i = 0; i < input->block_count; i++)
        if (input->blocks[i].shape->kind == HBLOCK_OUTPUT_UNSTRUCTURED)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s", refusal);
    return error_pass_on(input->failure, error);
}

hblock_status survey_grid(const hblock_input *input, const char *refusal, arena *memory,
                          spread_grid *grid, hblock_error *error)
{
    const hblock_comm *comm = grid->comm;
    grid->blocks = ARENA_NEW(memory, spread_block, (size_t)input->block_count + 1);
    TRY(agree(comm, grid->blocks ? check_input(input, refusal, error) : FAIL_MEMORY(error), error));
    for (int64_t i = 0; i < input->block_count; i++) {
        grid->blocks[grid->block_count] = block_of(&input->blocks[i]);
        grid->block_count += hblock_box_volume(grid->blocks[grid->block_count].boxes[0]) > 0;
    }
    TRY(measure(comm, grid, error));
    if (grid->size[0][0] == 0)
        return HBLOCK_OK;
    TRY(check_overlaps(comm, grid, error));
    for (int a = 0; a < 3; a++)
        TRY(locate(comm, a, memory, grid, error));
    return share_arrays(comm, input, false, memory, &grid->arrays, error);
}

hblock_status place_grid(const spread_grid *grid, hblock_output_block *whole, hblock_error *error)
{
    enum {
        KIND,
        NEGATED_KIND,
        ORIGIN,
        SPACING = ORIGIN + 3,
        DIRECTION = SPACING + 3,
        COUNT = DIRECTION + 9
    };
    double known[COUNT];
    for (int i = 0; i < COUNT; i++)
        known[i] = -INFINITY;
    for (size_t i = 0; i < grid->block_count; i++) {
        const hblock_output_block *shape = grid->blocks[i].given.shape;
        known[KIND] = fmax(known[KIND], shape->kind);
        known[NEGATED_KIND] = fmax(known[NEGATED_KIND], -(double)shape->kind);
        memcpy(known + ORIGIN, shape->origin, sizeof shape->origin);
        memcpy(known + SPACING, shape->spacing, sizeof shape->spacing);
        memcpy(known + DIRECTION, shape->direction, sizeof shape->direction);
        for (size_t k = 0; k < 9; k++)
            known[ORIGIN + k / 3] +=
                shape->direction[k] * shape->spacing[k % 3] *
                (double)(shape->extent[k % 3 * 2] - grid->blocks[i].boxes[0].lo[k % 3]);
    }
    TRY(comm_reduce(grid->comm, HBLOCK_REDUCE_MAX, known, COUNT, error));
    if (known[KIND] != -known[NEGATED_KIND])
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the blocks are grids of different kinds");
    *whole = (hblock_output_block){.kind = (hblock_output_kind)known[KIND]};
    memcpy(whole->origin, known + ORIGIN, sizeof whole->origin);
    memcpy(whole->spacing, known + SPACING, sizeof whole->spacing);
    memcpy(whole->direction, known + DIRECTION, sizeof whole->direction);
    return HBLOCK_OK;
}

hblock_box owned_box(const spread_grid *grid, const spread_block *block, bool on_cells)
{
    hblock_box box =
        box_intersect(without_marked(block, true, MARK_DUPLICATE), box_of_size(grid->size[1]));
    for (int a = 0; a < 3 && hblock_box_volume(box); a++)
        if (box.hi[a] == grid->size[1][a])
            box.hi[a] = grid->size[on_cells][a];
    return box;
}

hblock_status values_in(const spread_block *block, const char *name, bool on_cells, int components,
                        const hblock_output_array **found, hblock_error *error)
{
    *found = array_named(&block->given, name, on_cells);
    if (!*found || (*found)->components != components ||
        (*found)->samples != hblock_box_volume(block->boxes[on_cells]))
        return FAIL(error, HBLOCK_ERROR_MISMATCH, "a block lacks the array %s", name);
    return HBLOCK_OK;
}

hblock_status values_like(const spread_block *block, const hblock_output_array *array,
                          void **values, hblock_error *error)
{
    const hblock_output_array *own;
    TRY(values_in(block, array->name, array->on_cells, array->components, &own, error));
    *values = own->values;
    return own->type == array->type ? HBLOCK_OK
                                    : FAIL(error, HBLOCK_ERROR_MISMATCH,
                                           "the blocks differ in the type of %s", array->name);
}
