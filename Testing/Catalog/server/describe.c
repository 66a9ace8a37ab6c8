#include "describe.h"

#include "reply.h"

#include <stdlib.h>

static void put_attributes(FILE *reply, const char *key, hblock_attributes attributes)
{
    for (size_t i = 0; i < attributes.count; i++) {
        const hblock_attribute *attribute = &attributes.items[i];
        begin_item(reply, key);
        put_text(reply, "name", attribute->name);
        put_values(reply, "values", attribute->type, attribute->count, attribute->values);
        end_item(reply);
    }
}

static void put_notes(FILE *reply, const hblock_file *file)
{
    hblock_note note;
    for (int i = 0; hblock_file_note(file, i, &note); i++) {
        begin_item(reply, "notes");
        put_text(reply, "text", note.text);
        put_integer(reply, "is_warning", note.is_warning);
        end_item(reply);
    }
}

static void put_field(FILE *reply, const hblock_file *file, const hblock_array_info *info)
{
    put_text(reply, "name", info->name);
    put_text(reply, "mesh", hblock_file_grid_name(file, info->grid));
    put_integer(reply, "on_cells", info->on_cells);
    put_text(reply, "type", hblock_type_name(info->type));
    put_integer(reply, "components", info->components);
    put_values(reply, "component_names", HBLOCK_TEXT,
               info->component_names ? (size_t)info->components : 0, info->component_names);
    put_values(reply, "size", HBLOCK_INT64, 3, info->size);
    put_attributes(reply, "attributes", info->attributes);
}

void describe_run(FILE *reply, const hblock_file *file)
{
    put_integer(reply, "has_time", hblock_file_has_time(file));
    hblock_step_info step;
    for (int i = 0; hblock_file_step(file, i, &step); i++) {
        begin_item(reply, "steps");
        put_real(reply, "time", step.time);
        put_text(reply, "path", step.path);
        end_item(reply);
    }
    for (int i = 0; i < hblock_file_grid_count(file); i++) {
        begin_item(reply, "meshes");
        put_text(reply, "name", hblock_file_grid_name(file, i));
        end_item(reply);
    }
    hblock_array_info info;
    for (int i = 0; hblock_file_array(file, i, -1, &info); i++) {
        begin_item(reply, "fields");
        put_field(reply, file, &info);
        end_item(reply);
    }
    put_notes(reply, file);
}

static void put_box(FILE *reply, const char *key, hblock_box box)
{
    const int64_t ends[] = {box.lo[0], box.lo[1], box.lo[2], box.hi[0], box.hi[1], box.hi[2]};
    put_values(reply, key, HBLOCK_INT64, 6, ends);
}

static hblock_status put_positions(FILE *reply, const hblock_file *file,
                                   const hblock_selection *selection,
                                   const hblock_block_place *place, const hblock_piece_block *boxes,
                                   hblock_error *error)
{
    const size_t points = (size_t)hblock_box_volume(boxes->points),
                 cells = (size_t)hblock_box_volume(boxes->cells);
    put_integer(reply, "level", place->level);
    put_values(reply, "positions", HBLOCK_FLOAT64, place->positions ? 3 * points : 0,
               place->positions);
    put_values(reply, "hidden_points", HBLOCK_UINT8, place->hidden_points ? points : 0,
               place->hidden_points);
    put_values(reply, "hidden_cells", HBLOCK_UINT8, place->hidden_cells ? cells : 0,
               place->hidden_cells);
    hblock_status status = HBLOCK_OK;
    for (int a = 0; a < 3 && status == HBLOCK_OK; a++) {
        const int64_t first = boxes->points.lo[a], count = boxes->points.hi[a] - first;
        double *positions = calloc((size_t)count, sizeof *positions);
        for (int64_t i = 0; i < count; i++)
            positions[i] = place->mesh.origin[a] + place->mesh.spacing[a] * (double)(first + i);
        if (!hblock_file_form(file, selection->grid)->has_blocks && !place->coordinates[a])
            status = hblock_file_coordinates(file, selection, a, first, count, positions, error);
        put_values(reply, (const char *[]){"x", "y", "z"}[a], HBLOCK_FLOAT64, (size_t)count,
                   place->coordinates[a] ? place->coordinates[a] : positions);
        free(positions);
    }
    return status;
}

