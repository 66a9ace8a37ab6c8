/* Reading into the caller's type, and reading slices. */
#include "support.h"

#include "base/types.h"

#include <math.h>
#include <stdlib.h>

static const char *const path = "typed.h5";
static const int64_t size[3] = {11, 6, 5};
static hblock_layout *layout;

static hblock_file *write_formula(hblock_type type)
{
    layout = make_layout((hblock_layout_spec){{size[0], size[1], size[2]}, .ranks = rank_count});
    const hblock_field field = {"f", type, 2, .layout = layout};
    void **blocks = formula_blocks(&field, 0);
    hblock_writer *writer;
    OK(hblock_writer_open(world, path,
                          &(hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE}, &writer,
                          &error));
    OK(hblock_writer_begin_step(writer, 0, &error));
    OK(hblock_write_field(writer, &field, blocks, &error));
    OK(hblock_writer_end_step(writer, &error));
    OK(hblock_writer_close(&writer, &error));
    free_blocks(blocks);
    return open_file(path);
}

static void finish(hblock_file *file)
{
    hblock_file_close(&file);
    hblock_layout_destroy(&layout);
    wait_for_all();
}

TEST(floats_are_read_into_doubles_and_integers)
{
    hblock_file *file = write_formula(HBLOCK_FLOAT32);
    const hblock_boundary wrap = HBLOCK_BOUNDARY_PERIODIC;
    const hblock_ghosts ghosts = {{1, 2, 1}, {wrap, wrap, wrap}};
    void **doubles = poisoned_blocks(layout, &ghosts, 16),
         **integers = poisoned_blocks(layout, &ghosts, 16);
    OK(hblock_read_as(world, file, 0, "f", HBLOCK_FLOAT64, layout, &ghosts, doubles, NULL, &error));
    hblock_stream *stream;
    hblock_step_state ready;
    OK(hblock_stream_open(world, path, NULL, &stream, &error));
    OK(hblock_stream_begin_step(stream, 0, &ready, &error));
    hblock_stream_get_as(stream, "f", HBLOCK_INT64, layout, &ghosts, integers);
    OK(hblock_stream_end_step(stream, &error));
    hblock_stream_close(&stream);

    const hblock_box box = hblock_layout_box(layout, my_rank, 0, &ghosts);
    int64_t i = 0, inside[3];
    FOR_EACH_INDEX (at, box) {
        resolve_ghost(at, size, &ghosts, inside);
        for (int c = 0; c < 2; c++, i++) {
            assert_true(((double *)doubles[0])[i] == (float)formula(inside, c, 0));
            assert_int_equal(((int64_t *)integers[0])[i], (int64_t)(float)formula(inside, c, 0));
        }
    }
    REFUSED(
        hblock_read_as(world, file, 0, "f", HBLOCK_INT8, layout, &ghosts, integers, NULL, &error),
        HBLOCK_ERROR_ARGUMENT, "that int8 cannot hold");
    REFUSED(
        hblock_read_as(world, file, 0, "f", HBLOCK_TEXT, layout, &ghosts, integers, NULL, &error),
        HBLOCK_ERROR_ARGUMENT, "type of number");
    free_blocks(doubles);
    free_blocks(integers);
    finish(file);
}

TEST(a_value_that_does_not_fit_is_refused)
{
    int64_t room;
    static const double unfit[] = {0.5, NAN, INFINITY, 0x1p63, -0x1.0000000000001p63};
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++)
        assert_false(change_type(HBLOCK_FLOAT64, &unfit[i], 1, HBLOCK_INT64, &room));
    assert_false(change_type(HBLOCK_INT8, &(int8_t){-1}, 1, HBLOCK_UINT64, &room));
    assert_false(change_type(HBLOCK_FLOAT64, &(double){1e39}, 1, HBLOCK_FLOAT32, &room));
    assert_true(change_type(HBLOCK_UINT64, &(uint64_t){INT64_MAX}, 1, HBLOCK_INT64, &room));
    assert_true(room == INT64_MAX);
}

TEST(any_slice_is_read)
{
    hblock_file *file = write_formula(HBLOCK_FLOAT64);
    double values[11 * 6 * 5 * 2];
    for (int round = 0; round < 50; round++) {
        hblock_slice slice;
        for (int a = 0; a < 3; a++) {
            slice.first[a] = draw(0, size[a] - 1);
            slice.stride[a] = draw(1, 3);
            slice.count[a] = draw(1, (size[a] - 1 - slice.first[a]) / slice.stride[a] + 1);
        }
        OK(hblock_read_slice(file, 0, "f", &slice, values, NULL, &error));
        const double *value = values;
        const hblock_box box = {.hi = {slice.count[0], slice.count[1], slice.count[2]}};
        FOR_EACH_INDEX (at, box) {
            int64_t stored[3];
            for (int a = 0; a < 3; a++)
                stored[a] = slice.first[a] + at[a] * slice.stride[a];
            for (int c = 0; c < 2; c++)
                assert_true(*value++ == formula(stored, c, 0));
        }
    }
    REFUSED(hblock_read_slice(file, 0, "f", &(hblock_slice){{0, 2, 0}, {1, 3, 1}, {1, 2, 1}},
                              values, NULL, &error),
            HBLOCK_ERROR_ARGUMENT, "on y, the slice lies outside the 6 samples");
    finish(file);
}

RUN_TESTS(cmocka_unit_test(floats_are_read_into_doubles_and_integers),
          cmocka_unit_test(a_value_that_does_not_fit_is_refused),
          cmocka_unit_test(any_slice_is_read))
