/* A spread grid as a source of planes. */
#include "base/collective.h"
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "front/spread_grid.h"
#include "jobs/planes.h"
#include "stats/profile.h"

#include <stdlib.h>

typedef struct {
    plane_source planes;
    spread_grid grid;
} grid_planes;

/* A rank with no block may lack the field data. The reader's latitudes serve on a globe too, but
 * after a filter has cut the mesh, y must serve. */
static hblock_status take_field_data(hblock_weights weights, const hblock_input *input,
                                     const spread_grid *grid, plane_source *planes,
                                     hblock_error *error)
{
    const hblock_attribute *latitudes = field_data_named(input, LATITUDES_NAME);
    double known[4] = {
        [3] = latitudes && latitudes->type == HBLOCK_FLOAT64 ? (double)latitudes->count : 0};
    attribute_numbers(field_data_named(input, PERIOD_NAME), known, 3);
    TRY(comm_reduce(grid->comm, HBLOCK_REDUCE_MAX, known, 4, error));
    for (int a = 0; a < 3; a++)
        planes->period[a] = (int64_t)known[a];
    planes->weighs_sphere =
        weights == HBLOCK_WEIGHTS_AUTO ? known[3] > 0 : weights == HBLOCK_WEIGHTS_SPHERE;
    const bool has_list = known[3] == (double)planes->size[0][1];
    planes->latitudes = has_list && latitudes ? latitudes->values : planes->positions[1];
    if (planes->weighs_sphere && !has_list && !grid->is_flat[1])
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "weights for a sphere need a latitude for each row on y, and this grid is "
                    "curved. Keep the mesh flat, or set Weights to Cartesian");
    return HBLOCK_OK;
}

static hblock_status describe_planes(hblock_weights weights, const hblock_input *input,
                                     arena *memory, grid_planes *source, hblock_error *error)
{
    const spread_grid *grid = &source->grid;
    plane_source *planes = &source->planes;
    TRY(survey_grid(input, "an unstructured mesh has no planes to average", memory, &source->grid,
                    error));
    if (grid->size[0][0] == 0)
        return HBLOCK_OK;
    memcpy(planes->size, grid->size, sizeof planes->size);
    memcpy(planes->positions, grid->positions, sizeof planes->positions);
    TRY(take_field_data(weights, input, grid, planes, error));
    planes->arrays = ARENA_NEW(memory, plane_array, grid->arrays.count + 1);
    for (size_t i = 0; planes->arrays && i < grid->arrays.count; i++) {
        const hblock_output_array *array = &grid->arrays.items[i];
        planes->arrays[planes->array_count++] =
            (plane_array){array->name, array->on_cells, true, array->components};
    }
    return agree(grid->comm, planes->arrays ? HBLOCK_OK : FAIL_MEMORY(error), error);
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

/* Each sample counts in one block: a point goes with the cell above it, or else with that below. */
static hblock_status add_block(const spread_grid *grid, const spread_block *block,
                               const plane_subject *of, hblock_box counted, hblock_profile *profile,
                               hblock_error *error)
{
    const bool on_cells = of->arrays[0]->on_cells;
    const hblock_box box = block->boxes[on_cells];
    for (int a = 0; a < 3; a++) {
        counted.lo[a] = max64(block->boxes[1].lo[a], 0);
        if (block->boxes[1].hi[a] < grid->size[1][a])
            counted.hi[a] = block->boxes[1].hi[a];
    }
    hblock_component parts[2] = {0};
    for (int i = 0; i < 2 && of->arrays[i]; i++) {
        const hblock_output_array *own;
        TRY(values_in(block, of->arrays[i]->name, on_cells, of->arrays[i]->components, &own,
                      error));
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
    const spread_grid *grid = &((const grid_planes *)planes)->grid;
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
    grid_planes source = {{.steps = 1, .feed = feed_blocks}, {.comm = comm}};
    *made = NULL;
    hblock_status status = describe_planes(request->weights, input, &memory, &source, error);
    if (status == HBLOCK_OK)
        status = tabulate_planes(comm, request, &source.planes, made, error);
    arena_free(&memory);
    return status;
}
