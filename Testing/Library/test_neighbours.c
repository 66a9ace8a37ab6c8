/* Other users of HDF5 in the same process, and file systems that lack or interrupt a call. */
#include "support.h"

#include "store/hdf5/h5.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *const path = "shared.h5";
static const hsize_t shape[] = {2, 2, 2};

static void set_values(hid_t dataset, double value)
{
    const double values[8] = {value, value, value, value, value, value, value, value};
    assert_true(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
}

/* It is old, so the library trusts its scan of it. */
static void make_file(void)
{
    {
        SCOPED_ID file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        SCOPED_ID space = H5Screate_simple(3, shape, NULL);
        SCOPED_ID dataset =
            H5Dcreate2(file, "f", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        set_values(dataset, 1);
    }
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}}, 0);
}

static double first_value(const hblock_file *file)
{
    double value;
    OK(hblock_read_slice(file, 0, "f", &(hblock_slice){.count = {1, 1, 1}}, &value, NULL, &error));
    return value;
}

TEST(a_file_that_is_open_with_another_close_degree)
{
    make_file();
    for (H5F_close_degree_t degree = H5F_CLOSE_SEMI; degree <= H5F_CLOSE_STRONG; degree++) {
        SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fclose_degree(access, degree);
        SCOPED_ID other = H5Fopen(path, H5F_ACC_RDONLY, access);
        hblock_file *file = open_file(path);
        assert_true(first_value(file) == 1);
        hblock_file_close(&file);
        assert_true(H5Iis_valid(other) > 0);
    }
}

TEST(writes_that_have_not_been_flushed)
{
    make_file();
    hblock_file *file = open_file(path);
    SCOPED_ID writer = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    SCOPED_ID dataset = H5Dopen2(writer, "f", H5P_DEFAULT);
    set_values(dataset, 2);
    assert_true(first_value(file) == 2);
    hblock_file_close(&file);
}

static herr_t count_errors(void *count)
{
    return ++*(int *)count;
}

TEST(an_old_kind_of_error_handler_is_kept)
{
    int count = 0;
    H5Eset_auto1(count_errors, &count);
    make_file();
    assert_true(hblock_reader_offers(path));
    assert_int_equal(truncate(path, 100), 0);
    assert_false(hblock_reader_offers(path));
    assert_int_equal(count, 0);
    assert_true(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT) < 0);
    assert_int_equal(count, 1);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static int reservations, syncs;

/* These stand in for the C library's. Every second reservation is interrupted. */
int fallocate(int descriptor, int mode, off_t start, off_t bytes)
{
    (void)descriptor, (void)mode, (void)start, (void)bytes;
    errno = reservations++ % 2 ? EOPNOTSUPP : EINTR;
    return -1;
}

int fsync(int descriptor)
{
    syncs += access("steps_000001.h5", F_OK) != 0;
    return (int)syscall(SYS_fsync, descriptor);
}

TEST(a_step_needs_no_reservation_and_is_synced_before_it_shows)
{
    hblock_writer *writer;
    OK(hblock_writer_open(NULL, "steps.h5",
                          &(hblock_writer_options){true, .existing = HBLOCK_EXISTING_REPLACE},
                          &writer, &error));
    for (int step = 0; step < 2; step++) {
        hblock_writer_set_sync(writer, step == 1);
        OK(hblock_writer_begin_step(writer, step, &error));
        OK(hblock_writer_end_step(writer, &error));
        assert_int_equal(syncs > 0, step == 1);
    }
    OK(hblock_writer_close(&writer, &error));
    assert_true(reservations > 0 && reservations % 2 == 0);
}

static void note_threads(double fraction, void *most)
{
    if (fraction > 0.75 && omp_get_num_threads() > *(int *)most)
        *(int *)most = omp_get_num_threads();
}

TEST(a_profile_keeps_its_threads_through_all_tiles)
{
    const hsize_t large[] = {320, 512, 512};
    {
        SCOPED_ID file = H5Fcreate("large.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        SCOPED_ID space = H5Screate_simple(3, large, NULL);
        SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
        h5_release(&(hid_t){
            H5Dcreate2(file, "f", H5T_NATIVE_FLOAT, space, H5P_DEFAULT, creation, H5P_DEFAULT)});
    }
    hblock_file *file = open_with("large.h5", LIST_OF("Threads=3"));
    hblock_profile *profile;
    int most = 0;
    OK(hblock_profile_create(&(hblock_profile_spec){{512, 512, 320}, 2, .type = HBLOCK_FLOAT32},
                             &profile, &error));
    OK(hblock_profile_read(profile, NULL, file, 0, "f",
                           &(hblock_read_options){false, note_threads, &most}, &error));
    assert_int_equal(most, 3);
    hblock_profile_destroy(&profile);
    hblock_file_close(&file);
    unlink("large.h5");
}

RUN_TESTS(cmocka_unit_test(a_file_that_is_open_with_another_close_degree),
          cmocka_unit_test(writes_that_have_not_been_flushed),
          cmocka_unit_test(an_old_kind_of_error_handler_is_kept),
          cmocka_unit_test(a_step_needs_no_reservation_and_is_synced_before_it_shows),
          cmocka_unit_test(a_profile_keeps_its_threads_through_all_tiles))
