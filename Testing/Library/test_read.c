/* The direct path and H5Dread, each against the formula, and so against each other. */
#include "samples.h"

#include "base/comm.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns the direct read's cost. */
static hblock_cost check_both_paths(sample spec, hblock_path expected)
{
    static const char *const threads[] = {"Threads=1", "Threads=2", "Threads=3"};
    write_sample("sample.h5", &spec);
    hblock_file *file = open_with("sample.h5", LIST_OF(threads[draw(0, 2)]));
    hblock_layout *layout = layout_for(spec.size);
    const hblock_ghosts ghosts = draw_ghosts(2);
    hblock_read_options options = {0};
    const hblock_cost cost = check_sample(file, &spec, layout, &ghosts, options);
    REQUIRE(cost.path == expected || (cost.path == HBLOCK_PATH_NONE && rank_count > 1), "%s",
            cost.reason);
    options.reference_path = true;
    assert_int_not_equal(check_sample(file, &spec, layout, &ghosts, options).path,
                         HBLOCK_PATH_DIRECT);
    hblock_layout_destroy(&layout);
    hblock_file_close(&file);
    return cost;
}

TEST(any_type_order_chunk_and_filter)
{
    static const char *const filters[] = {"", "d", "sd", "sdf", "fsd", "s", "f", "ds", "sfd"};
    for (int trial = 0; trial < 120; trial++) {
        uses_helper = trial % 17 == 0;
        sample spec = {.type = (hblock_type)(trial % 10), .big_endian = draw(0, 1)};
        spec.latest_format = draw(0, 1);
        const bool is_chunked = draw(0, 3);
        for (int a = 0; a < 3; a++) {
            spec.size[a] = draw(1, 17);
            spec.chunk[a] = is_chunked ? draw(1, spec.size[a]) : 0;
        }
        spec.filters = is_chunked ? filters[draw(0, 8)] : NULL;
        check_both_paths(spec, HBLOCK_PATH_DIRECT);
    }
}

TEST(any_distribution_and_any_limit_on_ranks_at_the_file)
{
    for (int trial = 0; trial < 30; trial++) {
        uses_helper = trial == 29;
        const sample spec = {
            {13, 9, 11}, {4, 3, 5}, HBLOCK_FLOAT32, .filters = trial % 2 ? "sd" : ""};
        write_sample("sample.h5", &spec);
        hblock_file *file = open_with("sample.h5", LIST_OF("Threads=1"));
        hblock_layout *layout = make_layout(draw_distribution(spec.size, rank_count, true));
        const hblock_ghosts ghosts = draw_ghosts(2);
        OK(hblock_comm_limit_file_ranks(world, 2 - trial % 3, &error));
        check_sample(file, &spec, layout, &ghosts, (hblock_read_options){0});
        hblock_layout_destroy(&layout);
        hblock_file_close(&file);
    }
}

/* Each rank that is at the file holds a token, and no two may hold the same. */
static void hold_a_token(double fraction, void *limit)
{
    (void)fraction;
    char token[] = "token0";
    while (mkdir(token, 0700) != 0)
        REQUIRE(++token[5] < '0' + *(int *)limit, "too many ranks are at the file");
    usleep(20000);
    rmdir(token);
}

TEST(no_more_ranks_than_the_limit_are_at_the_file)
{
    const sample spec = {{16, 16, 16}, .type = HBLOCK_FLOAT32};
    write_sample("sample.h5", &spec);
    hblock_file *file = open_with("sample.h5", LIST_OF("Threads=1"));
    hblock_layout *layout = layout_for(spec.size);
    for (int limit = 2; limit > 0; limit--) {
        OK(hblock_comm_limit_file_ranks(world, limit, &error));
        check_sample(file, &spec, layout, NULL, (hblock_read_options){false, hold_a_token, &limit});
    }
    OK(hblock_comm_limit_file_ranks(world, 0, &error));
    hblock_layout_destroy(&layout);
    hblock_file_close(&file);
}

TEST(fields_larger_than_a_tile)
{
    sample spec = {.size = {150, 131, 70}, .type = HBLOCK_FLOAT64};
    check_both_paths(spec, HBLOCK_PATH_DIRECT);
    spec = (sample){{160, 128, 80}, {64, 64, 40}, HBLOCK_FLOAT32, .filters = ""};
    check_both_paths(spec, HBLOCK_PATH_DIRECT);
    spec.filters = "sdf";
    check_both_paths(spec, HBLOCK_PATH_DIRECT);
}

TEST(the_rest_goes_through_h5dread)
{
    check_both_paths((sample){{7, 5, 6}, .type = HBLOCK_INT32, .compact = true},
                     HBLOCK_PATH_LIBRARY);
    check_both_paths((sample){{7, 5, 6}, {3, 3, 3}, HBLOCK_INT32, .filters = "nd"},
                     HBLOCK_PATH_LIBRARY);
}

TEST(trap_unlimited_axis_that_is_not_first)
{
    for (int mask = 1; mask < 8; mask++)
        check_both_paths((sample){{8, 6, 4},
                                  {2, 2, 2},
                                  HBLOCK_FLOAT32,
                                  .latest_format = true,
                                  .unlimited = {mask & 1, mask & 2, mask & 4}},
                         HBLOCK_PATH_DIRECT);
}

