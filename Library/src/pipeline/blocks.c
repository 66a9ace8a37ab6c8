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

static hblock_array_role role_of(int components)
{
    return components == 1   ? HBLOCK_ROLE_SCALARS
           : components == 3 ? HBLOCK_ROLE_VECTORS
                             : HBLOCK_ROLE_NONE;
}

/* On points and on cells alike, the first scalar and the first vector are the active ones, unless
 * the file names others. */
static void add_fields(output_block *block, const loaded_piece *loaded, int64_t number)
{
    hblock_output_array *active[2][HBLOCK_ROLE_VECTORS + 1] = {0};
    for (int i = 0; i < loaded->request.array_count; i++) {
        const int index = loaded->request.arrays[i];
        hblock_array_info field;
        if (!loaded_field(loaded, i, &field) || holds_ghost_marks(&field))
            continue;
        hblock_output_array *added = &block->arrays[block->shown.array_count++];
        *added = (hblock_output_array){
            .name = field.name,
            .on_cells = field.on_cells,
            .type = field.type,
            .components = field.components,
            .component_names = field.component_names,
            .samples = hblock_box_volume(field.on_cells ? block->boxes.cells : block->boxes.points),
            .values = hblock_piece_values(loaded->piece, index, number)};
        hblock_output_array **holder = &active[field.on_cells][role_of(field.components)];
        if (*holder &&
            !stored_field_of(loaded->file, index, loaded->request.selection.step)->is_active)
            continue;
        if (*holder)
            (*holder)->role = HBLOCK_ROLE_NONE;
        (*holder = added)->role = role_of(field.components);
    }
}

/* Adds the file's own marks to the block's, if it has those yet. Returns whether the file has any.
 */
static bool take_stored_marks(output_block *block, const loaded_piece *loaded, int64_t number)
{
    bool has_any = false;
    for (int i = 0; i < loaded->request.array_count; i++) {
        hblock_array_info field;
        if (!loaded_field(loaded, i, &field) || !holds_ghost_marks(&field))
            continue;
        has_any = true;
        uint8_t *marks = field.on_cells ? block->cell_marks : block->point_marks;
        if (marks)
            add_stored_marks(
                marks, field.type,
                hblock_piece_values(loaded->piece, loaded->request.arrays[i], number),
                hblock_box_volume(field.on_cells ? block->boxes.cells : block->boxes.points));
    }
    return has_any;
}

/* The plane that neighbours share is not marked: that would put seams in volume renderings. */
static hblock_status add_ghost_marks(output_block *block, const output_block *before,
                                     const loaded_piece *loaded, int64_t number,
                                     hblock_error *error)
{
    const hblock_piece_block *boxes = &block->boxes;
    block->has_own_marks = take_stored_marks(block, loaded, number);
    if (!block->has_own_marks &&
        hblock_box_volume(boxes->cells) == hblock_box_volume(boxes->owned_cells))
        return HBLOCK_OK;
    if (before && !before->has_own_marks && !block->has_own_marks &&
        memcmp(&before->boxes, boxes, sizeof *boxes) == 0) {
        hblock_buffer_retain(block->point_marks = before->point_marks);
        hblock_buffer_retain(block->cell_marks = before->cell_marks);
    } else {
        block->point_marks = mark_ghosts(boxes->points, boxes->owned_points);
        block->cell_marks = mark_ghosts(boxes->cells, boxes->owned_cells);
    }
    if (!block->point_marks || !block->cell_marks)
        return FAIL(error, HBLOCK_ERROR_MEMORY, "out of memory for the ghost arrays");
    take_stored_marks(block, loaded, number);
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
    add_fields(block, loaded, number);
    return add_ghost_marks(block, before, loaded, number, error);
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
