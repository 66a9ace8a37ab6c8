/* The calls that need no file. */
#include "injection.h"

enum { EDGE = 6 };

static const hblock_ghosts ghosts = {{1, 1, 1}, .boundary = {HBLOCK_BOUNDARY_NONE}};

static hblock_status exchange(const hblock_layout *layout, void *const blocks[])
{
    hblock_halo *halo;
    hblock_status status =
        AT_RISK(hblock_halo_create(world, layout, &ghosts, sizeof(double), &halo, &error));
    if (status == HBLOCK_OK) {
        OK(AT_RISK(hblock_halo_begin(halo, blocks, &error)));
        OK(AT_RISK(hblock_halo_end(halo, &error)));
    }
    for (int64_t b = 0; status == HBLOCK_OK && blocks[b]; b++) {
        const double *next = blocks[b];
        const hblock_box box = hblock_layout_box(layout, my_rank, b, &ghosts);
        FOR_EACH_INDEX (at, box)
            assert_true(*next++ == formula(at, 0, 0));
    }
    hblock_halo_destroy(&halo);
    return status;
}

static hblock_status take_profile(const hblock_layout *layout, void *const blocks[])
{
    const hblock_profile_spec spec = {{EDGE, EDGE, EDGE}, 2, .type = HBLOCK_FLOAT64};
    hblock_profile *profile;
    hblock_status status = ALONE_AT_RISK(hblock_profile_create(&spec, &profile, &error));
    for (int64_t b = 0; status == HBLOCK_OK && blocks[b]; b++)
        hblock_profile_add(profile, blocks[b], hblock_layout_box(layout, my_rank, b, &ghosts),
                           hblock_layout_box(layout, my_rank, b, NULL), NULL);
    const hblock_plane *planes;
    if (status == HBLOCK_OK)
        status = AT_RISK(hblock_profile_finish(profile, world, &planes, &error));
    if (status == HBLOCK_OK)
        assert_true(planes[1].sum == EDGE * EDGE * (10001 + 101 * (EDGE - 1) / 2.0));
    hblock_profile_destroy(&profile);
    return status;
}

static hblock_status use_a_layout(const void *spec)
{
    hblock_layout *layout;
    hblock_status status = ALONE_AT_RISK(hblock_layout_create(spec, &layout, &error));
    if (status == HBLOCK_OK) {
        void **blocks = formula_blocks(
            &(hblock_field){.type = HBLOCK_FLOAT64, .layout = layout, .ghosts = &ghosts}, 0);
        if ((status = exchange(layout, blocks)) == HBLOCK_OK)
            status = take_profile(layout, blocks);
        free_blocks(blocks);
    }
    hblock_layout_destroy(&layout);
    return status;
}

TEST(halos_and_profiles_are_right_or_refused)
{
    const hblock_layout_spec spec = {
        {EDGE, EDGE, EDGE}, rank_count, .rule = {HBLOCK_RULE_CYCLIC}, .grid = {rank_count, 1, 1}};
    try_each_fault("a layout", 1, use_a_layout, &spec);
}

static hblock_status sum_over_a_grid(const void *context)
{
    (void)context;
    hblock_comm *comm = NULL;
    hblock_grid *grid = NULL, *line = NULL;
    hblock_status status = HBLOCK_OK;
#ifdef HBLOCK_WITH_MPI
    status = AT_RISK(hblock_comm_create(MPI_COMM_WORLD, &comm, &error));
#endif
    if (status == HBLOCK_OK)
        status = AT_RISK(hblock_grid_create(comm, 2, (int[]){1, 0}, &grid, &error));
    if (status == HBLOCK_OK)
        status = AT_RISK(hblock_grid_sub(grid, (bool[]){false, true}, &line, &error));
    double sum = 2;
    if (status == HBLOCK_OK)
        status = AT_RISK(hblock_grid_plane_sum(grid, 0, &sum, 1, &error));
    assert_true(status != HBLOCK_OK || sum == 2 * rank_count);
    hblock_grid_destroy(&line);
    hblock_grid_destroy(&grid);
    hblock_comm_destroy(&comm);
    return status;
}

TEST(plane_sums_are_right_or_refused)
{
    try_each_fault("a process grid", 2, sum_over_a_grid, NULL);
}

RUN_TESTS(cmocka_unit_test(halos_and_profiles_are_right_or_refused),
          cmocka_unit_test(plane_sums_are_right_or_refused))
