/* The description is built once, as JSON, and printed as that or as tables. */
#include "tool.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    put_number(array, "bytes", bytes_of_array(&info));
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
    if (!mesh.is_curved || hblock_file_bounds(file, index, step, ends, NULL) == HBLOCK_OK)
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

/* JSON has no number for an infinity. */
static void put_extreme(cJSON *parent, const char *key, double value, bool exists)
{
    put(parent, key,
        !exists        ? cJSON_CreateNull()
        : isinf(value) ? cJSON_CreateString(value < 0 ? "-inf" : "inf")
                       : cJSON_CreateNumber(value));
}

/* Collective. Only rank 0 has a `list`. A step that cannot be read does not hide the others. */
static hblock_status describe_ranges(const hblock_comm *comm, cJSON *list, const hblock_file *file,
                                     const int steps[2], hblock_error *error)
{
    const int count = hblock_file_step_count(file), first = steps[0] < 0 ? 0 : steps[0],
              last = steps[1] < 0 ? count - 1 : steps[1];
    if (first >= count || last >= count)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "the steps are 0 to %d", count - 1);
    progress state = begin_progress(comm, bytes_in_steps(file, first, last), true);
    hblock_status status = HBLOCK_OK;
    hblock_array_info info;
    hblock_step_info moment;
    for (int step = first; step <= last && hblock_file_step(file, step, &moment); step++)
        for (int i = 0; i < hblock_file_array_count(file); i++) {
            if (!hblock_file_array(file, i, step, &info) || !info.is_chosen || !info.size[0])
                continue;
            const hblock_read_options options = report_progress(&state, bytes_of_array(&info));
            hblock_extremes found;
            const hblock_status own =
                hblock_file_extremes(comm, file, info.name, step, &options, &found, error);
            status = own == HBLOCK_OK ? status : own;
            if (!list)
                continue;
            cJSON *row = put(list, NULL, cJSON_CreateObject());
            put_number(row, "step", step);
            put_extreme(row, "time", moment.time, hblock_file_has_time(file));
            put_text(row, "array", info.name);
            if (own != HBLOCK_OK) {
                put_text(row, "problem", error->message);
                continue;
            }
            put_extreme(row, "min", found.range.least, found.range.least <= found.range.most);
            put_extreme(row, "max", found.range.most, found.range.least <= found.range.most);
            put_number(row, "nan", found.nans);
        }
    end_progress(&state);
    return status;
}

/* A script must be able to tell that a run is of no use as it stands. */
static hblock_status judge(const cJSON *root, hblock_error *error)
{
    const cJSON *entry, *first_step = cJSON_GetObjectItem(root, "steps")->child;
    cJSON_ArrayForEach(
        entry,
        cJSON_GetObjectItem(
            root,
            "warnings")) if (strstr(entry->valuestring,
                                    "tile may be missing")) return fail(error, HBLOCK_ERROR_FORMAT,
                                                                        "a tile may be missing");
    cJSON_ArrayForEach(
        entry, cJSON_GetObjectItem(
                   root, "arrays")) if (!cJSON_HasObjectItem(entry, "problem")) return HBLOCK_OK;
    return cJSON_GetObjectItem(root, "arrays")->child ||
                   !cJSON_GetObjectItem(first_step, "local_arrays")->child
               ? fail(error, HBLOCK_ERROR_FORMAT, "there is no field that can be read")
               : HBLOCK_OK;
}

hblock_status run_info(const hblock_comm *comm, const hblock_file *file, const arguments *given,
                       hblock_error *error)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    cJSON *root = hblock_comm_rank(comm) == 0 ? describe(file) : NULL;
    hblock_status status = HBLOCK_OK;
    if (given->wants_ranges)
        status = describe_ranges(comm, root ? put(root, "ranges", cJSON_CreateArray()) : NULL, file,
                                 given->steps, error);
    char *json = root && given->json ? cJSON_Print(root) : NULL;
    if (ran_out)
        status = fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    else if (json)
        puts(json);
    else if (root)
        print_tables(root);
    if (root && status == HBLOCK_OK)
        status = judge(root, error);
    free(json);
    cJSON_Delete(root);
    return status;
}
