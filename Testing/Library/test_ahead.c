/* While one step is shown, the next comes into the system's cache. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/comm.h"
#include "pieces.h"
#include "steps.h"
#include "store/paths.h"

static file_name step_file(int number)
{
    return run_step_file("./run.h5", number);
}

static double cached_share(int number)
{
    const file_name path = step_file(number);
    const int descriptor = open(path.text, O_RDONLY);
    struct stat found;
    REQUIRE(descriptor >= 0 && fstat(descriptor, &found) == 0, "cannot open %s", path.text);
    const size_t size = (size_t)found.st_size, pages = size / (size_t)getpagesize();
    void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
    unsigned char is_cached[pages + 1];
    assert_int_equal(mincore(mapping, size, is_cached), 0);
    double cached = 0;
    for (size_t i = 0; i < pages; i++)
        cached += is_cached[i] & 1;
    munmap(mapping, size);
    close(descriptor);
    return cached / (double)pages;
}

static void drop_from_cache(int number)
{
    const file_name path = step_file(number);
    const int descriptor = open(path.text, O_RDONLY);
    assert_int_equal(fsync(descriptor), 0);
    assert_int_equal(posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED), 0);
    close(descriptor);
}

static void show(hblock_reader *reader, int step, int next, int other)
{
    wait_for_all();
    drop_from_cache(next);
    drop_from_cache(other);
    wait_for_all();
    const double before = cached_share(other); /* The last fetch may not have ended. */
    assert_true(cached_share(next) < 0.5);
    wait_for_all();
    const hblock_update update = {my_rank, rank_count, .has_time = true,
                                  .time = hblock_reader_contents(reader)->times[step]};
    OK(hblock_reader_read(reader, world, &update, &error));
    for (int tries = 0; tries < 3000 && cached_share(next) < 0.9; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    assert_true(cached_share(next) >= 0.9);
    assert_true(cached_share(other) <= before + 0.1);
}

TEST(the_next_step_in_the_direction_of_play_is_fetched)
{
    for (int compression = HBLOCK_COMPRESSION_NONE; compression <= HBLOCK_COMPRESSION_GZIP;
         compression++) {
        hblock_writer *writer =
            open_writer("run.h5", (hblock_writer_options){true, HBLOCK_EXISTING_REPLACE,
                                                          .compression = compression});
        for (int64_t number = 0; number < 4; number++)
            OK(write_step(writer, number, 100));
        OK(hblock_writer_close(&writer, &error));
        drop_from_cache(0);
        if (!comm_all(world, cached_share(0) < 0.5))
            skip_program("this file system keeps its files in memory");
        hblock_reader *reader = new_reader("run_00000?.h5", NULL);
        OK(hblock_reader_prepare_together(reader, world, &error));
        show(reader, 2, 3, 1);
        show(reader, 1, 0, 3);
        hblock_reader_destroy(&reader);
    }
}

RUN_TESTS(cmocka_unit_test(the_next_step_in_the_direction_of_play_is_fetched))