static hblock_status put_block(FILE *reply, const hblock_file *file,
                               const hblock_piece_request *request, const hblock_piece *piece,
                               int64_t block, hblock_error *error)
{
    hblock_piece_block boxes;
    hblock_piece_boxes(piece, block, &boxes);
    begin_item(reply, "blocks");
    put_box(reply, "points", boxes.points);
    put_box(reply, "cells", boxes.cells);
    put_box(reply, "owned_points", boxes.owned_points);
    put_box(reply, "owned_cells", boxes.owned_cells);
    for (int i = 0; i < request->array_count; i++) {
        const void *values = hblock_piece_values(piece, request->arrays[i], block);
        hblock_array_info info;
        if (!values || !hblock_file_array(file, request->arrays[i], request->selection.step, &info))
            continue;
        const int64_t samples = hblock_box_volume(info.on_cells ? boxes.cells : boxes.points);
        begin_item(reply, "arrays");
        put_text(reply, "name", info.name);
        put_values(reply, "values", info.type, (size_t)(samples * info.components), values);
        end_item(reply);
    }
    const hblock_status status = put_positions(reply, file, &request->selection,
                                               hblock_piece_place(piece, block), &boxes, error);
    end_item(reply);
    return status;
}

static void put_fields_read(FILE *reply, const hblock_file *file,
                            const hblock_piece_request *request, const hblock_piece *piece)
{
    for (int i = 0; i < request->array_count; i++) {
        hblock_array_info info;
        if (!hblock_file_array(file, request->arrays[i], request->selection.step, &info) ||
            info.grid != request->selection.grid)
            continue;
        const hblock_cost cost = hblock_piece_cost(piece, request->arrays[i]);
        begin_item(reply, "fields");
        put_field(reply, file, &info);
        put_text(reply, "path", (const char *[]){"none", "direct", "library"}[cost.path]);
        put_integer(reply, "bytes_read", cost.bytes_read);
        put_integer(reply, "chunks_decoded", cost.chunks_decoded);
        end_item(reply);
    }
}

hblock_status describe_piece(FILE *reply, const hblock_file *file,
                             const hblock_piece_request *request, const hblock_piece *piece,
                             hblock_error *error)
{
    hblock_mesh mesh;
    hblock_status status = hblock_file_mesh(file, &request->selection, &mesh, error);
    if (status != HBLOCK_OK)
        return status;
    const hblock_mesh_form *form = hblock_file_form(file, request->selection.grid);
    put_text(reply, "kind", form->is_curved ? "curved" : mesh.uneven ? "rectilinear" : "image");
    put_integer(reply, "has_blocks", form->has_blocks);
    put_values(reply, "points", HBLOCK_INT64, 3, mesh.points);
    put_values(reply, "first_index", HBLOCK_INT64, 3, mesh.first_index);
    put_values(reply, "origin", HBLOCK_FLOAT64, 3, mesh.origin);
    put_values(reply, "spacing", HBLOCK_FLOAT64, 3, mesh.spacing);
    put_values(reply, "direction", HBLOCK_FLOAT64, 9, mesh.direction);

    hblock_step_info step;
    hblock_file_step(file, request->selection.step, &step);
    put_attributes(reply, "step_attributes", step.attributes);
    put_attributes(reply, "file_attributes", step.file_attributes);
    put_notes(reply, file);
    put_fields_read(reply, file, request, piece);
    for (int64_t b = 0; status == HBLOCK_OK && b < hblock_piece_block_count(piece); b++)
        status = put_block(reply, file, request, piece, b, error);
    return status;
}
