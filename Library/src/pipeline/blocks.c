#include "pipeline/blocks.h"

#include "base/error.h"
#include "pipeline/ghost_marks.h"

#include <stdlib.h>
#include <string.h>

static void set_geometry(hblock_output_block *block, const hblock_mesh *mesh, hblock_box points)
{
    block->kind = mesh->uneven ? HBLOCK_OUTPUT_RECTILINEAR : HBLOCK_OUTPUT_IMAGE;
    memcpy(block->origin, mesh->origin, sizeof block->origin);
    memcpy(block->spacing, mesh->spacing, sizeof block->spacing);
    memcpy(block->direction, mesh->direction, sizeof block->direction);
    const bool is_empty = hblock_box_volume(points) == 0;
    for (size_t a = 0; a < 3; a++) {
        const int64_t first = is_empty ? 0 : mesh->first_index[a] + points.lo[a];
        block->points[a] = is_empty ? 0 : points.hi[a] - points.lo[a];
        block->extent[2 * a] = (int)first;
        block->extent[2 * a + 1] = (int)(first + block->points[a] - 1);
    }
}

static hblock_status add_coordinates(hblock_output_block *block, const loaded_piece *loaded,
                                     hblock_box points, hblock_error *error)
{
    for (int a = 0; a < 3 && block->points[a] > 0; a++) {
        block->coordinates[a] = hblock_buffer_create((size_t)block->points[a] * sizeof(double));
        if (!block->coordinates[a])
            return FAIL_MEMORY(error);
        TRY(hblock_file_coordinates(loaded->file, &loaded->request.selection, a, points.lo[a],
                                    block->points[a], block->coordinates[a], error));
    }
    return HBLOCK_OK;
}

/* The first scalar and the first vector are the active ones, on points and on cells alike. */
static void add_fields(output_block *block, const loaded_piece *loaded, int64_t number,
                       const hblock_piece_block *boxes)
{
    bool is_taken[2][HBLOCK_ROLE_VECTORS + 1] = {0};
    for (int i = 0; i < loaded->request.array_count; i++) {
        hblock_array_info field;
        if (!loaded_field(loaded, i, &field))
            continue;
        const hblock_array_role role = field.components == 1   ? HBLOCK_ROLE_SCALARS
                                       : field.components == 3 ? HBLOCK_ROLE_VECTORS
                                                               : HBLOCK_ROLE_NONE;
        block->arrays[block->shown.array_count++] = (hblock_output_array){
            .name = field.name,
            .on_cells = field.on_cells,
            .type = field.type,
            .components = field.components,
            .component_names = field.component_names,
            .role = is_taken[field.on_cells][role] ? HBLOCK_ROLE_NONE : role,
            .samples = hblock_box_volume(field.on_cells ? boxes->cells : boxes->points),
            .values = hblock_piece_values(loaded->piece, loaded->request.arrays[i], number)};
        is_taken[field.on_cells][role] = true;
    }
}

/* The plane that neighbours share is not marked: that would put seams in volume renderings. */
static hblock_status add_ghost_marks(output_block *block, const output_block *before,
                                     hblock_error *error)
{
    const hblock_piece_block *boxes = &block->boxes;
    if (hblock_box_volume(boxes->cells) == hblock_box_volume(boxes->owned_cells))
        return HBLOCK_OK;
    if (before && memcmp(&before->boxes, boxes, sizeof *boxes) == 0) {
        hblock_buffer_retain(block->point_marks = before->point_marks);
        hblock_buffer_retain(block->cell_marks = before->cell_marks);
    } else {
        block->point_marks = mark_ghosts(boxes->points, boxes->owned_points);
        block->cell_marks = mark_ghosts(boxes->cells, boxes->owned_cells);
    }
    if (!block->point_marks || !block->cell_marks)
        return FAIL(error, HBLOCK_ERROR_MEMORY, "out of memory for the ghost arrays");
    for (int on_cells = 0; on_cells < 2; on_cells++)
        block->arrays[block->shown.array_count++] = (hblock_output_array){
            .name = GHOST_MARKS_NAME,
            .on_cells = on_cells,
            .type = HBLOCK_UINT8,
            .components = 1,
            .samples = hblock_box_volume(on_cells ? boxes->cells : boxes->points),
            .values = on_cells ? block->cell_marks : block->point_marks};
    return HBLOCK_OK;
}

static hblock_status describe_block(output_block *block, const output_block *before,
                                    const loaded_piece *loaded, int64_t number, hblock_error *error)
{
    hblock_piece_block boxes = {0};
    hblock_piece_boxes(loaded->piece, number, &boxes);
    block->boxes = boxes;
    set_geometry(&block->shown, &loaded->mesh, boxes.points);
    if (block->shown.kind == HBLOCK_OUTPUT_RECTILINEAR)
        TRY(add_coordinates(&block->shown, loaded, boxes.points, error));
    const size_t fields_and_marks = (size_t)loaded->request.array_count + 2;
    if (!(block->arrays = calloc(fields_and_marks, sizeof *block->arrays)))
        return FAIL_MEMORY(error);
    add_fields(block, loaded, number, &boxes);
    return add_ghost_marks(block, before, error);
}

hblock_status blocks_describe(output_blocks *blocks, const loaded_piece *loaded,
                              hblock_error *error)
{
    /* A spare rank still gives an image or a rectilinear grid, with arrays of no length. */
    const int64_t count = loaded->request.cyclic ? hblock_piece_block_count(loaded->piece) : 1;
    output_blocks before = *blocks;
    blocks->items = calloc((size_t)count + 1, sizeof *blocks->items);
    blocks->count = blocks->items ? count : 0;
    hblock_status status = blocks->items ? HBLOCK_OK : FAIL_MEMORY(error);
    for (int64_t i = 0; status == HBLOCK_OK && i < count; i++)
        status = describe_block(&blocks->items[i], i < before.count ? &before.items[i] : NULL,
                                loaded, i, error);
    blocks_clear(&before);
    return status;
}

void blocks_clear(output_blocks *blocks)
{
    for (int64_t i = 0; i < blocks->count; i++) {
        output_block *block = &blocks->items[i];
        for (int a = 0; a < 3; a++)
            hblock_buffer_release(block->shown.coordinates[a]);
        hblock_buffer_release(block->point_marks);
        hblock_buffer_release(block->cell_marks);
        free(block->arrays);
    }
    free(blocks->items);
    *blocks = (output_blocks){0};
}
