#include "injection.h"

#include "base/comm.h"
#include "base/numbers.h"
#include "base/types.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    int components;
} sample_file;

/* It lives through all faults, as a reader's does. */
static hblock_piece *piece;

static void check_piece(const hblock_file *file, const sample_file *sample)
{
    static const double origin[] = {1, 2, 3}, spacing[] = {0.5, 0.25, 2};
    hblock_mesh mesh;
    OK(hblock_file_mesh(file, &(hblock_selection){0}, &mesh, &error));
    assert_memory_equal(mesh.origin, origin, sizeof origin);
    assert_memory_equal(mesh.spacing, spacing, sizeof spacing);
    hblock_array_info info;
    hblock_piece_block boxes;
    REQUIRE(hblock_file_array(file, 0, 0, &info) && hblock_piece_boxes(piece, 0, &boxes),
            "the piece is empty");
    assert_int_equal(info.components, sample->components);
    const char *next = hblock_piece_values(piece, 0, 0);
    FOR_EACH_INDEX (at, boxes.points)
        for (int c = 0; c < info.components; c++, next += hblock_type_size(info.type)) {
            double value;
            load_doubles(info.type, next, 0, 1, &value);
            REQUIRE(value == (double)(at[0] + 10 * at[1] + 100 * at[2] + 1000 * c),
                    "%s has a wrong value, %g", sample->name, value);
        }
}

/* An object that cannot be opened is left out. */
static bool warns(const hblock_file *file)
{
    hblock_note note;
    for (int i = 0; hblock_file_note(file, i, &note); i++)
        if (note.is_warning && !strstr(note.text, "The helper program"))
            return true;
    return false;
}

static hblock_status read_sample(const void *context)
{
    const sample_file *sample = context;
    char path[100];
    snprintf(path, sizeof path, "../fault-samples/%s", sample->name);
    hblock_file *file;
    hblock_status status =
        AT_RISK(hblock_run_open(world, (const char *[]){path}, 1, NULL, &file, &error));
    hblock_piece_request request = {.arrays = (int[]){0}, 1, .options.threads = 2};
    for (; status == HBLOCK_OK && request.ghost_levels < 2; request.ghost_levels++) {
        status = AT_RISK(hblock_piece_read(piece, world, file, &request, &error));
        if (status != HBLOCK_OK)
            assert_int_equal(hblock_piece_block_count(piece), 0);
        else if (!warns(file))
            check_piece(file, sample);
    }
    hblock_file_close(&file);
    return status;
}

TEST(a_piece_is_right_or_refused)
{
    static const sample_file samples[] = {
        {"contiguous.h5", 1}, {"chunked.h5", 1}, {"gzip.h5", 1},         {"chunked_latest.h5", 1},
        {"fetched.h5", 1},    {"half.h5", 1},    {"other_filter.h5", 1}, {"enum.h5", 1},
        {"complex.h5", 2},    {"padded.h5", 2},  {"array.h5", 2},        {"virtual.h5", 1},
        {"siblings.h5", 2},   {"scales.h5", 1},  {"h5block.h5", 2},      {"external.h5", 1},
        {"far_scales.h5", 1}, {"classic.nc", 1}, {"tile.nc.0001", 1},    {"hdf.xmf", 1},
        {"binary.xmf", 1},
#ifdef HBLOCK_WITH_ADIOS2
        {"blocks.bp", 1},
#endif
    };
    OK(hblock_piece_create(&piece, &error));
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        try_each_fault(samples[i].name, (int)i, read_sample, &samples[i]);
    hblock_piece_destroy(&piece);
}

TEST(a_scan_by_the_helper_is_right_or_refused)
{
    static const sample_file samples[] = {{"scales.h5", 1}, {"hdf.xmf", 1}};
    uses_helper = true;
    OK(hblock_piece_create(&piece, &error));
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        try_each_fault(samples[i].name, (int)i, read_sample, &samples[i]);
    hblock_piece_destroy(&piece);
    uses_helper = false;
}

/* These hold 7 in every cell. */
static hblock_status read_sevens(const void *context)
{
    const hblock_run_options options = {sizeof options, .periodic = {HBLOCK_PERIODIC_OPEN}};
    hblock_file *file;
    hblock_status status =
        AT_RISK(hblock_run_open(world, (const char *[]){context}, 1, &options, &file, &error));
    const int array = status == HBLOCK_OK ? hblock_file_find_array(file, "dens") : -1;
    if (status == HBLOCK_OK && comm_all(world, !warns(file))) {
        const hblock_piece_request request = {
            {.grid = hblock_file_find_grid(file, "dens")}, &array, 1, .ghost_levels = 1};
        status = AT_RISK(hblock_piece_read(piece, world, file, &request, &error));
        hblock_piece_block boxes;
        for (int64_t block = 0; hblock_piece_boxes(piece, block, &boxes); block++)
            for (int64_t i = 0; i < hblock_box_volume(boxes.cells); i++)
                REQUIRE(((const double *)hblock_piece_values(piece, array, block))[i] == 7,
                        "%s has a wrong value", (const char *)context);
    }
    hblock_file_close(&file);
    return status;
}

TEST(refined_and_curved_pieces_are_right_or_refused)
{
    static const char *const paths[] = {"../fault-samples/refined.h5", "../fault-samples/boxes.h5",
                                        "../fault-samples/curved.h5"};
    OK(hblock_piece_create(&piece, &error));
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        try_each_fault(paths[i], (int)i, read_sevens, paths[i]);
    hblock_piece_destroy(&piece);
}

RUN_TESTS(cmocka_unit_test(a_piece_is_right_or_refused),
          cmocka_unit_test(a_scan_by_the_helper_is_right_or_refused),
          cmocka_unit_test(refined_and_curved_pieces_are_right_or_refused))
