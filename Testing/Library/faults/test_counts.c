/* How often the library opens and reads files. */
#include "injection.h"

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
    assert_int_equal(take_call_count("H5Fopen") + take_call_count("open"), 1);
    assert_in_range(take_call_count("H5Dopen2"), my_rank ? 0 : 5, 5);
#ifdef HBLOCK_WITH_ADIOS2
    read_five_in_many_blocks("../fault-samples/five.bp");
    assert_int_equal(take_call_count("adios2_open"), 1);
    assert_int_equal(take_call_count("adios2_inquire_variable"), 5);
#endif
}

RUN_TESTS(cmocka_unit_test(a_request_opens_each_file_and_dataset_once))
