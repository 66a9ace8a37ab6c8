/* The blocks of a piece, each described as one VTK data set. */
#include "front/ghost_marks.h"
#include "front/reader.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { OWNED, GHOSTED };

static int64_t samples_of(const output_block *block, bool on_cells)
{
    return hblock_box_volume(block->boxes[GHOSTED][on_cells]);
}

static void set_geometry(hblock_output_block *block, const block_place *place, hblock_box points)
{
    const hblock_mesh *mesh = &place->mesh;
    block->kind = kind_of_output(mesh);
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
        block->coordinates[a] = mesh->is_curved ? NULL : place->coordinates[a];
    }
}

/* ParaView's Slice representation draws a flat image's cells half a spacing off their plane, where
 * the camera may clip them. */
static void thin_flat_axis(hblock_output_block *block)
{
    for (size_t a = 0; a < 3; a++)
        if (block->points[a] == 1 && block->extent[2 * a] == 0)
            block->spacing[a] = fmin(
                block->spacing[a], fmin(block->spacing[(a + 1) % 3], block->spacing[(a + 2) % 3]));
}

static void add_bytes(output_block *block, const char *name, bool on_cells, uint8_t *values)
{
    block->arrays[block->shown.array_count++] = (hblock_output_array){
        name, on_cells, HBLOCK_UINT8, 1, .samples = samples_of(block, on_cells), .values = values};
}

static void *values_of(const hblock_reader *reader, size_t index, int64_t slot)
{
    const held_array *values = held_find(&reader->piece.held, (int)index);
    return values && slot < reader->piece.held.block_count ? values->blocks[slot] : NULL;
}

static hblock_array_role role_of(int components)
{
    return components == 1   ? HBLOCK_ROLE_SCALARS
           : components == 3 ? HBLOCK_ROLE_VECTORS
                             : HBLOCK_ROLE_NONE;
}

/* On points and on cells alike, the best scalar and the best vector are the active ones. ParaView
 * colours by a scalar on points if there is one, so that yields to a better one on cells. */
static void add_fields(output_block *block, const hblock_reader *reader, int64_t slot)
{
    const catalog *run = reader->run->catalog;
    struct {
        hblock_output_array *array;
        int merit;
    } best[2][HBLOCK_ROLE_VECTORS + 1] = {0};
    for (size_t i = 0; i < run->fields.count; i++) {
        const stored_field *stored = shown_field(reader, i);
        const bool on_cells = run->fields.items[i].on_cells;
        if (!stored || holds_ghost_marks(&run->fields.items[i]))
            continue;
        hblock_output_array *added = &block->arrays[block->shown.array_count++];
        *added = (hblock_output_array){reader->contents.fields.items[i],
                                       on_cells,
                                       stored->type,
                                       stored->component_count,
                                       stored->component_names,
                                       .samples = samples_of(block, on_cells),
                                       .values = values_of(reader, i, slot)};
        const hblock_array_role role = role_of(added->components);
        const int merit = 1 + colour_merit(&run->fields.items[i]);
        if (merit > best[on_cells][role].merit || stored->is_active)
            best[on_cells][role].array = added, best[on_cells][role].merit = merit;
    }
    for (int on_cells = 0; on_cells < 2; on_cells++)
        for (int role = HBLOCK_ROLE_SCALARS; role <= HBLOCK_ROLE_VECTORS; role++)
            if (best[on_cells][role].array && best[on_cells][role].merit >= best[true][role].merit)
                best[on_cells][role].array->role = (hblock_array_role)role;
}

/* Adds the file's own marks to the block's, if it has those yet. Returns whether the file has any.
 */
static bool take_stored_marks(output_block *block, const hblock_reader *reader, int64_t slot)
{
    const held_values *held = &reader->piece.held;
    bool has_any = false;
    for (const held_array *values = held->arrays; values < held->arrays + held->array_count;
         values++) {
        if (!holds_ghost_marks(&reader->run->catalog->fields.items[values->index]))
            continue;
        has_any = true;
        if (block->marks[values->on_cells])
            add_stored_marks(block->marks[values->on_cells], values->field.at.stored->type,
                             values_of(reader, (size_t)values->index, slot),
                             samples_of(block, values->on_cells));
    }
    return has_any;
}

