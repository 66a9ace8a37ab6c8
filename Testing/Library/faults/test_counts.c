/* How often the library opens and reads files. */
#include "base/collective.h"
#include "base/numbers.h"
#include "injection.h"

static void require_count(long count, long least, long most)
{
    REQUIRE(count >= least && count <= most, "%ld calls, and not %ld to %ld", count, least, most);
}

static hblock_file *open_sample(const char *path)
{
    hblock_file *file;
    OK(hblock_file_open(&path, 1, NULL, &file, &error));
    return file;
}

static void read_five_in_many_blocks(const char *path)
{
    hblock_file *file = open_sample(path);
    hblock_piece *piece;
    OK(hblock_piece_create(&piece, &error));
    const hblock_piece_request request = {.arrays = (int[]){0, 1, 2, 3, 4},
                                          5,
                                          1,
                                          .options.threads = 2,
                                          .cyclic = true,
                                          .block_size = {1, 1, 1}};
    OK(AT_RISK(hblock_piece_read(piece, world, file, &request, &error)));
    assert_true(hblock_piece_block_count(piece) > 1);
    hblock_piece_destroy(&piece);
    hblock_file_close(&file);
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

static void set(hblock_reader *reader, const char *name, double value)
{
    assert_true(hblock_reader_set_numbers(reader, name, &value, 1));
}

TEST(a_series_is_scanned_once_for_the_job_and_again_only_where_it_changes)
{
    run_once("cp ../fault-samples/series_?.h5 . && touch -d '1 hour ago' series_?.h5");
    const char *paths[] = {"series_0.h5", "series_1.h5", "series_2.h5", "series_3.h5",
                           "series_4.h5"};
    hblock_reader *reader;
    OK(hblock_reader_create(&reader, &error));
    const hblock_contents *contents = hblock_reader_contents(reader);
    job_count("H5Fopen");
    hblock_reader_set_texts(reader, "FileName", paths, 4);
    OK(AT_RISK(hblock_reader_prepare_together(reader, world, &error)));
    require_count(take_call_count("H5Fopen"), 4 / rank_count, ceil_div(4, rank_count));
    assert_memory_equal(contents->times, ((double[]){0, 0.5, 1, 1.5}), 4 * sizeof(double));
    assert_memory_equal(contents->spacing, ((double[]){0.5, 0.25, 2}), 3 * sizeof(double));

    job_count("open");
    set(reader, "Centering", HBLOCK_CENTERING_CELLS);
    OK(AT_RISK(hblock_reader_prepare(reader, &error)));
    OK(AT_RISK(hblock_reader_prepare_together(reader, world, &error)));
    assert_int_equal(job_count("H5Fopen") + job_count("open"), 0);

    run_once("cp ../fault-samples/series_5.h5 series_3.h5");
    hblock_reader_set_texts(reader, "FileName", paths, 5);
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

/* Reads points from x = `first` up to `end`, and checks that they are i + 10 j + 100 k. */
static void read_and_check(const char *path, int64_t first, int64_t end)
{
    hblock_file *file = open_sample(path);
    hblock_piece *piece;
    OK(hblock_piece_create(&piece, &error));
    const hblock_piece_request request = {
        {.first = {first}, .end = {end}}, .arrays = (int[]){0}, 1};
    job_count("pread");
    job_count("H5Fopen");
    OK(AT_RISK(hblock_piece_read(piece, world, file, &request, &error)));
    hblock_piece_block boxes;
    assert_true(hblock_piece_boxes(piece, 0, &boxes));
    const float *next = hblock_piece_values(piece, 0, 0);
    FOR_EACH_INDEX (at, boxes.points)
        assert_true(*next++ == (float)(first + at[0] + 10 * at[1] + 100 * at[2]));
    hblock_piece_destroy(&piece);
    hblock_file_close(&file);
}

TEST(small_neighbouring_reads_are_merged)
{
    read_and_check("../fault-samples/wide.h5", 7, 8);
    require_count(job_count("pread"), 1, 4096 / 20);
    for (int i = 0; i < 2; i++) { /* Each has 4,096 chunks, and some 75 nodes in its index. */
        read_and_check(i ? "../fault-samples/small_gzip.h5" : "../fault-samples/small_chunks.h5", 0,
                       0);
        assert_int_equal(job_count("H5Fopen"), 1);
        require_count(job_count("pread"), 1, rank_count == 1 ? 100 : 4096 / 4);
    }
}

RUN_TESTS(cmocka_unit_test(a_request_opens_each_file_and_dataset_once),
          cmocka_unit_test(what_the_helper_has_scanned_is_not_opened_again),
          cmocka_unit_test(small_neighbouring_reads_are_merged),
          cmocka_unit_test(a_series_is_scanned_once_for_the_job_and_again_only_where_it_changes))
