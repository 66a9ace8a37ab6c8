/* What the writer stores, as H5Dread and the library's reader find it. */
#include "samples.h"
#include "steps.h"

#include <stdlib.h>

static void write_one(const hblock_field *field, hblock_writer_options options)
{
    options.existing = HBLOCK_EXISTING_REPLACE;
    hblock_writer *writer = open_writer("out.h5", options);
    void **blocks = formula_blocks(field, 0);
    OK(hblock_writer_begin_step(writer, 0, &error));
    OK(hblock_write_field(writer, field, blocks, &error));
    OK(hblock_writer_end_step(writer, &error));
    OK(hblock_writer_close(&writer, &error));
    free_blocks(blocks);
}

static void read_back(hblock_field field, const int64_t size[3], bool reference_path)
{
    hblock_file *file = open_with("out.h5", LIST_OF("Threads=1"));
    hblock_layout *layout = layout_for(size);
    field.layout = layout;
    field.ghosts = NULL;
    void **blocks =
        poisoned_blocks(layout, NULL, hblock_type_size(field.type) * (size_t)field.components);
    OK(hblock_read(world, file, 0, field.name, layout, NULL, blocks,
                   &(hblock_read_options){.reference_path = reference_path}, NULL, &error));
    check_formula(&field, blocks, 0);
    free_blocks(blocks);
    hblock_layout_destroy(&layout);
    hblock_file_close(&file);
}

TEST(any_distribution_ghosts_chunks_and_compression)
{
    for (int trial = 0; trial < 45; trial++) {
        uses_helper = trial % 11 == 0;
        const int64_t size[] = {draw(1, 14), draw(1, 14), draw(1, 14)};
        hblock_layout *layout = make_layout(draw_distribution(size, rank_count, true));
        const hblock_ghosts ghosts = draw_ghosts(2);
        const hblock_field field = {"f", (hblock_type)draw(HBLOCK_INT32, HBLOCK_FLOAT64),
                                    (int)draw(1, 3), layout, .ghosts = &ghosts};
        hblock_writer_options options = {.compression = (hblock_compression)(trial % 3)};
        for (int a = 0; trial % 5 == 0 && a < 3; a++)
            options.chunk[a] = draw(0, 6);
        OK(hblock_comm_limit_file_ranks(world, trial % 4, &error));
        write_one(&field, options);
        read_back(field, size, options.compression != HBLOCK_COMPRESSION_ZSTD);
        hblock_layout_destroy(&layout);
    }
}

TEST(many_chunks_and_large_ones)
{
    const int64_t size[] = {150, 131, 130};
    hblock_layout *layout = layout_for(size);
    const hblock_field field = {"f", HBLOCK_FLOAT64, 1, layout,
                                .ghosts = &(hblock_ghosts){.radius = {1, 1, 1}}};
    for (int64_t chunk = 0; chunk <= 7; chunk += 7) {
        write_one(&field, (hblock_writer_options){.chunk = {chunk, chunk, chunk}});
        read_back(field, size, true);
    }
    hblock_layout_destroy(&layout);
}

TEST(block_dims_are_written_only_where_blocks_divide_the_field)
{
    for (int64_t extra = 0; extra <= 1; extra++) {
        hblock_layout *layout = make_layout((hblock_layout_spec){
            {4 * (int64_t)rank_count + extra, 3, 2}, rank_count, .grid = {rank_count}});
        write_one(&(hblock_field){"f", HBLOCK_FLOAT32, .layout = layout},
                  (hblock_writer_options){0});
        {
            SCOPED_ID file = H5Fopen("out.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
            assert_int_equal(
                H5Aexists_by_name(file, "Step#0/Block/f", "__BlockDims__", H5P_DEFAULT),
                !extra || rank_count == 1);
        }
        wait_for_all();
        hblock_layout_destroy(&layout);
    }
}

TEST(all_four_shapes_come_back_from_any_step)
{
    hblock_writer *writer =
        open_writer("out.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE});
    for (int number = 0; number < 12; number++)
        OK(write_step(writer, number, 3 + number));
    OK(hblock_writer_close(&writer, &error));
    check_steps("out.h5", 0, 11);
    hblock_file *file = open_file("out.h5");
    assert_int_equal(hblock_read_block(file, 0, "ids", rank_count, NULL, &error),
                     HBLOCK_ERROR_ARGUMENT);
    hblock_file_close(&file);
}

TEST(the_frozen_sample_of_format_version_1)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/Formats/version_1.h5", getenv("HALOBLOCK_DATA"));
    hblock_file *file = open_file(path);
    for (int step = 0; step < 2; step++)
        check_step_contents(file, step, step, 3);
    hblock_file_close(&file);
}

TEST(a_failed_write_spoils_only_its_step)
{
    hblock_writer *writer =
        open_writer("out.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE});
    const int32_t one = 1;
    REFUSED(hblock_write_value(writer, "v", HBLOCK_INT32, &one, &error), HBLOCK_ERROR_ARGUMENT,
            "no step");
    OK(write_step(writer, 0, 4));
    OK(hblock_writer_begin_step(writer, 0.25, &error));
    REFUSED(hblock_write_local_array(writer, "v", HBLOCK_INT32, &one, my_rank ? 1 : -1, &error),
            HBLOCK_ERROR_ARGUMENT, "v");
    REFUSED(hblock_writer_end_step(writer, &error), HBLOCK_ERROR_ARGUMENT, "v");
    OK(hblock_writer_begin_step(writer, 0.25, &error));
    REFUSED(hblock_write_local_value(writer, "a/b", HBLOCK_INT32, &one, &error),
            HBLOCK_ERROR_ARGUMENT, "a/b");
    REFUSED(hblock_writer_end_step(writer, &error), HBLOCK_ERROR_ARGUMENT, "a/b");
    OK(write_step(writer, 1, 4));
    OK(hblock_writer_close(&writer, &error));
    check_steps("out.h5", 0, 1);
}

RUN_TESTS(cmocka_unit_test(any_distribution_ghosts_chunks_and_compression),
          cmocka_unit_test(many_chunks_and_large_ones),
          cmocka_unit_test(block_dims_are_written_only_where_blocks_divide_the_field),
          cmocka_unit_test(all_four_shapes_come_back_from_any_step),
          cmocka_unit_test(the_frozen_sample_of_format_version_1),
          cmocka_unit_test(a_failed_write_spoils_only_its_step))
