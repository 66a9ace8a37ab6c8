#include "injection.h"
#include "pieces.h"

#include "base/comm.h"
#include "base/numbers.h"
#include "base/types.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    int components; /* 0 if every cell of `dens` holds 7. */
} sample_file;

static void check_ramp(const hblock_reader *reader, const sample_file *sample)
{
    static const double origin[] = {1, 2, 3}, spacing[] = {0.5, 0.25, 2};
    REQUIRE(held_blocks(reader) == 1, "the piece is empty");
    assert_memory_equal(hblock_reader_block(reader, 0)->origin, origin, sizeof origin);
    assert_memory_equal(hblock_reader_block(reader, 0)->spacing, spacing, sizeof spacing);
    const hblock_output_array *array = hblock_reader_array(reader, 0, 0);
    assert_int_equal(array->components, sample->components);
    const char *next = array->values;
    const hblock_box box = box_of(reader, 0, false, true);
    FOR_EACH_INDEX (at, box)
        for (int c = 0; c < array->components; c++, next += hblock_type_size(array->type)) {
            double value;
            load_doubles(array->type, next, 0, 1, &value);
            REQUIRE(value == (double)(at[0] + 10 * at[1] + 100 * at[2] + 1000 * c),
                    "%s has a wrong value, %g", sample->name, value);
        }
}

static void check_sevens(const hblock_reader *reader, const sample_file *sample)
{
    for (int64_t block = 0; block < held_blocks(reader); block++) {
        const hblock_output_array *array = hblock_reader_array(reader, block, 0);
        if (array->name[0] == 'Y') /* A plotfile has a second field. */
            array = hblock_reader_array(reader, block, 1);
        assert_string_equal(array->name, "dens");
        for (int64_t i = 0; i < array->samples; i++)
            REQUIRE(((const double *)array->values)[i] == 7, "%s has a wrong value", sample->name);
    }
}

/* An object that cannot be opened is left out, with a warning. */
static hblock_status read_and_check(hblock_reader *reader, const sample_file *sample,
                                    int ghost_levels, bool is_at_risk)
{
    if (is_at_risk)
        arm();
    const hblock_status status = disarm(read_piece(reader, ghost_levels));
    if (status != HBLOCK_OK)
        assert_int_equal(hblock_reader_output(reader)->block_count, 0);
    else if (!warns(run_of(reader)))
        (sample->components ? check_ramp : check_sevens)(reader, sample);
    return status;
}

static hblock_status read_sample(const void *context)
{
    const sample_file *sample = context;
    char path[100];
    snprintf(path, sizeof path, "../fault-samples/%s", sample->name);
    hblock_reader *reader = new_reader(
        path, LIST_OF("Threads=2", sample->components ? "Periodic=0,0,0" : "Periodic=1,0,0"));
    /* The read reports a failure of this. */
    (void)AT_RISK(hblock_reader_prepare_together(reader, world, &error));
    hblock_status status = HBLOCK_OK;
    for (int levels = !sample->components; status == HBLOCK_OK && levels < 2; levels++)
        status = read_and_check(reader, sample, levels, true);
    const hblock_error outcome = error;
    if (status != HBLOCK_OK) { /* The same reader must recover. */
        OK(hblock_reader_prepare_together(reader, world, &error));
        OK(read_and_check(reader, sample, 1, false));
    }
    hblock_reader_destroy(&reader);
    error = outcome;
    return status;
}

TEST(a_piece_is_right_or_refused)
{
    static const sample_file samples[] = {
        {"contiguous.h5", 1}, {"chunked.h5", 1}, {"gzip.h5", 1},         {"chunked_latest.h5", 1},
        {"fetched.h5", 1},    {"half.h5", 1},    {"other_filter.h5", 1}, {"enum.h5", 1},
        {"complex.h5", 2},    {"padded.h5", 2},  {"array.h5", 2},        {"virtual.h5", 1},
        {"siblings.h5", 2},   {"scales.h5", 1},  {"h5block.h5", 2},      {"external.h5", 1},
        {"far_scales.h5", 1}, {"classic.nc", 1}, {"tile.nc.0001", 1},    {"hdf.xmf", 1},
        {"binary.xmf", 1},    {"f.zarr", 1},     {"f.bov", 1},           {"text.vtk", 1},
#ifdef HBLOCK_WITH_ADIOS2
        {"blocks.bp", 1},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        try_each_fault(samples[i].name, (int)i, read_sample, &samples[i]);
}

TEST(a_scan_by_the_helper_is_right_or_refused)
{
    static const sample_file samples[] = {{"scales.h5", 1}, {"hdf.xmf", 1}};
    uses_helper = true;
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        try_each_fault(samples[i].name, (int)i, read_sample, &samples[i]);
    uses_helper = false;
}

TEST(refined_and_curved_pieces_are_right_or_refused)
{
    static const sample_file samples[] = {
        {"refined.h5", 0}, {"boxes.h5", 0}, {"curved.h5", 0}, {"plt", 0}};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        try_each_fault(samples[i].name, (int)i, read_sample, &samples[i]);
}

static hblock_status check_means(hblock_status status, hblock_table **made)
{
    for (int z = 0; status == HBLOCK_OK && z < 5; z++)
        assert_true(fabs(column_of(*made, "f_mean")[z] - (22 + 100 * z)) < 1e-9);
    hblock_table_destroy(made);
    return status;
}

static hblock_status average_planes(const void *reader)
{
    const hblock_table_request request = {2, .covariances = {LIST_OF("f,f"), 1}};
    hblock_file *file;
    hblock_table *made;
    TRY(check_means(AT_RISK(table_of_output(reader, &request, &made)), &made));
    TRY(AT_RISK(hblock_run_open(world, LIST_OF("../fault-samples/classic.nc"), 1,
                                LIST_OF("Arrays=f"), &file, &error)));
    const hblock_status status = check_means(
        AT_RISK(hblock_table_of_run(world, &request, file, (int[]){0, 0}, NULL, &made, &error)),
        &made);
    hblock_file_close(&file);
    return status;
}

TEST(plane_averages_are_right_or_refused)
{
    hblock_reader *reader = new_reader("../fault-samples/classic.nc", NULL);
    OK(read_piece(reader, 1));
    for (int victim = 0; victim < 2; victim++)
        try_each_fault("plane averages", victim, average_planes, reader);
    hblock_reader_destroy(&reader);
}

RUN_TESTS(cmocka_unit_test(plane_averages_are_right_or_refused),
          cmocka_unit_test(a_piece_is_right_or_refused),
          cmocka_unit_test(a_scan_by_the_helper_is_right_or_refused),
          cmocka_unit_test(refined_and_curved_pieces_are_right_or_refused))
