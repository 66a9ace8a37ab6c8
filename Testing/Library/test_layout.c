#include "support.h"

#include <stdlib.h>

static void check_tiling(hblock_layout_spec spec)
{
    hblock_layout *layout = make_layout(spec);
    int64_t covered = 0;
    for (int rank = 0; rank < spec.ranks; rank++) {
        for (int64_t b = 0; b < hblock_layout_block_count(layout, rank); b++) {
            const hblock_box box = hblock_layout_box(layout, rank, b, NULL);
            assert_true(hblock_box_volume(box) > 0);
            covered += hblock_box_volume(box);
            FOR_EACH_INDEX (at, box) {
                int64_t block;
                assert_int_equal(hblock_layout_owner(layout, at, &block), rank);
                assert_int_equal(block, b);
            }
        }
    }
    assert_int_equal(covered, spec.size[0] * spec.size[1] * spec.size[2]);
    hblock_layout_destroy(&layout);
}

TEST(blocks_tile_the_field_exactly)
{
    for (int trial = 0; trial < 2000; trial++) {
        hblock_layout_spec spec = {.ranks = (int)draw(1, 64)};
        for (int a = 0; a < 3; a++) {
            spec.size[a] = draw(0, 4) ? draw(1, 14) : 1;
            spec.chunk[a] = draw(0, 6);
        }
        check_tiling(spec);
        check_tiling(draw_distribution(spec.size, spec.ranks, true));
    }
}

static int64_t first_cut(int64_t size, int ranks, int64_t chunk)
{
    hblock_layout *layout = make_layout(
        (hblock_layout_spec){.size = {size, 1, 1}, .ranks = ranks, .chunk = {chunk, 1, 1}});
    const int64_t cut = hblock_layout_box(layout, 0, 0, NULL).hi[0];
    hblock_layout_destroy(&layout);
    return cut;
}

TEST(cuts_follow_chunks_while_the_balance_holds)
{
    assert_int_equal(first_cut(100, 2, 40), 40); /* 60 is within 1.25 times 50. */
    assert_int_equal(first_cut(100, 2, 70), 50); /* 70 is not. */
    assert_int_equal(first_cut(512, 3, 64), 128);
    assert_int_equal(first_cut(100, 2, 100), 50);
}

TEST(the_process_grid_has_the_least_surface)
{
    hblock_layout *layout = make_layout((hblock_layout_spec){.size = {100, 100, 100}, .ranks = 20});
    int grid[3];
    hblock_layout_grid(layout, grid);
    assert_memory_equal(grid, ((int[]){2, 2, 5}), sizeof grid);
    hblock_layout_destroy(&layout);

    layout = make_layout((hblock_layout_spec){.size = {64, 64, 1}, .ranks = 4});
    hblock_layout_grid(layout, grid);
    assert_memory_equal(grid, ((int[]){2, 2, 1}), sizeof grid);
    hblock_layout_destroy(&layout);
}

TEST(indices_are_64_bit)
{
    const int64_t length = (int64_t)3 << 40;
    hblock_layout *layout = make_layout((hblock_layout_spec){.size = {length, 1, 1}, .ranks = 3});
    assert_int_equal(hblock_layout_box(layout, 2, 0, NULL).lo[0], (int64_t)2 << 40);
    assert_int_equal(hblock_layout_owner(layout, (int64_t[]){length - 1, 0, 0}, NULL), 2);
    assert_int_equal(hblock_layout_owner(layout, (int64_t[]){length, 0, 0}, NULL), -1);
    hblock_layout_destroy(&layout);
}

TEST(nonsense_is_refused)
{
    const hblock_layout_spec specs[] = {{.size = {4, 0, 4}, .ranks = 1},
                                        {.size = {4, 4, 4}},
                                        {.size = {4, 4, 4}, .ranks = 7, .grid = {2}},
                                        {.size = {1 << 30, 1 << 30, 1 << 30}, .ranks = 1}};
    const char *words[] = {"on y", "one rank", "exactly 7 ranks", "limit"};
    for (int i = 0; i < 4; i++) {
        hblock_layout *layout;
        REFUSED(hblock_layout_create(&specs[i], &layout, &error), HBLOCK_ERROR_ARGUMENT, words[i]);
        assert_null(layout);
    }
}

RUN_TESTS(cmocka_unit_test(blocks_tile_the_field_exactly),
          cmocka_unit_test(cuts_follow_chunks_while_the_balance_holds),
          cmocka_unit_test(the_process_grid_has_the_least_surface),
          cmocka_unit_test(indices_are_64_bit), cmocka_unit_test(nonsense_is_refused))
