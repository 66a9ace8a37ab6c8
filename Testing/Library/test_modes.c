/* One file or a file for each step: what exists already, and what survives. */
#include "steps.h"

#include <sys/resource.h>
#include <unistd.h>

static void write_run(hblock_writer_options options, int first, int last)
{
    hblock_writer *writer = open_writer("run.h5", options);
    for (int number = first; number <= last; number++)
        OK(write_step(writer, number, 5));
    OK(hblock_writer_close(&writer, &error));
}

static bool exists(const char *path)
{
    const bool found = access(path, F_OK) == 0;
    wait_for_all();
    return found;
}

TEST(one_file_is_refused_appended_to_or_replaced)
{
    run_once("rm -f run*");
    write_run((hblock_writer_options){0}, 0, 1);
    hblock_writer *writer;
    REFUSED(hblock_writer_open(world, "run.h5", NULL, &writer, &error), HBLOCK_ERROR_FILE,
            "exists");
    write_run((hblock_writer_options){.existing = HBLOCK_EXISTING_APPEND}, 2, 3);
    check_steps("run.h5", 0, 3);
    write_run((hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE}, 7, 7);
    check_steps("run.h5", 7, 7);
    run_once("echo notes > run.h5");
    REFUSED(hblock_writer_open(world, "run.h5",
                               &(hblock_writer_options){.existing = HBLOCK_EXISTING_APPEND},
                               &writer, &error),
            HBLOCK_ERROR_FORMAT, "not an HDF5 file");
    run_once("grep -qx notes run.h5");
    REFUSED(hblock_writer_open(world, "absent/run.h5", NULL, &writer, &error), HBLOCK_ERROR_FILE,
            "No such file");
}

TEST(a_run_is_refused_appended_to_or_replaced)
{
    run_once("rm -f run*");
    hblock_writer_options options = {.file_per_step = true};
    write_run(options, 0, 1);
    assert_true(exists("run.done"));
    hblock_writer *writer;
    REFUSED(hblock_writer_open(world, "run.h5", &options, &writer, &error), HBLOCK_ERROR_FILE,
            "run_000000.h5: the file exists");
    options.existing = HBLOCK_EXISTING_APPEND;
    write_run(options, 2, 2);
    check_steps("run_000000.h5", 0, 0);
    check_steps("run_000002.h5", 2, 2);
    options.existing = HBLOCK_EXISTING_REPLACE;
    write_run(options, 5, 5);
    check_steps("run_000000.h5", 5, 5);
    assert_false(exists("run_000001.h5"));
}

/* A copy taken at any moment is what a kill at that moment would leave. */
TEST(an_unfinished_step_is_out_of_sight)
{
    for (int per_step = 0; per_step <= 1; per_step++) {
        run_once("rm -f run*");
        hblock_writer *writer =
            open_writer("run.h5", (hblock_writer_options){.file_per_step = per_step});
        OK(write_step(writer, 0, 5));
        OK(hblock_writer_begin_step(writer, 1, &error));
        OK(hblock_write_value(writer, "cycle", HBLOCK_INT32, &(int32_t){1}, &error));
        assert_false(exists("run_000001.h5") || exists("run.done"));
        run_once(per_step ? "cp run_000000.h5 killed.h5" : "cp run.h5 killed.h5");
        OK(hblock_writer_close(&writer, &error));
        check_steps("killed.h5", 0, 0);
        writer =
            open_writer("killed.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_APPEND});
        OK(write_step(writer, 1, 5));
        OK(hblock_writer_close(&writer, &error));
        check_steps("killed.h5", 0, 1);
    }
}

TEST(a_step_that_finds_no_room_costs_no_other)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    for (int variant = 0; variant < 4; variant++) {
        run_once("rm -f run*");
        const bool per_step = variant & 1;
        hblock_writer *writer = open_writer(
            "run.h5",
            (hblock_writer_options){per_step, .compression = (hblock_compression)(variant / 2)});
        OK(write_step(writer, 0, 5));
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){variant < 2 ? 1500000 : 20000, usual.rlim_max});
        REFUSED(write_step(writer, 1, 64), HBLOCK_ERROR_FILE, "too large");
        setrlimit(RLIMIT_FSIZE, &usual);
        OK(write_step(writer, 1, 5));
        OK(hblock_writer_close(&writer, &error));
        check_steps(per_step ? "run_000001.h5" : "run.h5", per_step, 1);
    }
}

RUN_TESTS(cmocka_unit_test(one_file_is_refused_appended_to_or_replaced),
          cmocka_unit_test(a_run_is_refused_appended_to_or_replaced),
          cmocka_unit_test(an_unfinished_step_is_out_of_sight),
          cmocka_unit_test(a_step_that_finds_no_room_costs_no_other))
