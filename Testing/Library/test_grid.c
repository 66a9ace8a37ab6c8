/* Process grids. On 16 ranks the one with four axes is 2x2x2x2. */
#include "support.h"

#include <stdlib.h>

static hblock_grid *make_grid(int axes, int shape[])
{
    hblock_grid *grid;
    OK(hblock_grid_create(world, axes, (int[HBLOCK_MAX_GRID_AXES]){0}, &grid, &error));
    assert_int_equal(hblock_grid_shape(grid, shape, NULL), axes);
    for (int a = 0; a < axes && axes == 4 && rank_count == 16; a++)
        assert_int_equal(shape[a], 2);
    return grid;
}

static int place_of(int rank, const int shape[], int axis)
{
    for (int a = 0; a < axis; a++)
        rank /= shape[a];
    return rank % shape[axis];
}

/* Each rank gives a bit of its own, so a sum tells exactly who took part. */
static double bits_of_ranks_that_share(const int shape[], unsigned axes)
{
    double bits = 0;
    for (int rank = 0; rank < rank_count; rank++) {
        bool shares = true;
        for (int a = 0; axes >> a; a++)
            shares &= !(axes >> a & 1) || place_of(rank, shape, a) == place_of(my_rank, shape, a);
        bits += shares << rank;
    }
    return bits;
}

TEST(a_plane_sum_joins_the_ranks_of_each_hyperplane)
{
    for (int axes = 1; axes <= HBLOCK_MAX_GRID_AXES; axes++) {
        int shape[HBLOCK_MAX_GRID_AXES];
        hblock_grid *grid = make_grid(axes, shape);
        for (int axis = 0; axis < axes; axis++) {
            const int count = 30000 * place_of(my_rank, shape, axis) / shape[axis] + axis;
            double *values = calloc((size_t)count + 1, sizeof *values);
            for (int i = 0; i < count; i++)
                values[i] = (i + 1.0) * (1 << my_rank);
            OK(hblock_grid_plane_sum(grid, axis, values, count, &error));
            const double bits = bits_of_ranks_that_share(shape, 1U << axis);
            for (int i = 0; i < count; i++)
                assert_true(values[i] == (i + 1.0) * bits);
            free(values);
        }
        hblock_grid_destroy(&grid);
    }
}

TEST(a_sub_grid_keeps_any_subset_of_the_axes)
{
    int shape[4];
    hblock_grid *grid = make_grid(4, shape), *sub;
    for (unsigned mask = 0; mask < 16; mask++) {
        const bool keep[] = {mask & 1, mask & 2, mask & 4, mask & 8};
        OK(hblock_grid_sub(grid, keep, &sub, &error));
        int sub_shape[4], place[4], kept = 0, ranks = 1, first = 0;
        const int axes = hblock_grid_shape(sub, sub_shape, place);
        for (int a = 0; a < 4; a++) {
            if (!keep[a])
                continue;
            first = kept ? first : a;
            assert_int_equal(sub_shape[kept], shape[a]);
            assert_int_equal(place[kept++], place_of(my_rank, shape, a));
            ranks *= shape[a];
        }
        assert_int_equal(axes, kept);
        assert_int_equal(hblock_comm_size(hblock_grid_comm(sub)), ranks);
        double bit = 1 << my_rank;
        if (kept) {
            OK(hblock_grid_plane_sum(sub, 0, &bit, 1, &error));
            assert_true(bit == bits_of_ranks_that_share(shape, (15 & ~mask) | 1U << first));
        }
        hblock_grid_destroy(&sub);
    }
    hblock_grid_destroy(&grid);
}

TEST(misuse_fails_on_every_rank)
{
    hblock_grid *grid;
    REFUSED(hblock_grid_create(world, 5, (int[5]){0}, &grid, &error), HBLOCK_ERROR_ARGUMENT,
            "not 5");
    REFUSED(hblock_grid_create(world, 2, (int[]){5, 0}, &grid, &error), HBLOCK_ERROR_ARGUMENT,
            "exactly");
    OK(hblock_grid_create(world, 2, (int[]){1, 0}, &grid, &error));
    double values[2] = {0};
    REFUSED(hblock_grid_plane_sum(grid, 2, values, 1, &error), HBLOCK_ERROR_ARGUMENT, "no axis 2");
    if (rank_count > 1)
        REFUSED(hblock_grid_plane_sum(grid, 0, values, 1 + my_rank % 2, &error),
                HBLOCK_ERROR_MISMATCH, "different counts");
    hblock_grid_destroy(&grid);
}

RUN_TESTS(cmocka_unit_test(a_plane_sum_joins_the_ranks_of_each_hyperplane),
          cmocka_unit_test(a_sub_grid_keeps_any_subset_of_the_axes),
          cmocka_unit_test(misuse_fails_on_every_rank))
