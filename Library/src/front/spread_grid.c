#include "front/spread_grid.h"

#include "base/box.h"
#include "base/collective.h"
#include "base/comm.h"
#include "base/numbers.h"
#include "base/wire.h"
#include "front/ghost_marks.h"

#include <math.h>
#include <string.h>

const hblock_output_array *array_named(const hblock_average_block *block, const char *name,
                                       bool on_cells)
{
    for (int i = 0; i < block->shape->array_count; i++)
        if (block->arrays[i].on_cells == on_cells && strcmp(block->arrays[i].name, name) == 0)
            return &block->arrays[i];
    return NULL;
}

static int64_t width_of(hblock_box box, int a)
{
    return box.hi[a] - box.lo[a];
}

static spread_block block_of(const hblock_average_block *given)
{
    spread_block block = {.given = *given};
    for (int a = 0; a < 3; a++) {
        block.boxes[0].lo[a] = block.boxes[1].lo[a] = given->shape->extent[2 * a];
        block.boxes[0].hi[a] = (int64_t)given->shape->extent[2 * a + 1] + 1;
        block.boxes[1].hi[a] = max64(block.boxes[0].hi[a] - 1, block.boxes[1].lo[a] + 1);
    }
    for (int on_cells = 0; on_cells < 2; on_cells++) {
        const hblock_output_array *marks = array_named(given, GHOST_MARKS_NAME, on_cells);
        if (marks && marks->type == HBLOCK_UINT8 &&
            marks->samples == hblock_box_volume(block.boxes[on_cells]))
            block.marks[on_cells] = marks->values;
    }
    return block;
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
        double position = shape->spacing[axis] * (double)(shape->extent[2 * axis] + index);
        for (int a = 0; a < 3; a++)
            position += shape->origin[a] * shape->direction[3 * a + axis];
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
    double *most = grid->positions[a] = ARENA_NEW(memory, double, 2 * (size_t)count + 1);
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

static void wire_arrays(wire *line, spread_grid *grid)
{
    WIRE(line, grid->array_count);
    grid->arrays = wire_room(line, grid->arrays, grid->array_count, sizeof *grid->arrays);
    for (size_t i = 0; grid->arrays && i < grid->array_count; i++) {
        wire_text(line, &grid->arrays[i].name);
        WIRE(line, grid->arrays[i].on_cells);
        WIRE(line, grid->arrays[i].type);
        WIRE(line, grid->arrays[i].components);
    }
}

/* Empty ranks may have no arrays, so the first rank with a block lists them for all. */
static hblock_status list_arrays(const hblock_comm *comm, arena *memory, spread_grid *grid,
                                 hblock_error *error)
{
    double lister = grid->block_count ? (double)hblock_comm_rank(comm) : INFINITY;
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MIN, &lister, 1, error));
    const hblock_average_block *first =
        lister == hblock_comm_rank(comm) ? &grid->blocks->given : NULL;
    const int count = first ? first->shape->array_count : 0;
    grid->arrays = ARENA_NEW(memory, hblock_output_array, (size_t)count + 1);
    for (int i = 0; grid->arrays && i < 2 * count; i++)
        if (first->arrays[i % count].on_cells == (i >= count) &&
            strcmp(first->arrays[i % count].name, GHOST_MARKS_NAME) != 0)
            grid->arrays[grid->array_count++] = first->arrays[i % count];
    wire measured = {.direction = WIRE_MEASURE};
    if (first)
        wire_arrays(&measured, grid);
    TRY(comm_merge(comm, &measured.used, sizeof measured.used, error));
    wire line = {first ? WIRE_PACK : WIRE_UNPACK, arena_alloc(memory, measured.used + 1, 1),
                 .memory = memory};
    TRY(agree(comm, line.data && grid->arrays ? HBLOCK_OK : FAIL_MEMORY(error), error));
    if (first)
        wire_arrays(&line, grid);
    TRY(comm_merge(comm, line.data, measured.used, error));
    if (!first && measured.used)
        wire_arrays(&line, grid);
    return agree(comm, line.failed ? FAIL_MEMORY(error) : HBLOCK_OK, error);
}

/* On an uneven axis the two ends weigh half each, so there both count. */
static hblock_status find_repeats(const hblock_comm *comm, const int64_t own_period[3],
                                  spread_grid *grid, hblock_error *error)
{
    double period[3] = {(double)own_period[0], (double)own_period[1], (double)own_period[2]};
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, period, 3, error));
    for (int a = 0; a < 3; a++) {
        const double *at = grid->positions[a];
        grid->repeats[a] = period[a] == (double)grid->size[1][a] && grid->size[0][a] > 1;
        for (int64_t i = 2; grid->repeats[a] && i < grid->size[0][a]; i++)
            grid->repeats[a] = fabs((at[i] - at[i - 1]) / (at[1] - at[0]) - 1) < 1e-9;
    }
    return HBLOCK_OK;
}

hblock_status survey_grid(const hblock_comm *comm, const hblock_average_request *request,
                          arena *memory, spread_grid *grid, hblock_error *error)
{
    *grid =
        (spread_grid){.blocks = ARENA_NEW(memory, spread_block, (size_t)request->block_count + 1)};
    TRY(agree(comm, grid->blocks ? HBLOCK_OK : FAIL_MEMORY(error), error));
    for (int64_t i = 0; i < request->block_count; i++) {
        grid->blocks[grid->block_count] = block_of(&request->blocks[i]);
        grid->block_count += hblock_box_volume(grid->blocks[grid->block_count].boxes[0]) > 0;
    }
    TRY(measure(comm, grid, error));
    if (grid->size[0][0] == 0)
        return HBLOCK_OK;
    TRY(check_overlaps(comm, grid, error));
    for (int a = 0; a < 3; a++)
        TRY(locate(comm, a, memory, grid, error));
    TRY(find_repeats(comm, request->period, grid, error));
    return list_arrays(comm, memory, grid, error);
}

hblock_box counted_box(const spread_grid *grid, const spread_block *block, bool on_cells,
                       int normal)
{
    hblock_box counted = block->boxes[1];
    for (int a = 0; a < 3; a++) {
        counted.lo[a] = max64(counted.lo[a], 0);
        if (counted.hi[a] >= grid->size[1][a])
            counted.hi[a] = grid->size[on_cells || (a != normal && grid->repeats[a])][a];
    }
    return counted;
}

void mark_skipped(const spread_grid *grid, const spread_block *block, bool on_cells,
                  uint8_t skipped[])
{
    const hblock_box box = block->boxes[on_cells], cells = block->boxes[1];
    const uint8_t *cell_marks = block->marks[1], *own_marks = block->marks[on_cells],
                  hidden = on_cells ? MARK_HIDDEN_CELL : MARK_HIDDEN_POINT;
    int64_t last[3], sample = 0;
    for (int a = 0; a < 3; a++)
        last[a] = max64(min64(cells.hi[a], grid->size[1][a]) - 1 - cells.lo[a], 0);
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