TEST(trap_user_block)
{
    sample spec = {{7, 5, 6}, .type = HBLOCK_FLOAT64, .user_block = true};
    check_both_paths(spec, HBLOCK_PATH_DIRECT);
    spec.chunk[0] = spec.chunk[1] = spec.chunk[2] = 3;
    check_both_paths(spec, HBLOCK_PATH_DIRECT);
}

TEST(trap_unwritten_contiguous_data_after_a_user_block)
{
    check_both_paths(
        (sample){
            {3, 2, 2}, .type = HBLOCK_INT16, .user_block = true, .unwritten_planes = 2, .fill = 7},
        HBLOCK_PATH_LIBRARY);
}

TEST(trap_unfiltered_edge_chunks)
{
    for (int64_t chunk = 2; chunk <= 4; chunk += 2) /* Fetched by HDF5, then by address. */
        check_both_paths((sample){{13, 11, 9},
                                  {chunk, chunk, chunk},
                                  HBLOCK_FLOAT32,
                                  .filters = "sdf",
                                  .latest_format = true,
                                  .unfiltered_edges = true},
                         HBLOCK_PATH_DIRECT);
}

TEST(trap_absent_chunks)
{
    for (int variant = 0; variant < 16; variant++) {
        uses_helper = variant % 5 == 0;
        const int64_t chunk = variant & 1 ? 2 : 4;
        check_both_paths((sample){{12, 10, 8},
                                  {chunk, chunk, chunk},
                                  HBLOCK_FLOAT32,
                                  .big_endian = true,
                                  .filters = "sd",
                                  .unwritten_planes = variant & 2 ? 8 : 4,
                                  .fill = variant & 4 ? -3.5 : 0,
                                  .never_filled = variant & 8},
                         HBLOCK_PATH_DIRECT);
    }
}

TEST(bad_requests_fail_on_every_rank)
{
    const sample spec = {{7, 5, 6}, .type = HBLOCK_FLOAT64};
    write_sample("sample.h5", &spec);
    hblock_file *file = open_file("sample.h5");
    hblock_layout *layout = layout_for((int64_t[]){7, 5, 7});
    const char *name = my_rank == rank_count - 1 ? "g" : "f";
    REFUSED(hblock_read(world, file, 1, name, layout, NULL, NULL, NULL, NULL, &error),
            HBLOCK_ERROR_ARGUMENT, "no step 1");
    REFUSED(hblock_read(world, file, 0, name, layout, NULL, NULL, NULL, NULL, &error),
            HBLOCK_ERROR_ARGUMENT, rank_count == 1 ? "no array g" : "6 samples and the layout 7");
    hblock_layout_destroy(&layout);
    hblock_file_close(&file);
}

TEST(the_complex_type_of_hdf5_2)
{
#if H5_VERS_MAJOR >= 2
    const float pairs[2][2][2] = {{{1, -1}, {2, -2}}, {{3, -3}, {4, -4}}};
    if (my_rank == 0) {
        SCOPED_ID file = H5Fcreate("complex.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        SCOPED_ID space = H5Screate_simple(3, (hsize_t[]){1, 2, 2}, NULL);
        SCOPED_ID type = H5Tcomplex_create(H5T_NATIVE_FLOAT);
        SCOPED_ID made = H5Dcreate2(file, "f", H5T_COMPLEX_IEEE_F32BE, space, H5P_DEFAULT,
                                    H5P_DEFAULT, H5P_DEFAULT);
        assert_true(H5Dwrite(made, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, pairs) >= 0);
    }
    wait_for_all();
    hblock_file *file = open_file("complex.h5");
    hblock_layout *layout = make_layout((hblock_layout_spec){{2, 2, 1}, .ranks = 1});
    for (int reference = 0; reference <= 1; reference++) {
        float read[2][2][2] = {0};
        OK(hblock_read(NULL, file, 0, "f", layout, NULL, (void *[]){read},
                       &(hblock_read_options){.reference_path = reference}, NULL, &error));
        assert_memory_equal(read, pairs, sizeof pairs);
    }
    hblock_layout_destroy(&layout);
    hblock_file_close(&file);
#else
    skip();
#endif
}

RUN_TESTS(cmocka_unit_test(the_complex_type_of_hdf5_2),
          cmocka_unit_test(any_type_order_chunk_and_filter),
          cmocka_unit_test(any_distribution_and_any_limit_on_ranks_at_the_file),
          cmocka_unit_test(no_more_ranks_than_the_limit_are_at_the_file),
          cmocka_unit_test(fields_larger_than_a_tile),
          cmocka_unit_test(the_rest_goes_through_h5dread),
          cmocka_unit_test(trap_unlimited_axis_that_is_not_first),
          cmocka_unit_test(trap_user_block),
          cmocka_unit_test(trap_unwritten_contiguous_data_after_a_user_block),
          cmocka_unit_test(trap_unfiltered_edge_chunks), cmocka_unit_test(trap_absent_chunks),
          cmocka_unit_test(bad_requests_fail_on_every_rank))
