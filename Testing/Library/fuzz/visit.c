#include "visit.h"

#include "target.h"

#include <math.h>
#include <string.h>

enum { EDGE = 6, MOST_TRIED = 3 };

static void read_corner(const hblock_file *file, int step, int array)
{
    hblock_array_info info;
    if (!hblock_file_array(file, array, step, &info))
        return;
    REQUIRE(hblock_file_find_array(file, info.name) == array, "two arrays are named %s", info.name);
    const hblock_piece_request request = {
        {step, info.grid, .end = {EDGE, EDGE, EDGE}, .stride = {1, 2, 1}},
        &array,
        1,
        1,
        .piece = 1,
        .pieces = 2,
        .options.threads = 1};
    hblock_mesh mesh;
    OK(hblock_file_mesh(file, &request.selection, &mesh, &error));
    for (int a = 0; a < 3; a++) {
        double positions[EDGE + 1];
        OK(hblock_file_coordinates(file, &request.selection, a, 0, mesh.points[a], positions,
                                   &error));
        REQUIRE(mesh.spacing[a] > 0, "a spacing is %g", mesh.spacing[a]);
    }
    hblock_piece *piece;
    OK(hblock_piece_create(&piece, &error));
    if (hblock_piece_read(piece, NULL, file, &request, &error) != HBLOCK_OK)
        REQUIRE(strstr(error.message, "fuzzed"), "the file is not named: %s", error.message);
    hblock_piece_destroy(&piece);
}

static void read_steps(const hblock_file *file)
{
    hblock_step_info moment;
    double before = -INFINITY;
    for (int step = 0; step < MOST_TRIED && hblock_file_step(file, step, &moment); step++) {
        REQUIRE(moment.time > before && isfinite(moment.time), "the times do not rise");
        before = moment.time;
        for (int array = 0; array < MOST_TRIED; array++)
            read_corner(file, step, array);
        hblock_local_array local;
        int64_t values[100];
        if (hblock_file_local_array(file, step, 0, &local) && local.blocks && *local.lengths <= 100)
            hblock_read_block(file, step, local.name, 0, values, &error);
    }
}

void visit_file(const char *path, const hblock_file_options *options)
{
    hblock_file *file;
    if (hblock_file_open(&path, 1, options, &file, &error) == HBLOCK_OK)
        read_steps(file);
    else
        REQUIRE(strstr(error.message, "fuzzed"), "the file is not named: %s", error.message);
    hblock_file_close(&file);
}
