#include "visit.h"

#include "pieces.h"
#include "run/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 24, MOST_COMPONENTS = 64, MOST_TRIED = 3 };

struct reached reached;

/* What is wrong with a file must name it. */
static bool succeeds(hblock_status status)
{
    REQUIRE(status == HBLOCK_OK || strstr(error.message, "fuzzed") ||
                (status == HBLOCK_ERROR_ARGUMENT && error.message[0]),
            "the file is not named: %s", error.message);
    return status == HBLOCK_OK;
}

/* The sanitizer sees whether it is all there. */
static void touch(const void *values, int64_t count, size_t width)
{
    for (size_t i = 0; values && i < (size_t)count * width; i++)
        (void)((const volatile char *)values)[i];
}

static void touch_array(const hblock_output_array *array)
{
    touch(array->values, array->samples * array->components, hblock_type_size(array->type));
}

static bool take_table(hblock_status status, hblock_table **made)
{
    for (int i = 0; succeeds(status) && hblock_table_column(*made, i); i++)
        touch_array(hblock_table_column(*made, i));
    hblock_table_destroy(made);
    return status == HBLOCK_OK;
}

static bool is_small(const hblock_file *file)
{
    hblock_mesh mesh;
    for (int step = 0; step < MOST_TRIED; step++)
        for (int grid = 0; grid < hblock_file_grid_count(file); grid++)
            for (int a = 0; a < 3; a++)
                if (hblock_file_mesh(file, grid, step, &mesh, NULL) == HBLOCK_OK &&
                    mesh.points[a] > MOST_POINTS)
                    return false;
    return true;
}

static void read_array_of(const hblock_file *file, int step, int array)
{
    hblock_array_info info;
    hblock_mesh mesh;
    if (!hblock_file_array(file, array, step, &info) || info.components > MOST_COMPONENTS)
        return;
    REQUIRE(hblock_file_find_array(file, info.name) == array, "two arrays are named %s", info.name);
    if (!succeeds(hblock_file_mesh(file, info.grid, step, &mesh, &error)))
        return;
    for (int a = 0; a < 3; a++) {
        double positions[MOST_POINTS];
        OK(hblock_file_coordinates(file, info.grid, step, a, 0, mesh.points[a], positions, &error));
        REQUIRE(mesh.spacing[a] > 0, "a spacing is %g", mesh.spacing[a]);
    }
    const hblock_slice all = {.count = {info.size[0], info.size[1], info.size[2]}};
    void *values = malloc((size_t)(info.size[0] * info.size[1] * info.size[2] * info.components) *
                          hblock_type_size(info.type));
    if (succeeds(hblock_read_slice(file, step, info.name, &all, values, NULL, &error))) {
        const hblock_texts vectors = file->settings.vectors;
        reached.vectors |= vectors.count && strstr(*vectors.items, info.name) == *vectors.items;
    }
    free(values);
}

static void take_numbers(const hblock_file *file)
{
    hblock_step_info moment;
    double before = -INFINITY;
    for (int step = 0; step < MOST_TRIED && hblock_file_step(file, step, &moment); step++) {
        REQUIRE(moment.time > before && isfinite(moment.time), "the times do not rise");
        before = moment.time;
        for (int array = 0; array < 2 * MOST_TRIED; array++)
            read_array_of(file, step, array);
        hblock_local_array local;
        int64_t values[100];
        if (hblock_file_local_array(file, step, 0, &local) && local.blocks && *local.lengths <= 100)
            hblock_read_block(file, step, local.name, 0, values, &error);
        for (hblock_table_request request = {.weights = HBLOCK_WEIGHTS_AUTO}; request.axis < 3;
             request.axis++) {
            hblock_table *made;
            reached.table_of_run |= take_table(
                hblock_table_of_run(NULL, &request, file, (int[]){0, step}, NULL, &made, &error),
                &made);
        }
    }
}

static void look_at_output(const hblock_reader *reader, int axis)
{
    const hblock_output_block *block;
    for (int64_t b = 0; (block = hblock_reader_block(reader, b)); b++) {
        for (int i = 0; i < block->array_count; i++)
            touch_array(hblock_reader_array(reader, b, i));
        for (int a = 0; a < 3; a++)
            touch(block->coordinates[a], block->points[a], sizeof(double));
        touch(block->positions, block->points[0] * block->points[1] * block->points[2],
              3 * sizeof(double));
        reached.curves |= block->positions != NULL;
    }
    const hblock_file *run = run_of(reader);
    const mesh_form *form = &run->catalog->meshes.items[run->view.mesh].form;
    reached.refined_blocks |= form->has_blocks && held_blocks(reader) > 1;
    reached.periods |= held_blocks(reader) && box_of(reader, 0, true, true).lo[0] < 0;
    hblock_table *made;
    reached.table_of_input |=
        take_table(table_of_output(reader, &(hblock_table_request){.axis = axis}, &made), &made);
}

/* Of each mesh, the second of two pieces and then the whole. */
static void take_pictures(const char *path, const char *const settings[], const hblock_file *file)
{
    hblock_reader *reader = new_reader(path, settings);
    hblock_mesh mesh;
    hblock_step_info moment;
    for (int grid = 0; grid < MOST_TRIED; grid++)
        for (int step = 0; step < MOST_TRIED && hblock_file_step(file, step, &moment) &&
                           hblock_file_mesh(file, grid, step, &mesh, NULL) == HBLOCK_OK;
             step++)
            for (int pieces = 2; pieces > 0; pieces--) {
                hblock_reader_put_text(reader, "Grid", mesh.name);
                const hblock_update update = {pieces - 1, pieces, 1, true, .time = moment.time};
                if (succeeds(hblock_reader_read(reader, NULL, &update, &error)))
                    look_at_output(reader, (grid + step + pieces) % 3);
            }
    hblock_reader_destroy(&reader);
}

void visit_file(const char *path, const char *const settings[])
{
    uses_helper = false; /* The fuzzer must see the scanning code and its crashes. */
    const char *all[MOST_SETTINGS + 3] = {0}, **end = all;
    while (*settings)
        *end++ = *settings++;
    *end++ = "Threads=1";
    hblock_file *file;
    if (succeeds(hblock_run_open(NULL, &path, 1, all, &file, &error)) && !is_small(file)) {
        hblock_file_close(&file);
        *end = "Region=0,5,0,5,0,5";
        succeeds(hblock_run_open(NULL, &path, 1, all, &file, &error));
    }
    if (file && is_small(file)) {
        const scanned_file *first = file->scanned.items;
        REQUIRE(!first->root || !first->driver->helper || first->lacked_helper,
                "the scan was made in another process");
        reached.tiles |= file->scanned.count > 1 && !strchr(path, '?') && !warns(file);
        take_numbers(file);
        take_pictures(path, all, file);
    }
    hblock_file_close(&file);
}
