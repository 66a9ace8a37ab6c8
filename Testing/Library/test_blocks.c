/* Lists of stored blocks: their index, and reading a field that is made of several. */
#include "samples.h"

#include "base/numbers.h"
#include "read/reading.h"

#include <math.h>

typedef struct {
    int64_t count;
    uint64_t corners; /* A sum, so that the order does not matter. */
} tally;

static hblock_status count_block(const stored_block *block, void *context)
{
    tally *seen = context;
    seen->count++;
    seen->corners += hash_numbers(0, block->box.lo, 3);
    return HBLOCK_OK;
}

static hblock_box draw_box(int64_t least, int64_t most, int64_t widest)
{
    hblock_box box;
    for (int a = 0; a < 3; a++) {
        box.lo[a] = draw(least, most);
        box.hi[a] = box.lo[a] + draw(1, widest);
    }
    return box;
}

TEST(a_search_finds_what_a_scan_of_all_blocks_finds)
{
    for (size_t count = 1; count < 6000; count = 2 * count + 1) {
        arena memory = {0};
        stored_block *blocks = ARENA_NEW(&memory, stored_block, count);
        for (size_t i = 0; i < count; i++)
            blocks[i] = (stored_block){.box = draw_box(-20, 60, 12), .level = (int)draw(0, 2)};
        block_list list;
        assert_true(blocks_index(&memory, blocks, count, &list));
        for (int round = 0; round < 50; round++) {
            const hblock_box box = draw_box(-30, 60, 40);
            tally found = {0}, wanted = {0};
            OK(blocks_meeting(&list, round % 3, box, count_block, &found));
            for (size_t i = 0; i < count; i++)
                if (blocks[i].level == round % 3 &&
                    hblock_box_volume(box_intersect(blocks[i].box, box)))
                    count_block(&blocks[i], &wanted);
            assert_memory_equal(&found, &wanted, sizeof found);
        }
        arena_free(&memory);
    }
}

/* With a scan of all blocks, these searches would take hours, and so pass the test's time-out. */
TEST(a_million_blocks_are_searched_a_million_times)
{
    enum { EDGE = 100, WIDTH = 16, COUNT = EDGE * EDGE * EDGE };
    arena memory = {0};
    stored_block *blocks = ARENA_NEW(&memory, stored_block, COUNT), *next = blocks;
    const hblock_box all = {.hi = {EDGE, EDGE, EDGE}}, one = {.hi = {WIDTH, WIDTH, WIDTH}};
    FOR_EACH_INDEX (at, all)
        next++->box = box_shift(one, (int64_t[]){WIDTH * at[0], WIDTH * at[1], WIDTH * at[2]});
    block_list list;
    assert_true(blocks_index(&memory, blocks, COUNT, &list));
    assert_int_equal(list.lattice[1], WIDTH);
    tally found = {0};
    for (size_t i = 0; i < COUNT; i++)
        OK(blocks_meeting(&list, 0, blocks[i].box, count_block, &found));
    assert_int_equal(found.count, COUNT);
    arena_free(&memory);
}

/* Every file holds the formula, and gives only one box of it. There are more than stay open. */
TEST(a_field_of_blocks_in_many_files_is_read_as_one)
{
    enum { FILES = 4 * 4 * 3 };
    static const int64_t cuts[3][5] = {{0, 1, 5, 6, 13}, {0, 3, 6, 9, 11}, {0, 4, 5, 9}};
    static const block_form form = {"zyx",
                                    .packing = {.scale = 1, .least = -INFINITY, .most = INFINITY}};
    arena memory = {0};
    scanned_file files[FILES] = {0};
    stored_block blocks[FILES];
    for (int i = 0; i < FILES; i++) {
        const sample spec = {{13, 11, 9},
                             {i % 2 * 4, i % 2 * 4, i % 2 * 4},
                             i % 3 ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64,
                             .filters = i % 2 ? "sd" : NULL};
        OK(scanned_file_create(arena_format(&memory, "part%d.h5", i), &files[i], &error));
        write_sample(files[i].path, &spec);
        OK(scan_file(&files[i], NULL, NULL, NULL, &error));
        blocks[i] = (stored_block){&files[i], node_child(files[i].root, "f"), .form = &form};
        for (int a = 0, rest = i; a < 3; a++, rest /= 4) {
            blocks[i].start[2 - a] = blocks[i].box.lo[a] = cuts[a][rest % 4];
            blocks[i].box.hi[a] = cuts[a][rest % 4 + 1];
        }
    }
    stored_component only = {.component_count = 1};
    assert_true(blocks_index(&memory, blocks, FILES, &only.blocks));
    stored_field stored = {.type = HBLOCK_FLOAT64, .component_count = 1, .components = {&only, 1}};
    const view chosen = {.settings = &(run_settings){.threads = 3}};
    chunk_cache cache = {0};
    for (int round = 0; round < 40; round++) {
        sampled_field field = {"f", files, .at.stored = &stored};
        hblock_box box = {0};
        for (int a = 0; a < 3; a++) {
            const int64_t first = draw(0, 3), step = draw(1, 3);
            const axis_sampling axis = {first, step,
                                        ceil_div(only.blocks.bounds.hi[a] - first, step), 0};
            field.samples.axes[a] = draw(0, 1) ? reversed(axis) : axis;
            box.lo[a] = draw(0, 1);
            box.hi[a] = axis.count;
        }
        double values[13 * 11 * 9], *next = values;
        box_memory place = box_memory_dense(box, values, sizeof *values);
        reading shared = reading_begin(NULL, &chosen, &cache, NULL);
        OK(reading_fill(&shared, &field, box, &place, 1, &error));
        reading_end(&shared);
        FOR_EACH_INDEX (at, box) {
            int64_t index[3];
            for (int a = 0; a < 3; a++)
                index[a] = field.samples.axes[a].first + at[a] * field.samples.axes[a].step;
            REQUIRE(*next++ == formula(index, 0, 0), "a value is wrong in round %d", round);
        }
    }
    for (int i = 0; i < FILES; i++)
        scanned_file_destroy(&files[i]);
    arena_free(&memory);
}

RUN_TESTS(cmocka_unit_test(a_search_finds_what_a_scan_of_all_blocks_finds),
          cmocka_unit_test(a_million_blocks_are_searched_a_million_times),
          cmocka_unit_test(a_field_of_blocks_in_many_files_is_read_as_one))
