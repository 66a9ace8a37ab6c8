/* How often the library opens files, reads them and makes the ranks agree. */
#include "base/collective.h"
#include "base/numbers.h"
#include "injection.h"
#include "mpi_watch.h"
#include "pieces.h"

#include <stdio.h>

static void require_count(long count, long least, long most)
{
    REQUIRE(count >= least && count <= most, "%ld calls, and not %ld to %ld", count, least, most);
}

static void read_five_in_many_blocks(const char *path)
{
    hblock_reader *reader =
        new_reader(path, LIST_OF("Threads=2", "Distribution=Cyclic", "BlockSize=1,1,1"));
    OK(hblock_reader_prepare(reader, &error));
    OK(AT_RISK(read_piece(reader, 1)));
    assert_true(held_blocks(reader) > 1);
    hblock_reader_destroy(&reader);
}

TEST(a_request_opens_each_file_and_dataset_once)
{
    read_five_in_many_blocks("../fault-samples/five.h5");
    assert_int_equal(take_call_count("H5Fopen"), my_rank == 0);
    require_count(take_call_count("open"), 0, my_rank != 0);
    assert_int_equal(take_call_count("H5Dopen2"), my_rank ? 0 : 5);
#ifdef HBLOCK_WITH_ADIOS2
    read_five_in_many_blocks("../fault-samples/five.bp");
    assert_int_equal(take_call_count("adios2_open"), 1);
    assert_int_equal(take_call_count("adios2_inquire_variable"), 5);
#endif
}

static long job_count(const char *name)
{
    double count = (double)take_call_count(name);
    OK(comm_reduce(world, HBLOCK_REDUCE_SUM, &count, 1, &error));
    return (long)count;
}

static void name_series(hblock_reader *reader, int count)
{
    hblock_reader_clear_texts(reader, "FileName");
    for (char path[] = "series_0.h5"; count-- > 0; path[7]++)
        hblock_reader_put_text(reader, "FileName", path);
}

TEST(a_series_is_scanned_once_for_the_job_and_again_only_where_it_changes)
{
    run_once("cp ../fault-samples/series_?.h5 . && touch -d '1 hour ago' series_?.h5");
    hblock_reader *reader;
    OK(hblock_reader_create(&reader, &error));
    const hblock_contents *contents = hblock_reader_contents(reader);
    job_count("H5Fopen");
    name_series(reader, 4);
    OK(AT_RISK(hblock_reader_prepare_together(reader, world, &error)));
    require_count(take_call_count("H5Fopen"), 4 / rank_count, ceil_div(4, rank_count));
    assert_memory_equal(contents->times, ((double[]){0, 0.5, 1, 1.5}), 4 * sizeof(double));
    assert_memory_equal(contents->spacing, ((double[]){0.5, 0.25, 2}), 3 * sizeof(double));

    job_count("open");
    set_all(reader, LIST_OF("Centering=Cells"));
    OK(AT_RISK(hblock_reader_prepare(reader, &error)));
    OK(AT_RISK(hblock_reader_prepare_together(reader, world, &error)));
    assert_int_equal(job_count("H5Fopen") + job_count("open"), 0);

    run_once("cp ../fault-samples/series_5.h5 series_3.h5");
    name_series(reader, 5);
    OK(AT_RISK(hblock_reader_prepare_together(reader, world, &error)));
    assert_int_equal(job_count("H5Fopen"), 2);
    assert_true(contents->times[3] == 2 && contents->times[4] == 2.5);
    assert_int_equal(contents->time_count, 5);
    hblock_reader_destroy(&reader);
}

TEST(what_the_helper_has_scanned_is_not_opened_again)
{
    uses_helper = true;
    job_count("H5Fopen");
    hblock_file *file;
    OK(AT_RISK(hblock_run_open(world, (const char *[]){"../fault-samples/scales.h5"}, 1, NULL,
                               &file, &error)));
    assert_int_equal(job_count("H5Fopen"), 0);
    hblock_file_close(&file);
    uses_helper = false;
}

/* The points hold i + 10 j + 100 k. The piece starts at x = `first`, and with `last_z` it is turned
 * over. */
static void check_ramp(const hblock_reader *reader, int64_t first, int64_t last_z)
{
    const hblock_box box = box_of(reader, 0, false, true);
    const float *next = hblock_reader_array(reader, 0, 0)->values;
    assert_true(hblock_box_volume(box) > 0);
    FOR_EACH_INDEX (at, box)
        assert_true(*next++ ==
                    (float)(first + at[0] + 10 * at[1] + 100 * (last_z ? last_z - at[2] : at[2])));
}

