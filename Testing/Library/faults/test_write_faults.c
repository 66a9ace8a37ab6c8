/* The writer, and the calls that read what it wrote. */
#include "injection.h"
#include "samples.h"
#include "steps.h"

#include "base/numbers.h"

#include <unistd.h>

enum { EDGE = 4 };

static hblock_layout *layout;

/* HDF5 1.10 loses some of its own memory when a write fails. */
const char *__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:libhdf5";
}

/* It stands in for the C library's, and can still be made to fail. */
int fsync(int descriptor)
{
    (void)descriptor;
    return 0;
}

static hblock_status write_two_steps(const void *context)
{
    const hblock_writer_options *options = context;
    hblock_writer *writer;
    const hblock_status opened =
        AT_RISK(hblock_writer_open(world, "run.h5", options, &writer, &error));
    if (opened != HBLOCK_OK)
        return opened;
    OK(write_step_on(writer, 0, layout));
    const hblock_status written = AT_RISK(write_step_on(writer, 1, layout));
    hblock_error outcome = error;
    if (written != HBLOCK_OK)
        OK(write_step_on(writer, 1, layout));
    const hblock_status closed = AT_RISK(hblock_writer_close(&writer, &outcome));
    if (options->file_per_step)
        check_steps("run_000000.h5", 0, 0);
    check_steps(options->file_per_step ? "run_000001.h5" : "run.h5", options->file_per_step, 1);
    error = outcome;
    return written != HBLOCK_OK ? written : closed;
}

TEST(a_step_that_fails_costs_no_other)
{
    static const hblock_writer_options kinds[] = {
        {false, HBLOCK_EXISTING_REPLACE, HBLOCK_COMPRESSION_NONE, .chunk = {EDGE, EDGE, 3}},
        {true, HBLOCK_EXISTING_REPLACE, .compression = HBLOCK_COMPRESSION_ZSTD}};
    layout = layout_for((int64_t[]){EDGE, EDGE, EDGE});
    for (int victim = 0; victim < 2 && victim < rank_count; victim++)
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            try_each_fault(i ? "a file a step" : "one file", victim, write_two_steps, &kinds[i]);
}

static hblock_status take_step(hblock_stream *stream)
{
    hblock_step_state state;
    hblock_status status = AT_RISK(hblock_stream_begin_step(stream, 0, &state, &error));
    if (status != HBLOCK_OK)
        return status;
    assert_int_equal(state, HBLOCK_STEP_READY);
    void **blocks = poisoned_blocks(layout, NULL, sizeof(double));
    int32_t ids[2] = {0};
    arm();
    hblock_stream_get(stream, "f", layout, NULL, blocks);
    hblock_stream_get_block(stream, "ids", rank_count - 1, ids);
    status = disarm(hblock_stream_end_step(stream, &error));
    if (status == HBLOCK_OK) {
        check_formula(&(hblock_field){.type = HBLOCK_FLOAT64, .layout = layout}, blocks, 0);
        assert_int_equal(ids[0], 100 * (rank_count - 1));
    }
    free_blocks(blocks);
    return status;
}

static hblock_status stream_a_step(const void *path)
{
    hblock_stream *stream;
    hblock_status status = AT_RISK(hblock_stream_open(world, path, NULL, &stream, &error));
    if (status == HBLOCK_OK)
        status = take_step(stream);
    hblock_stream_close(&stream);
    return status;
}

static hblock_status convert(const void *file)
{
    const hblock_convert_options options = {.compression = HBLOCK_COMPRESSION_GZIP};
    const hblock_status status = AT_RISK(hblock_convert(world, file, "copy.h5", &options, &error));
    assert_int_equal(access("copy.h5", F_OK) == 0, status == HBLOCK_OK);
    const hblock_error outcome = error;
    if (status == HBLOCK_OK)
        check_steps("copy.h5", 0, 0);
    wait_for_all();
    REQUIRE(my_rank > 0 || status != HBLOCK_OK || unlink("copy.h5") == 0, "cannot remove the copy");
    wait_for_all();
    error = outcome;
    return status;
}

TEST(a_stream_or_copy_is_right_or_refused)
{
    run_once("rm -f run.h5 copy*");
    hblock_file *file = open_file("run_000000.h5");
    for (int victim = 0; victim < 2 && victim < rank_count; victim++) {
        try_each_fault("a stream", victim, stream_a_step, "run.h5");
        try_each_fault("a conversion", victim, convert, file);
    }
    run_once("test -z \"$(find . -name '*.part')\"");
    hblock_file_close(&file);
    hblock_layout_destroy(&layout);
}

RUN_TESTS(cmocka_unit_test(a_step_that_fails_costs_no_other),
          cmocka_unit_test(a_stream_or_copy_is_right_or_refused))
