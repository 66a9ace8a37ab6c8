/* Against the padded blocks that H5Part's H5MultiBlock returned on 8 ranks. */
#include "samples.h"

#include <stdlib.h>

static void check_group(const hblock_file *file, hid_t oracle, const char *name,
                        const int64_t radius[3])
{
    const hblock_ghosts ghosts = {
        {radius[0], radius[1], radius[2]},
        {HBLOCK_BOUNDARY_ZERO, HBLOCK_BOUNDARY_ZERO, HBLOCK_BOUNDARY_ZERO}};
    hblock_layout *layout;
    OK(hblock_layout_create(
        &(hblock_layout_spec){.size = {12, 10, 8}, .ranks = 8, .grid = {2, 2, 2}}, &layout,
        &error));
    void **blocks = poisoned_blocks(layout, &ghosts, sizeof(double));
    OK(hblock_read(world, file, 0, "f64", layout, &ghosts, blocks, NULL, NULL, &error));

    const int64_t count = hblock_box_volume(hblock_layout_box(layout, my_rank, 0, &ghosts));
    SCOPED_ID group = H5Gopen2(oracle, name, H5P_DEFAULT);
    SCOPED_ID dataset = H5Dopen2(group, "blocks", H5P_DEFAULT);
    SCOPED_ID space = H5Dget_space(dataset);
    assert_int_equal(H5Sget_simple_extent_npoints(space), 8 * count);
    double *wanted = malloc(8 * (size_t)count * sizeof *wanted);
    assert_true(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, wanted) >= 0);
    assert_memory_equal(blocks[0], wanted + my_rank * count, (size_t)count * sizeof *wanted);
    free(wanted);
    free_blocks(blocks);
    hblock_layout_destroy(&layout);
}

TEST(zero_boundaries_reproduce_h5multiblock)
{
    hblock_file *file = open_file(corpus_path("generated/multiblock_8.h5"));
    SCOPED_ID oracle =
        H5Fopen(corpus_path("generated/oracle/seed_halo_2x2x2.h5"), H5F_ACC_RDONLY, H5P_DEFAULT);
    check_group(file, oracle, "r1", (int64_t[]){1, 1, 1});
    check_group(file, oracle, "r2", (int64_t[]){2, 2, 2});
    check_group(file, oracle, "r3", (int64_t[]){3, 3, 3});
    check_group(file, oracle, "r123", (int64_t[]){1, 2, 3});
    hblock_file_close(&file);
}

RUN_TESTS(cmocka_unit_test(zero_boundaries_reproduce_h5multiblock))
