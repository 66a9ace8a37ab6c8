/* The description is built once, as JSON, and printed as that or as tables. */
#include "tool.h"

#include <cJSON.h>
#include <stdlib.h>

static bool ran_out;

static void *allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    ran_out |= !memory;
    return memory;
}

/* To an object, or without a key to a list. */
static cJSON *put(cJSON *parent, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    ran_out = true;
    cJSON_Delete(item);
    return NULL;
}

static void put_text(cJSON *parent, const char *key, const char *text)
{
    char *valid = hblock_harmless_text(text);
    put(parent, key, valid ? cJSON_CreateString(valid) : NULL);
    free(valid);
}

static void put_number(cJSON *parent, const char *key, double number)
{
    put(parent, key, cJSON_CreateNumber(number));
}

static void put_size(cJSON *parent, const char *key, const int64_t size[3])
{
    const double numbers[] = {(double)size[0], (double)size[1], (double)size[2]};
    put(parent, key, cJSON_CreateDoubleArray(numbers, 3));
}

static void describe_array(cJSON *list, const hblock_file *file, int index)
{
    hblock_array_info info;
    int first_step = -1, steps = 0;
    for (int step = hblock_file_step_count(file) - 1; step >= 0; step--)
        if (hblock_file_array(file, index, step, &info)) {
            first_step = step;
            steps++;
        }
    hblock_file_array(file, index, first_step, &info);
    if (!info.is_chosen)
        return;
    cJSON *array = put(list, NULL, cJSON_CreateObject());
    put_text(array, "name", info.name);
    hblock_mesh mesh = {.name = ""};
    hblock_file_mesh(file, info.grid, first_step, &mesh, NULL);
    put_text(array, "grid", mesh.name);
    put_text(array, "centering", info.on_cells ? "cells" : "points");
    put_text(array, "type", hblock_type_name(info.type));
    put_number(array, "components", info.components);
    put_size(array, "size", info.size);
    put_number(array, "bytes",
               (double)info.size[0] * (double)info.size[1] * (double)info.size[2] *
                   info.components * (double)hblock_type_size(info.type));
    put_number(array, "first_step", first_step);
    put_number(array, "steps", steps);
    hblock_storage stored;
    hblock_error error;
    if (hblock_file_storage(file, index, first_step, &stored, &error) != HBLOCK_OK) {
        put_text(array, "problem", error.message);
        return;
    }
    if (stored.chunk[0])
        put_size(array, "chunks", stored.chunk);
    else
        put(array, "chunks", cJSON_CreateNull());
    put_text(array, "filters", stored.filters);
}

/* As it is in the first step that has it. */
static void describe_grid(cJSON *list, const hblock_file *file, int index)
{
    hblock_mesh mesh = {0};
    int step = 0;
    while (hblock_file_mesh(file, index, step, &mesh, NULL) == HBLOCK_OK && !mesh.points[0])
        step++;
    if (!mesh.points[0]) /* The region misses it. */
        return;
    cJSON *grid = put(list, NULL, cJSON_CreateObject());
    put_text(grid, "name", mesh.name);
    static const char *const system_names[] = {"auto", "stored", "cylindrical", "spherical",
                                               "globe"};
    put_text(grid, "kind", mesh.is_curved ? "curved" : mesh.uneven ? "rectilinear" : "image");
    put_size(grid, "points", mesh.points);
    if (mesh.system != HBLOCK_SYSTEM_STORED)
        put_text(grid, "coordinate_system", system_names[mesh.system]);
    if (mesh.block_count) {
        put_number(grid, "levels", mesh.level_count);
        put_number(grid, "blocks", (double)mesh.block_count);
    }
    if (mesh.periodic[0] || mesh.periodic[1] || mesh.periodic[2])
        put_size(grid, "periodic",
                 (int64_t[]){mesh.periodic[0], mesh.periodic[1], mesh.periodic[2]});
    double ends[6];
    for (int i = 0; i < 6 && !mesh.is_curved; i++)
        hblock_file_coordinates(file, index, step, i / 2, i % 2 * (mesh.points[i / 2] - 1), 1,
                                &ends[i], NULL);
    if (!mesh.is_curved)
        put(grid, "bounds", cJSON_CreateDoubleArray(ends, 6));
    if (mesh.uneven || mesh.is_curved)
        return;
    put_size(grid, "first_index", mesh.first_index);
    put(grid, "origin", cJSON_CreateDoubleArray(mesh.origin, 3));
    put(grid, "spacing", cJSON_CreateDoubleArray(mesh.spacing, 3));
    put(grid, "direction", cJSON_CreateDoubleArray(mesh.direction, 9));
}

static void describe_step(cJSON *list, const hblock_file *file, int index)
{
    hblock_step_info info;
    hblock_file_step(file, index, &info);
    cJSON *step = put(list, NULL, cJSON_CreateObject());
    put_number(step, "step", index);
    put(step, "time",
        hblock_file_has_time(file) ? cJSON_CreateNumber(info.time) : cJSON_CreateNull());
    put(step, "date", *info.date ? cJSON_CreateString(info.date) : cJSON_CreateNull());
    put_text(step, "file", info.path);
    cJSON *values = put(step, "values", cJSON_CreateArray());
    for (size_t i = 0; i < info.attributes.count; i++)
        put_text(values, NULL, info.attributes.items[i].name);
    cJSON *locals = put(step, "local_arrays", cJSON_CreateArray());
    hblock_local_array local;
    for (int i = 0; hblock_file_local_array(file, index, i, &local); i++) {
        cJSON *array = put(locals, NULL, cJSON_CreateObject());
        put_text(array, "name", local.name);
        put_text(array, "type", hblock_type_name(local.type));
        put_number(array, "blocks", (double)local.blocks);
    }
}

static cJSON *describe(const hblock_file *file)
{
    cJSON *root = cJSON_CreateObject();
    put_text(root, "dialect", hblock_file_dialect(file));
    cJSON *list = put(root, "grids", cJSON_CreateArray());
    for (int i = 0; i < hblock_file_grid_count(file); i++)
        describe_grid(list, file, i);
    list = put(root, "arrays", cJSON_CreateArray());
    for (int i = 0; i < hblock_file_array_count(file); i++)
        describe_array(list, file, i);
    list = put(root, "steps", cJSON_CreateArray());
    for (int i = 0, count = hblock_file_step_count(file); i < count; i++)
        describe_step(list, file, i);
    cJSON *lists[] = {put(root, "notes", cJSON_CreateArray()),
                      put(root, "warnings", cJSON_CreateArray())};
    hblock_note note;
    for (int i = 0; hblock_file_note(file, i, &note); i++)
        put_text(lists[note.is_warning], NULL, note.text);
    return root;
}

hblock_status run_info(const hblock_comm *comm, const hblock_file *file, const arguments *given,
                       hblock_error *error)
{
    if (hblock_comm_rank(comm) > 0)
        return HBLOCK_OK;
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    cJSON *root = describe(file);
    char *json = given->json ? cJSON_Print(root) : NULL;
    if (!ran_out && json)
        puts(json);
    else if (!ran_out)
        print_tables(root);
    free(json);
    cJSON_Delete(root);
    return ran_out ? fail(error, HBLOCK_ERROR_MEMORY, "out of memory") : HBLOCK_OK;
}
