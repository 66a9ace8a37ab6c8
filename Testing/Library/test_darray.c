/* The block, cyclic and none rules against MPI's own. One process can ask about any rank. */
#include "support.h"

#define MOST_SAMPLES (12 * 12 * 12)

/* Packs an array in which each sample holds its own offset. */
static int darray_selection(const hblock_layout_spec *spec, int rank, int selected[])
{
    static const int rules[] = {[HBLOCK_RULE_BLOCK] = MPI_DISTRIBUTE_BLOCK,
                                [HBLOCK_RULE_CYCLIC] = MPI_DISTRIBUTE_CYCLIC,
                                [HBLOCK_RULE_NONE] = MPI_DISTRIBUTE_NONE};
    const bool is_fortran = spec->z_fastest_ranks;
    int sizes[3], kinds[3], widths[3], grid[3], offsets[MOST_SAMPLES], bytes = 0;
    for (int a = 0; a < 3; a++) {
        const int d = is_fortran ? a : 2 - a;
        sizes[d] = (int)spec->size[a];
        kinds[d] = rules[spec->rule[a]];
        widths[d] = spec->block_size[a] ? (int)spec->block_size[a] : MPI_DISTRIBUTE_DFLT_DARG;
        grid[d] = spec->grid[a];
    }
    for (int i = 0; i < MOST_SAMPLES; i++)
        offsets[i] = i;
    MPI_Datatype type;
    MPI_Type_create_darray(spec->ranks, rank, 3, sizes, kinds, widths, grid,
                           is_fortran ? MPI_ORDER_FORTRAN : MPI_ORDER_C, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Pack(offsets, 1, type, selected, sizeof offsets, &bytes, MPI_COMM_SELF);
    MPI_Type_free(&type);
    return bytes / (int)sizeof(int);
}

static void check_rank(const hblock_layout_spec *spec, const hblock_layout *layout, int rank)
{
    int wanted[MOST_SAMPLES];
    const int shifted = ((rank + spec->shift) % spec->ranks + spec->ranks) % spec->ranks;
    int64_t missing = darray_selection(spec, shifted, wanted);
    const int64_t blocks = hblock_layout_block_count(layout, rank);
    const hblock_box last = hblock_layout_local_box(layout, rank, blocks - 1);
    for (int64_t b = 0; b < blocks; b++) {
        const hblock_box box = hblock_layout_box(layout, rank, b, NULL);
        const hblock_box local = hblock_layout_local_box(layout, rank, b);
        missing -= hblock_box_volume(box);
        FOR_EACH_INDEX (at, box) {
            int64_t place = 0;
            for (int a = 2; a >= 0; a--)
                place = place * last.hi[a] + local.lo[a] + at[a] - box.lo[a];
            assert_int_equal(wanted[place],
                             at[0] + spec->size[0] * (at[1] + spec->size[1] * at[2]));
        }
    }
    assert_int_equal(missing, 0);
}

TEST(each_rank_gets_what_darray_selects_in_its_order)
{
    for (int trial = 0; trial < 1500; trial++) {
        const int64_t size[] = {draw(1, 12), draw(1, 12), draw(1, 12)};
        const hblock_layout_spec spec = draw_distribution(size, (int)draw(1, 24), false);
        hblock_layout *layout = make_layout(spec);
        for (int rank = 0; rank < spec.ranks; rank++)
            check_rank(&spec, layout, rank);
        hblock_layout_destroy(&layout);
    }
}

TEST(blocks_that_cannot_cover_the_axis_are_refused)
{
    const hblock_layout_spec spec = {
        {10, 1, 1}, 2, {2, 1, 1}, .rule = {HBLOCK_RULE_BLOCK}, .block_size = {4}};
    hblock_layout *layout;
    REFUSED(hblock_layout_create(&spec, &layout, &error), HBLOCK_ERROR_ARGUMENT,
            "enough for the blocks");
}

RUN_TESTS(cmocka_unit_test(each_rank_gets_what_darray_selects_in_its_order),
          cmocka_unit_test(blocks_that_cannot_cover_the_axis_are_refused))
