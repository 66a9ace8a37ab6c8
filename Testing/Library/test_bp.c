/* The C calls on BP files that ADIOS2 writes while the test reads them. */
#include "steps.h"

#include <adios2_c.h>
#include <math.h>

enum { EDGE = 6, WRITERS = 3 };

/* Only rank 0's is open. It plays all the writers. */
static struct {
    adios2_adios *adios;
    adios2_io *io;
    adios2_engine *engine;
} bp;

static void open_bp(const char *engine)
{
    if (my_rank == 0) {
        bp.adios = adios2_init_serial();
        bp.io = adios2_declare_io(bp.adios, "out");
        adios2_set_engine(bp.io, engine);
        assert_non_null(bp.engine = adios2_open(bp.io, "run.bp", adios2_mode_write));
    }
    wait_for_all();
}

static void close_bp(void)
{
    assert_true(my_rank > 0 || (!adios2_close(bp.engine) && !adios2_finalize(bp.adios)));
    wait_for_all();
}

static void put(const char *name, adios2_type type, size_t rank, const size_t shape[],
                const size_t start[], const size_t count[], const void *values)
{
    adios2_variable *variable = adios2_inquire_variable(bp.io, name);
    if (!variable)
        variable = adios2_define_variable(bp.io, name, type, rank, shape, start, count,
                                          adios2_constant_dims_false);
    assert_true(!count || !adios2_set_selection(variable, rank, start, count));
    assert_int_equal(adios2_put(bp.engine, variable, values, adios2_mode_sync), adios2_error_none);
}

static void put_share(size_t writer, int64_t number)
{
    const size_t planes = EDGE / WRITERS, first = writer * planes;
    double f[EDGE * EDGE * EDGE], *next = f;
    const hblock_box box = {{0, 0, (int64_t)first}, {EDGE, EDGE, (int64_t)(first + planes)}};
    FOR_EACH_INDEX (at, box)
        *next++ = formula(at, 0, number);
    put("f", adios2_type_double, 3, (size_t[]){EDGE, EDGE, EDGE}, (size_t[]){first, 0, 0},
        (size_t[]){planes, EDGE, EDGE}, f);
    const int32_t id = (int32_t)(1000 * number + 100 * (int64_t)writer);
    put("ids", adios2_type_int32_t, 1, NULL, NULL, (size_t[]){writer + 1},
        (int32_t[]){id, id + 1, id + 2});
    put("matrix", adios2_type_double, 2, NULL, NULL, (size_t[]){2, writer + 1}, f);
}

/* The global variables are those of write_step. */
static void write_bp_step(int64_t number)
{
    wait_for_all();
    if (my_rank == 0) {
        adios2_begin_step(bp.engine, adios2_step_mode_append, -1, &(adios2_step_status){0});
        for (size_t writer = 0; writer < WRITERS; writer++)
            put_share(writer, number);
        put("time", adios2_type_double, 0, NULL, NULL, NULL, &(double){(double)number / 2});
        put("load", adios2_type_double, 1, (size_t[]){adios2_local_value_dim}, NULL, NULL,
            &(double){0.5});
        put("cycle", adios2_type_int64_t, 0, NULL, NULL, NULL, &number);
        put("title", adios2_type_string, 0, NULL, NULL, NULL, "Wärme, \"hot\"");
        adios2_end_step(bp.engine);
    }
    wait_for_all();
}

static void check_locals(const hblock_file *file)
{
    assert_true(*(const double *)hblock_file_value(file, 1, "load")->values == 0.5);
    hblock_local_array matrix;
    assert_true(hblock_file_local_array(file, 1, 1, &matrix));
    assert_string_equal(matrix.name, "matrix");
    assert_true(matrix.axes == 2 && matrix.shapes[4] == 3 && matrix.shapes[5] == 2);
    double values[6];
    OK(hblock_read_block(file, 1, "matrix", 2, values, &error));
    assert_true(values[5] == formula((int64_t[]){5, 0, 4}, 0, 1));
}

TEST(any_step_has_its_four_shapes)
{
    static const char *const engines[] = {"BP3", "BP4", "BP5"};
    for (int e = 0; e < 3; e++) {
        run_once("rm -rf run.bp*");
        open_bp(engines[e]);
        for (int number = 0; number < 3; number++)
            write_bp_step(number);
        close_bp();
        hblock_file *file = open_file("run.bp");
        assert_int_equal(hblock_file_step_count(file), 3);
        for (int step = 2; step >= 0; step--)
            check_step_contents(file, step, step, 0);
        check_locals(file);
        hblock_file_close(&file);
    }
}

static void expect(hblock_stream *stream, hblock_step_state wanted, int64_t number)
{
    hblock_step_state state;
    OK(hblock_stream_begin_step(stream, wanted == HBLOCK_STEP_NOT_YET ? 0.05 : INFINITY, &state,
                                &error));
    assert_int_equal(state, wanted);
    if (state != HBLOCK_STEP_READY)
        return;
    int step;
    const hblock_file *file = hblock_stream_file(stream, &step);
    check_step_contents(file, step, number, 0);
    int32_t ids[3];
    hblock_stream_get_block(stream, "ids", 2, ids);
    OK(hblock_stream_end_step(stream, &error));
    assert_int_equal(ids[1], 1000 * number + 201);
}

TEST(a_stream_follows_a_running_writer)
{
    for (int version = 4; version <= 5; version++) {
        run_once("rm -rf run.bp*");
        hblock_stream *stream;
        OK(hblock_stream_open(world, "run.bp", NULL, &stream, &error));
        expect(stream, HBLOCK_STEP_NOT_YET, 0);
        open_bp(version == 4 ? "BP4" : "BP5");
        expect(stream, HBLOCK_STEP_NOT_YET, 0);
        write_bp_step(0);
        expect(stream, HBLOCK_STEP_READY, 0);
        expect(stream, HBLOCK_STEP_NOT_YET, 0);
        write_bp_step(1);
        write_bp_step(2);
        expect(stream, HBLOCK_STEP_READY, 1);
        expect(stream, HBLOCK_STEP_READY, 2);
        expect(stream, HBLOCK_STEP_NOT_YET, 0);
        close_bp();
        expect(stream, HBLOCK_STEP_ENDED, 0);
        hblock_stream_close(&stream);
    }
}

RUN_TESTS(cmocka_unit_test(any_step_has_its_four_shapes),
          cmocka_unit_test(a_stream_follows_a_running_writer))