/* The plane that neighbours share is not marked: that would put seams in volume renderings. */
static hblock_status add_ghost_marks(output_block *block, const output_block *before,
                                     const hblock_reader *reader, const block_place *place,
                                     int64_t slot, hblock_error *error)
{
    for (int a = 0; a < 3; a++)
        block->domain.hi[a] = max64(place->mesh.points[a] - 1, 1);
    block->has_own_marks =
        take_stored_marks(block, reader, slot) || place->hidden_points || place->hidden_cells;
    if (!block->has_own_marks &&
        samples_of(block, true) == hblock_box_volume(block->boxes[OWNED][true]))
        return HBLOCK_OK;
    const bool is_as_before = before && before->marks[true] && !before->has_own_marks &&
                              !block->has_own_marks &&
                              memcmp(before->boxes, block->boxes, sizeof block->boxes) == 0 &&
                              memcmp(&before->domain, &block->domain, sizeof block->domain) == 0;
    for (int on_cells = 0; on_cells < 2; on_cells++) {
        if (is_as_before)
            hblock_buffer_retain(block->marks[on_cells] = before->marks[on_cells]);
        else if (!(block->marks[on_cells] =
                       mark_ghosts(block->boxes[GHOSTED][on_cells], block->boxes[OWNED][on_cells])))
            return FAIL(error, HBLOCK_ERROR_MEMORY, "out of memory for the ghost arrays");
        add_bytes(block, GHOST_MARKS_NAME, on_cells, block->marks[on_cells]);
    }
    if (!is_as_before)
        mark_outer_ghosts(block->marks[true], block->boxes[GHOSTED][true], block->domain);
    take_stored_marks(block, reader, slot);
    add_hidden_marks(block->marks[false], place->hidden_points, MARK_HIDDEN_POINT,
                     samples_of(block, false));
    add_hidden_marks(block->marks[true], place->hidden_cells, MARK_HIDDEN_CELL,
                     samples_of(block, true));
    return HBLOCK_OK;
}

static hblock_status describe_block(output_block *block, const output_block *before,
                                    hblock_reader *reader, const selected_mesh *selected,
                                    int64_t slot, hblock_error *error)
{
    const held_values *held = &reader->piece.held;
    const bool is_held = slot < held->block_count;
    for (int i = 0; is_held && i < 4; i++)
        block->boxes[i / 2][i % 2] = held_box(held, i % 2, i / 2 * held->ghost_levels, slot);
    const block_place place =
        is_held ? held->places[slot] : (block_place){.mesh = mesh_of(selected)};
    set_geometry(&block->shown, &place, block->boxes[GHOSTED][false]);
    if (selected->mesh->has_cells)
        thin_flat_axis(&block->shown);
    const size_t fields = selected->whole ? held->array_count : reader->contents.fields.count;
    if (!(block->arrays = ARENA_NEW(&reader->output_memory, hblock_output_array, fields + 3)))
        return FAIL_MEMORY(error);
    add_fields(block, reader, slot);
    if (place.mesh.has_blocks && place.mesh.level_count > 1) {
        if (!(block->levels = hblock_buffer_create((size_t)samples_of(block, true))))
            return FAIL_MEMORY(error);
        add_bytes(block, table_find(&reader->listed, "Level") ? "HaloBlockLevel" : "Level", true,
                  memset(block->levels, place.level, (size_t)samples_of(block, true)));
    }
    return add_ghost_marks(block, before, reader, &place, slot, error);
}

hblock_status describe_blocks(hblock_reader *reader, const selected_mesh *selected, int64_t count,
                              hblock_error *error)
{
    const int64_t count_before = reader->block_count;
    output_block *before = reader->blocks;
    reader->blocks = calloc((size_t)count, sizeof *before);
    reader->block_count = reader->blocks ? count : 0;
    hblock_status status = reader->blocks ? HBLOCK_OK : FAIL_MEMORY(error);
    for (int64_t i = 0; status == HBLOCK_OK && i < count; i++)
        status = describe_block(&reader->blocks[i], i < count_before ? &before[i] : NULL, reader,
                                selected, i, error);
    clear_blocks(before, count_before);
    return status;
}

void clear_blocks(output_block blocks[], int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        hblock_buffer_release(blocks[i].levels);
        hblock_buffer_release(blocks[i].marks[false]);
        hblock_buffer_release(blocks[i].marks[true]);
    }
    free(blocks);
}
