#include "front/blocks.h"

#include "base/error.h"
#include "base/text.h"
#include "front/ghost_marks.h"

#include <stdlib.h>
#include <string.h>

static void set_geometry(hblock_output_block *block, const hblock_block_place *place,
                         bool is_curved, hblock_box points)
{
    const hblock_mesh *mesh = &place->mesh;
    block->kind = kind_of_output(mesh, is_curved);
    memcpy(block->origin, mesh->origin, sizeof block->origin);
    memcpy(block->spacing, mesh->spacing, sizeof block->spacing);
    memcpy(block->direction, mesh->direction, sizeof block->direction);
    block->positions = place->positions;
    const bool is_empty = hblock_box_volume(points) == 0;
    for (size_t a = 0; a < 3; a++) {
        int64_t first = is_empty ? 0 : mesh->first_index[a] + points.lo[a];
        block->points[a] = is_empty ? 0 : points.hi[a] - points.lo[a];
        if (first + block->points[a] >
            INT_MAX) { /* A deep level has more cells than VTK can count. */
            block->origin[a] += (double)first * block->spacing[a];
            first = 0;
        }
        block->extent[2 * a] = (int)first;
        block->extent[2 * a + 1] = (int)(first + block->points[a] - 1);
        block->coordinates[a] = is_curved ? NULL : place->coordinates[a];
    }
}

static hblock_status add_levels(output_block *block, const loaded_piece *loaded, int level,
                                hblock_error *error)
{
    const int64_t cells = hblock_box_volume(block->boxes.cells);
    if (!(block->levels = hblock_buffer_create((size_t)cells)))
        return FAIL_MEMORY(error);
    const bool is_taken = hblock_file_find_array(loaded->file, "Level") >= 0;
    block->arrays[block->shown.array_count++] =
        (hblock_output_array){.name = is_taken ? "HaloBlockLevel" : "Level",
                              .on_cells = true,
                              .type = HBLOCK_UINT8,
                              .components = 1,
                              .samples = cells,
                              .values = memset(block->levels, level, (size_t)cells)};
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
            .component_names =
                field.component_names
                    ? valid_texts(loaded->memory, field.component_names, (size_t)field.components)
                    : NULL,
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
                                     const loaded_piece *loaded, const hblock_block_place *place,
                                     int64_t number, hblock_error *error)
{
    const hblock_piece_block *boxes = &block->boxes;
    for (int a = 0; a < 3; a++)
        block->domain.hi[a] = max64(place->mesh.points[a] - 1, 1);
    block->has_own_marks =
        take_stored_marks(block, loaded, number) || place->hidden_points || place->hidden_cells;
    if (!block->has_own_marks &&
        hblock_box_volume(boxes->cells) == hblock_box_volume(boxes->owned_cells))
        return HBLOCK_OK;
    if (before && !before->has_own_marks && !block->has_own_marks &&
        memcmp(&before->boxes, boxes, sizeof *boxes) == 0 &&
        memcmp(&before->domain, &block->domain, sizeof block->domain) == 0) {
        hblock_buffer_retain(block->point_marks = before->point_marks);
        hblock_buffer_retain(block->cell_marks = before->cell_marks);
    } else {
        block->point_marks = mark_ghosts(boxes->points, boxes->owned_points);
        block->cell_marks = mark_ghosts(boxes->cells, boxes->owned_cells);
        if (block->cell_marks)
            mark_outer_ghosts(block->cell_marks, boxes->cells, block->domain);
    }
    if (!block->point_marks || !block->cell_marks)
        return FAIL(error, HBLOCK_ERROR_MEMORY, "out of memory for the ghost arrays");
    take_stored_marks(block, loaded, number);
    add_hidden_marks(block->point_marks, place->hidden_points, MARK_HIDDEN_POINT,
                     hblock_box_volume(boxes->points));
    add_hidden_marks(block->cell_marks, place->hidden_cells, MARK_HIDDEN_CELL,
                     hblock_box_volume(boxes->cells));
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
    const hblock_block_place nowhere = {.mesh = loaded->mesh},
                             *own = hblock_piece_place(loaded->piece, number),
                             *place = own ? own : &nowhere;
    set_geometry(&block->shown, place, loaded->form->is_curved, boxes.points);
    const size_t most_arrays = (size_t)loaded->request.array_count + 3;
    if (!(block->arrays = calloc(most_arrays, sizeof *block->arrays)))
        return FAIL_MEMORY(error);
    add_fields(block, loaded, number);
    if (loaded->form->has_blocks)
        TRY(add_levels(block, loaded, place->level, error));
    return add_ghost_marks(block, before, loaded, place, number, error);
}

hblock_status blocks_describe(output_blocks *blocks, const loaded_piece *loaded,
                              hblock_error *error)
{
    /* A spare rank still gives an empty block, with arrays of no length. Without one, it would take
     * no part in filters such as Outline, and the others would wait. */
    const int64_t count = max64(hblock_piece_block_count(loaded->piece), 1);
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
        hblock_buffer_release(block->levels);
        hblock_buffer_release(block->point_marks);
        hblock_buffer_release(block->cell_marks);
        free(block->arrays);
    }
    free(blocks->items);
    *blocks = (output_blocks){0};
}
