#include "describe.h"

#include "front/reader.h"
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
    put_text(reply, "mesh", file->catalog->meshes.items[info->grid].name);
    put_integer(reply, "on_cells", info->on_cells);
    put_text(reply, "type", hblock_type_name(info->type));
    put_integer(reply, "components", info->components);
    put_values(reply, "component_names", HBLOCK_TEXT,
               info->component_names ? (size_t)info->components : 0, info->component_names);
    put_values(reply, "size", HBLOCK_INT64, 3, info->size);
}

void describe_run(FILE *reply, const hblock_reader *reader)
{
    const hblock_file *file = reader->run;
    put_text(reply, "summary", hblock_reader_contents(reader)->summary);
    put_integer(reply, "has_time", hblock_file_has_time(file));
    hblock_step_info step;
    for (int i = 0; hblock_file_step(file, i, &step); i++) {
        begin_item(reply, "steps");
        put_real(reply, "time", step.time);
        put_text(reply, "date", step.date);
        put_text(reply, "path", step.path);
        end_item(reply);
    }
    for (int i = 0; i < hblock_file_grid_count(file); i++) {
        begin_item(reply, "meshes");
        put_text(reply, "name", hblock_reader_contents(reader)->mesh_choices.items[i + 1]);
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

void describe_array(FILE *reply, const char *key, const hblock_output_array *array)
{
    begin_item(reply, key);
    put_text(reply, "name", array->name);
    put_values(reply, "values", array->type, (size_t)(array->samples * array->components),
               array->values);
    end_item(reply);
}

static void put_positions(FILE *reply, const hblock_output_block *shown, const block_place *place)
{
    const size_t points = (size_t)(shown->points[0] * shown->points[1] * shown->points[2]);
    put_values(reply, "positions", HBLOCK_FLOAT64, shown->positions ? 3 * points : 0,
               shown->positions);
    for (size_t a = 0; a < 3; a++) {
        double *positions = calloc((size_t)shown->points[a], sizeof *positions);
        const double start = shown->origin[0] * shown->direction[a] +
                             shown->origin[1] * shown->direction[3 + a] +
                             shown->origin[2] * shown->direction[6 + a];
        for (int64_t i = 0; i < shown->points[a]; i++)
            positions[i] = start + shown->spacing[a] * (double)(shown->extent[2 * a] + i);
        put_values(reply, (const char *[]){"x", "y", "z"}[a], HBLOCK_FLOAT64,
                   (size_t)shown->points[a],
                   place->coordinates[a] ? place->coordinates[a] : positions);
        free(positions);
    }
}

static void put_block(FILE *reply, const hblock_reader *reader, int64_t slot)
{
    const output_block *block = &reader->blocks[slot];
    begin_item(reply, "blocks");
    for (int i = 0; i < 4; i++)
        put_box(reply, (const char *[]){"owned_points", "owned_cells", "points", "cells"}[i],
                block->boxes[i / 2][i % 2]);
    const hblock_output_array *array;
    for (int i = 0; (array = hblock_reader_array(reader, slot, i)); i++)
        if (strcmp(array->name, GHOST_MARKS_NAME) == 0)
            put_values(reply, array->on_cells ? "cell_marks" : "point_marks", array->type,
                       (size_t)array->samples, array->values);
        else
            describe_array(reply, "arrays", array);
    for (int i = 0; (array = hblock_reader_array(reader, slot, i)); i++)
        if (array->role == HBLOCK_ROLE_SCALARS)
            put_text(reply, "scalars", array->name);
    put_integer(reply, "level", reader->piece.held.places[slot].level);
    put_positions(reply, hblock_reader_block(reader, slot), &reader->piece.held.places[slot]);
    end_item(reply);
}

void describe_output(FILE *reply, const hblock_reader *reader)
{
    const hblock_file *file = reader->run;
    hblock_mesh mesh;
    hblock_file_mesh(file, file->view.mesh, reader->step, &mesh, NULL);
    put_text(
        reply, "kind",
        (const char *[]){"image", "rectilinear", "curved"}[hblock_reader_block(reader, 0)->kind]);
    put_integer(reply, "has_blocks", mesh.has_blocks);
    put_values(reply, "points", HBLOCK_INT64, 3, mesh.points);
    put_values(reply, "first_index", HBLOCK_INT64, 3, mesh.first_index);
    put_values(reply, "origin", HBLOCK_FLOAT64, 3, mesh.origin);
    put_values(reply, "spacing", HBLOCK_FLOAT64, 3, mesh.spacing);
    put_values(reply, "direction", HBLOCK_FLOAT64, 9, mesh.direction);
    put_attributes(reply, "field_data", hblock_reader_output(reader)->field_data);
    put_notes(reply, file);

    const held_values *held = &reader->piece.held;
    for (const held_array *values = held->arrays; values < held->arrays + held->array_count;
         values++) {
        hblock_array_info info;
        hblock_file_array(file, values->index, reader->step, &info);
        if (holds_ghost_marks(&file->catalog->fields.items[values->index]))
            continue;
        info.name = hblock_reader_contents(reader)->fields.items[values->index];
        begin_item(reply, "fields");
        put_field(reply, file, &info);
        put_text(reply, "path", (const char *[]){"none", "direct", "library"}[values->cost.path]);
        put_integer(reply, "bytes_read", values->cost.bytes_read);
        put_integer(reply, "chunks_decoded", values->cost.chunks_decoded);
        end_item(reply);
    }
    for (int64_t slot = 0; slot < held->block_count; slot++)
        put_block(reply, reader, slot);
}
