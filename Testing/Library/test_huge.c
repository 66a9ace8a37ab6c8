/* More than 2^31 points, and more than a chunk can hold. */
#include "pieces.h"
#include "samples.h"
#include "steps.h"

#include <stdio.h>

enum { NX = 2048, NY = 1024, NZ = 1040 };

/* Plane z is zero but for one sample. */
static uint8_t marker(int64_t z, int64_t at[2])
{
    at[0] = NX - 1 - z;
    at[1] = z * 7 % NY;
    return (uint8_t)(z % 251 + 1);
}

static void write_markers(void)
{
    SCOPED_ID file = H5Fcreate("huge.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    SCOPED_ID space = H5Screate_simple(3, (hsize_t[]){NZ, NY, NX}, NULL);
    SCOPED_ID one = H5Screate(H5S_SCALAR);
    SCOPED_ID dataset =
        H5Dcreate2(file, "f", H5T_NATIVE_UINT8, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (int64_t z = 0, at[2]; z < NZ; z++) {
        const uint8_t value = marker(z, at);
        H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){z, at[1], at[0]});
        assert_true(H5Dwrite(dataset, H5T_NATIVE_UINT8, one, space, H5P_DEFAULT, &value) >= 0);
    }
}

TEST(every_plane_lands_in_its_place)
{
    if (my_rank == 0)
        write_markers();
    wait_for_all();
    hblock_reader *reader = new_reader("huge.h5", NULL);
    OK(read_piece(reader, 1));
    const hblock_box box = box_of(reader, 0, false, true);
    assert_true(box.hi[2] - box.lo[2] >= NZ / rank_count);
    const uint8_t *row = hblock_reader_array(reader, 0, 0)->values;
    for (int64_t z = box.lo[2], at[2]; z < box.hi[2]; z++) {
        const uint8_t value = marker(z, at);
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++, row += NX)
            assert_int_equal(row[at[0]], y == at[1] ? value : 0);
    }
    hblock_reader_destroy(&reader);
    if (my_rank == 0)
        assert_int_equal(remove("huge.h5"), 0);
}

TEST(a_block_of_more_than_4_gib_is_split)
{
    hblock_layout *layout = layout_for((int64_t[]){NX, NY, NZ});
    uint16_t *values = hblock_buffer_create((size_t)NX * NY * NZ * sizeof *values);
    for (int64_t z = 0, at[2]; z < NZ; z++) {
        const uint8_t value = marker(z, at);
        values[(z * NY + at[1]) * NX + at[0]] = value;
    }
    hblock_writer *writer =
        open_writer("huge.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE});
    OK(hblock_writer_begin_step(writer, 0, &error));
    OK(hblock_write_field(writer, &(hblock_field){"f", HBLOCK_UINT16, .layout = layout},
                          (void *[]){values}, &error));
    OK(hblock_writer_end_step(writer, &error));
    OK(hblock_writer_close(&writer, &error));
    hblock_buffer_release(values);
    hblock_layout_destroy(&layout);

    SCOPED_ID file = H5Fopen("huge.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    SCOPED_ID dataset = H5Dopen2(file, "Step#0/Block/f/0", H5P_DEFAULT);
    SCOPED_ID space = H5Dget_space(dataset);
    SCOPED_ID one = H5Screate(H5S_SCALAR);
    assert_int_equal(remove("huge.h5"), 0);
    for (int64_t z = 0, at[2]; z < NZ; z++) {
        uint8_t wanted = marker(z, at), got = 0;
        H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){z, at[1], at[0]});
        H5Dread(dataset, H5T_NATIVE_UINT8, one, space, H5P_DEFAULT, &got);
        assert_int_equal(got, wanted);
    }
}

/* Several ranks would have smaller blocks, so only a single one has the second test. */
int main(void)
{
    const struct CMUnitTest reading[] = {cmocka_unit_test(every_plane_lands_in_its_place)},
                            writing[] = {cmocka_unit_test(a_block_of_more_than_4_gib_is_split)};
    start_ranks();
    int failures = cmocka_run_group_tests(reading, NULL, NULL);
    if (rank_count == 1)
        failures += cmocka_run_group_tests(writing, NULL, NULL);
    return stop_ranks(failures);
}
