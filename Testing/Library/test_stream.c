#include "samples.h"
#include "steps.h"

#include "base/numbers.h"

#include <math.h>

static hblock_step_state begin(hblock_stream *stream, double timeout)
{
    hblock_step_state state;
    OK(hblock_stream_begin_step(stream, timeout, &state, &error));
    return state;
}

static void take_step(hblock_stream *stream, int64_t number)
{
    assert_int_equal(begin(stream, INFINITY), HBLOCK_STEP_READY);
    int step;
    const hblock_file *file = hblock_stream_file(stream, &step);
    check_step_contents(file, step, number, rank_count);
    hblock_layout *layout = layout_for((int64_t[]){6, 6, 6});
    void **blocks = poisoned_blocks(layout, NULL, sizeof(double));
    int32_t ids[8] = {-1};
    hblock_stream_get(stream, "f", layout, NULL, blocks);
    hblock_stream_get_block(stream, "ids", my_rank, ids);
    assert_int_equal(ids[0], -1);
    OK(hblock_stream_end_step(stream, &error));
    check_formula(&(hblock_field){.type = HBLOCK_FLOAT64, .layout = layout}, blocks, number);
    assert_int_equal(ids[0], my_rank ? 1000 * number + 100 * (int64_t)my_rank : -1);
    free_blocks(blocks);
    hblock_layout_destroy(&layout);
}

TEST(a_stream_follows_a_running_writer)
{
    run_once("rm -f run*");
    hblock_stream *stream;
    OK(hblock_stream_open(world, "run.h5", NULL, &stream, &error));
    assert_int_equal(begin(stream, 0), HBLOCK_STEP_NOT_YET);
    hblock_writer *writer = open_writer("run.h5", (hblock_writer_options){.file_per_step = true});
    OK(write_step(writer, 0, 6));
    take_step(stream, 0);
    const double started = seconds_now();
    assert_int_equal(begin(stream, 0.2), HBLOCK_STEP_NOT_YET);
    assert_true(my_rank > 0 || seconds_now() - started >= 0.2);
    OK(write_step(writer, 1, 6));
    OK(write_step(writer, 2, 6));
    OK(hblock_writer_close(&writer, &error));
    run_once("mv run_000002.h5 late && mv run.done end && "
             "(sleep 1 && mv late run_000002.h5 && mv end run.done &)");
    take_step(stream, 1);
    take_step(stream, 2);
    assert_int_equal(begin(stream, INFINITY), HBLOCK_STEP_ENDED);
    hblock_stream_close(&stream);
}

TEST(a_stream_reads_one_file_and_outlives_a_bad_request)
{
    run_once("rm -f run*");
    hblock_writer *writer = open_writer("run.h5", (hblock_writer_options){0});
    for (int number = 0; number < 3; number++)
        OK(write_step(writer, number, 6));
    OK(hblock_writer_close(&writer, &error));
    hblock_stream *stream;
    OK(hblock_stream_open(world, "run.h5", NULL, &stream, &error));
    REFUSED(hblock_stream_end_step(stream, &error), HBLOCK_ERROR_ARGUMENT, "no step");
    take_step(stream, 0);
    assert_int_equal(begin(stream, 0), HBLOCK_STEP_READY);
    if (my_rank == rank_count - 1)
        hblock_stream_get_block(stream, "absent", 0, NULL);
    REFUSED(hblock_stream_end_step(stream, &error), HBLOCK_ERROR_ARGUMENT, "no local array absent");
    take_step(stream, 2);
    assert_int_equal(begin(stream, INFINITY), HBLOCK_STEP_ENDED);
    hblock_stream_close(&stream);
}

TEST(a_stream_gives_a_restarts_steps_as_they_were_written)
{
    static const int64_t numbers[] = {1, 2, 3, 2, 4};
    run_once("rm -f run*");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        hblock_writer *writer =
            open_writer("run.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_APPEND});
        OK(write_step(writer, numbers[i], 6));
        OK(hblock_writer_close(&writer, &error));
    }
    hblock_stream *stream;
    OK(hblock_stream_open(world, "run.h5", NULL, &stream, &error));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        take_step(stream, numbers[i]);
    hblock_stream_close(&stream);
    check_steps("run.h5", 1, 4);
}

RUN_TESTS(cmocka_unit_test(a_stream_gives_a_restarts_steps_as_they_were_written),
          cmocka_unit_test(a_stream_follows_a_running_writer),
          cmocka_unit_test(a_stream_reads_one_file_and_outlives_a_bad_request))
