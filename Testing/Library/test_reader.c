/* What a reader decides for its front end. The run is the one that write_step makes. */
#include "pieces.h"
#include "steps.h"

#include <math.h>
#include <string.h>

static hblock_reader *reader;

static hblock_status read_at(double time)
{
    const hblock_update update = {my_rank, rank_count, .has_time = true, .time = time};
    return hblock_reader_read(reader, world, &update, &error);
}

static void open_run(void)
{
    hblock_writer *writer =
        open_writer("run.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE});
    for (int64_t number = 0; number < 3; number++)
        OK(write_step(writer, number, 6));
    OK(hblock_writer_close(&writer, &error));
    OK(hblock_reader_create(&reader, &error));
    assert_true(hblock_reader_put_text(reader, "FileName", "run.h5"));
    OK(hblock_reader_prepare(reader, &error));
}

TEST(a_time_takes_the_last_step_that_is_not_after_it)
{
    open_run();
    const hblock_contents *contents = hblock_reader_contents(reader);
    assert_int_equal(contents->time_count, 3);
    assert_memory_equal(contents->whole_extent, ((int[]){0, 5, 0, 5, 0, 5}), 6 * sizeof(int));
    const double *times = contents->times, gap = times[1] - times[0];
    const double asked[] = {times[0] - gap, times[0] + 0.9 * gap, times[1] - 1e-6 * gap, times[1],
                            times[2] + gap};
    for (size_t i = 0; i < 5; i++) {
        OK(read_at(asked[i]));
        assert_true(hblock_reader_output(reader)->time == times[i / 2]);
        const int *extent = hblock_reader_block(reader, 0)->extent;
        assert_true(*(const double *)hblock_reader_array(reader, 0, 0)->values ==
                    formula((int64_t[]){extent[0], extent[2], extent[4]}, 0, (int64_t)i / 2));
    }
    hblock_reader_destroy(&reader);
}

TEST(ghosts_come_marked_when_filters_need_them)
{
    open_run();
    OK(read_at(0));
    assert_int_equal(hblock_reader_output(reader)->ghost_levels, 0);
    assert_int_equal(hblock_reader_block(reader, 0)->array_count, 1);
    set_all(reader, LIST_OF("Centering=Cells"));
    OK(read_at(0));
    assert_int_equal(hblock_reader_output(reader)->ghost_levels, 0);
    assert_int_equal(hblock_reader_need_ghosts(reader, 1, true), rank_count > 1);
    OK(read_at(0));
    assert_int_equal(hblock_reader_output(reader)->ghost_levels, rank_count > 1);
    const hblock_output_array *marks = hblock_reader_array(reader, 0, 2);
    REQUIRE((marks != NULL) == (rank_count > 1), "ghost marks are missing, or needless");
    int64_t owned = hblock_reader_array(reader, 0, 0)->samples;
    for (int64_t i = 0; marks && i < marks->samples; i++)
        owned -= ((const uint8_t *)marks->values)[i];
    assert_int_equal(owned, 6 * 6 * 6 / rank_count);
    hblock_reader_destroy(&reader);
}

TEST(a_bad_setting_on_one_rank_fails_one_read_on_all)
{
    open_run();
    if (my_rank == rank_count - 1)
        hblock_reader_set_numbers(reader, "Strides", &(double){2}, 1);
    REFUSED(read_at(0), HBLOCK_ERROR_ARGUMENT, "no setting Strides");
    assert_int_equal(hblock_reader_output(reader)->block_count, 0);
    OK(read_at(0));
    assert_non_null(strstr(hblock_reader_contents(reader)->notes, "Guessed centring"));
    hblock_reader_destroy(&reader);
}

/* The last x of the periodic mesh is the first again, and must not count twice. */
TEST(the_planes_of_the_output_are_those_of_the_run)
{
    open_run();
    for (int trial = 0; trial < 12; trial++) {
        set_all(reader, LIST_OF(trial & 1 ? "Centering=Cells" : "Centering=Points",
                                trial & 2 ? "Periodic=1,0,0" : "Periodic=0,0,0",
                                trial < 6 ? "Distribution=Block" : "Distribution=Cyclic",
                                "BlockSize=2,3,2"));
        OK(read_piece(reader, trial % 3));
        const hblock_table_request request = {.axis = 2};
        hblock_table *tables[2];
        OK(table_of_output(reader, &request, &tables[0]));
        OK(hblock_table_of_run(world, &request, run_of(reader), (int[]){0, 0}, NULL, &tables[1],
                               &error));
        for (int t = 0; t < 2; t++) {
            for (int z = 0; z < 6; z++)
                REQUIRE(fabs(column_of(tables[t], "f_mean")[z] - (1 + 101 * 2.5 + 10000 * z)) <
                            1e-9,
                        "trial %d: table %d has a wrong mean in plane %d", trial, t, z);
            hblock_table_destroy(&tables[t]);
        }
    }
    hblock_reader_destroy(&reader);
}

RUN_TESTS(cmocka_unit_test(the_planes_of_the_output_are_those_of_the_run),
          cmocka_unit_test(a_time_takes_the_last_step_that_is_not_after_it),
          cmocka_unit_test(ghosts_come_marked_when_filters_need_them),
          cmocka_unit_test(a_bad_setting_on_one_rank_fails_one_read_on_all))