static void read_and_check(const char *path, int64_t first, int64_t last)
{
    hblock_reader *reader = new_reader(path, NULL);
    hblock_reader_set_numbers(reader, "Region",
                              (double[]){(double)first, (double)last, 0, -1, 0, -1}, 6);
    OK(hblock_reader_prepare(reader, &error));
    job_count("pread");
    job_count("H5Fopen");
    OK(AT_RISK(read_piece(reader, 0)));
    check_ramp(reader, first, 0);
    hblock_reader_destroy(&reader);
}

TEST(small_neighbouring_reads_are_merged)
{
    read_and_check("../fault-samples/wide.h5", 7, 7);
    require_count(job_count("pread"), 1, 4096 / 20);
    for (int i = 0; i < 2; i++) { /* Each has 4,096 chunks, and some 75 nodes in its index. */
        read_and_check(i ? "../fault-samples/small_gzip.h5" : "../fault-samples/small_chunks.h5", 0,
                       -1);
        assert_int_equal(job_count("H5Fopen"), 1);
        require_count(job_count("pread"), 1, rank_count == 1 ? 100 : 4096 / 4);
    }
}

static long file_calls(void)
{
    return job_count("pread") + job_count("open") + job_count("H5Fopen") + job_count("H5Dopen2");
}

TEST(settings_that_only_place_the_mesh_read_nothing_again)
{
    static const struct {
        const char *setting;
        double lowest, spacing; /* On z. The file has 16 points, from 3 on and 2 apart. */
        bool is_turned_over;
    } changes[] = {{"VerticalScale=5", 15, 10, false}, {"VerticalScale=-2", -66, 4, true},
                   {"VerticalScale=-1", -33, 2, true}, {"VerticalScale=1", 3, 2, false},
                   {"Origin=7,8,9", 9, 1, false},      {"Spacing=1,1,4", 9, 4, false}};
    hblock_reader *reader = new_reader("../fault-samples/small_gzip.h5", NULL);
    OK(AT_RISK(read_piece(reader, 1)));
    assert_true(file_calls() > 0);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        set_all(reader, LIST_OF(changes[i].setting));
        OK(AT_RISK(read_piece(reader, 1)));
        REQUIRE(file_calls() == 0, "%s has read the file again", changes[i].setting);
        check_ramp(reader, 0, changes[i].is_turned_over ? 15 : 0);
        const hblock_output_block *block = hblock_reader_block(reader, 0);
        const int64_t first = block->extent[4] - box_of(reader, 0, false, true).lo[2];
        assert_true(block->spacing[2] == changes[i].spacing);
        assert_true(block->origin[2] + block->spacing[2] * (double)first == changes[i].lowest);
    }
    hblock_reader_destroy(&reader);
}

#ifdef HBLOCK_WITH_MPI
static long collectives_of_an_update(const char *path, int arrays)
{
    hblock_reader *reader = new_reader(path, NULL);
    OK(hblock_reader_prepare_together(reader, world, &error));
    const hblock_texts fields = hblock_reader_contents(reader)->fields;
    for (size_t i = (size_t)arrays; i < fields.count; i++)
        hblock_reader_set_field_status(reader, fields.items[i], false);
    take_collective_count();
    OK(read_piece(reader, 1));
    const long count = take_collective_count();
    assert_int_equal(hblock_reader_output(reader)->costs.count, arrays);
    hblock_reader_destroy(&reader);
    return count;
}
#endif

TEST(ten_arrays_take_as_many_collectives_as_one)
{
    if (rank_count == 1)
        skip();
#ifdef HBLOCK_WITH_MPI
    static const char *const paths[] = {"../fault-samples/ten.h5", "../fault-samples/ten_gzip.h5"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const long one = collectives_of_an_update(paths[i], 1),
                   ten = collectives_of_an_update(paths[i], 10);
        if (my_rank == 0)
            printf("%s: %ld collectives for one array, and %ld for ten\n", paths[i], one, ten);
        require_count(one, 1, 30);
        assert_int_equal(ten, one);
    }
#endif
}

RUN_TESTS(cmocka_unit_test(ten_arrays_take_as_many_collectives_as_one),
          cmocka_unit_test(settings_that_only_place_the_mesh_read_nothing_again),
          cmocka_unit_test(a_request_opens_each_file_and_dataset_once),
          cmocka_unit_test(what_the_helper_has_scanned_is_not_opened_again),
          cmocka_unit_test(small_neighbouring_reads_are_merged),
          cmocka_unit_test(a_series_is_scanned_once_for_the_job_and_again_only_where_it_changes))
