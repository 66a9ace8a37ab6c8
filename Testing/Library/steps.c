#include "steps.h"

#include "samples.h"

#include <stdlib.h>
#include <string.h>

#define MOST_RANKS 64

hblock_writer *open_writer(const char *path, hblock_writer_options options)
{
    hblock_writer *writer;
    OK(hblock_writer_open(world, path, &options, &writer, &error));
    hblock_writer_set_sync(writer, false);
    return writer;
}

hblock_status write_step_on(hblock_writer *writer, int64_t number, const hblock_layout *layout)
{
    const hblock_status begun = hblock_writer_begin_step(writer, (double)number / 2, &error);
    if (begun != HBLOCK_OK)
        return begun;
    const hblock_field field = {"f", HBLOCK_FLOAT64, .layout = layout, .origin = {1, 2, 3},
                                .spacing = {0.5, 0.25, 2}};
    void **blocks = formula_blocks(&field, number);
    int32_t ids[MOST_RANKS];
    for (int i = 0; i < my_rank; i++)
        ids[i] = (int32_t)(1000 * number) + 100 * my_rank + i;
    hblock_write_field(writer, &field, blocks, NULL);
    hblock_write_value(writer, "cycle", HBLOCK_INT64, &number, NULL);
    hblock_write_value(writer, "title", HBLOCK_TEXT, "Wärme, \"hot\"", NULL);
    hblock_write_local_value(writer, "load", HBLOCK_FLOAT64, &(double){my_rank + 0.5}, NULL);
    hblock_write_local_array(writer, "ids", HBLOCK_INT32, ids, my_rank, NULL);
    free_blocks(blocks);
    return hblock_writer_end_step(writer, &error);
}

hblock_status write_step(hblock_writer *writer, int64_t number, int64_t edge)
{
    hblock_layout *layout = layout_for((int64_t[]){edge, edge, edge});
    const hblock_status status = write_step_on(writer, number, layout);
    hblock_layout_destroy(&layout);
    return status;
}

void check_formula(const hblock_field *field, void *const blocks[], int64_t step)
{
    void **wanted = formula_blocks(field, step);
    const size_t bytes =
        hblock_type_size(field->type) * (size_t)(field->components ? field->components : 1);
    for (int64_t b = 0; wanted[b]; b++)
        assert_memory_equal(
            blocks[b], wanted[b],
            bytes * (size_t)hblock_box_volume(hblock_layout_box(field->layout, my_rank, b, NULL)));
    free_blocks(wanted);
}

static void check_locals(const hblock_file *file, int step, int64_t number, int writers)
{
    const hblock_attribute *load = hblock_file_value(file, step, "load");
    hblock_local_array ids;
    assert_true(hblock_file_local_array(file, step, 0, &ids));
    assert_true(load && (int)load->count == writers && ids.blocks == writers);
    for (int rank = 0; load && rank < writers; rank++) {
        assert_true(((const double *)load->values)[rank] == rank + 0.5 &&
                    ids.lengths[rank] == rank);
        int32_t block[MOST_RANKS];
        OK(hblock_read_block(file, step, "ids", rank, block, &error));
        for (int i = 0; i < rank; i++)
            assert_int_equal(block[i], 1000 * number + 100 * (int64_t)rank + i);
    }
}

void check_step_contents(const hblock_file *file, int step, int64_t number, int writers)
{
    hblock_step_info moment;
    hblock_array_info info;
    assert_true(hblock_file_step(file, step, &moment) && moment.time == (double)number / 2);
    assert_true(hblock_file_array(file, hblock_file_find_array(file, "f"), step, &info));
    hblock_layout *layout = layout_for(info.size);
    void **blocks = poisoned_blocks(layout, NULL, sizeof(double));
    OK(hblock_read(world, file, step, "f", layout, NULL, blocks, NULL, NULL, &error));
    check_formula(&(hblock_field){.type = HBLOCK_FLOAT64, .layout = layout}, blocks, number);
    free_blocks(blocks);
    hblock_layout_destroy(&layout);
    assert_int_equal(*(const int64_t *)hblock_file_value(file, step, "cycle")->values, number);
    assert_string_equal(*(const char *const *)hblock_file_value(file, step, "title")->values,
                        "Wärme, \"hot\"");
    if (writers)
        check_locals(file, step, number, writers);
}

void check_steps(const char *path, int64_t first, int64_t last)
{
    hblock_file *file = open_file(path);
    assert_int_equal(hblock_file_step_count(file), last - first + 1);
    for (int64_t number = first; number <= last; number++)
        check_step_contents(file, (int)(number - first), number, rank_count);
    hblock_file_close(&file);
    wait_for_all();
}
