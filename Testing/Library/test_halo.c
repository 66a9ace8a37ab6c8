#include "samples.h"

typedef struct {
    hblock_layout_spec spec;
    hblock_layout *layout;
    hblock_ghosts ghosts;
    int components, more_steps;
    void **blocks;
} field;

/* Either writes the owned samples, or checks all of them. */
static void visit(const field *f, int64_t step, bool check)
{
    for (int64_t b = 0; f->blocks[b]; b++) {
        const hblock_box box = hblock_layout_box(f->layout, my_rank, b, &f->ghosts);
        float *next = f->blocks[b];
        FOR_EACH_INDEX (at, box) {
            int64_t inside[3], block;
            const bool has_value = resolve_ghost(at, f->spec.size, &f->ghosts, inside);
            const bool is_owned =
                hblock_layout_owner(f->layout, at, &block) == my_rank && block == b;
            for (int c = 0; c < f->components; c++, next++) {
                const float wanted = has_value ? (float)formula(inside, c, step) : 0;
                if (check)
                    REQUIRE(*next == wanted, "%g, not %g, at %ld %ld %ld", *next, wanted, at[0],
                            at[1], at[2]);
                else
                    *next = is_owned ? wanted : -1;
            }
        }
    }
}

static void check_exchange(field f)
{
    const size_t bytes = (size_t)f.components * sizeof(float);
    OK(hblock_layout_create(&f.spec, &f.layout, &error));
    hblock_halo *halo;
    OK(hblock_halo_create(world, f.layout, &f.ghosts, bytes, &halo, &error));
    /* The plan serves other arrays too. */
    for (int64_t step = 0; step < 2 + f.more_steps; step++) {
        f.blocks = poisoned_blocks(f.layout, &f.ghosts, bytes);
        visit(&f, step, false);
        OK(hblock_halo_begin(halo, f.blocks, &error));
        OK(hblock_halo_end(halo, &error));
        visit(&f, step, true);
        free_blocks(f.blocks);
    }
    hblock_halo_destroy(&halo);
    hblock_layout_destroy(&f.layout);
}

TEST(every_ghost_holds_the_right_value)
{
    for (int trial = 0; trial < 200; trial++) {
        field f = {.spec.ranks = rank_count, .ghosts = draw_ghosts(trial % 4 ? 2 : 7)};
        f.components = (int)draw(1, 3);
        for (int a = 0; a < 3; a++) {
            f.spec.size[a] = draw(0, 5) ? draw(1, 12) : 1;
            f.spec.chunk[a] = draw(0, 5);
        }
        check_exchange(f);
        f.spec = draw_distribution(f.spec.size, rank_count, true);
        if (trial % 4 == 1)
            check_exchange(f);
    }
}

TEST(a_halo_may_be_wider_than_a_block)
{
    check_exchange((field){
        .spec = {.size = {4 * (int64_t)rank_count, 3, 2},
                 .ranks = rank_count,
                 .grid = {rank_count}},
        .ghosts = {{5, 5, 5}, {HBLOCK_BOUNDARY_ZERO, HBLOCK_BOUNDARY_ZERO, HBLOCK_BOUNDARY_ZERO}},
        .components = 1});
}

TEST(large_faces_arrive_whole)
{
    for (int a = 0; a < 3; a++) {
        field f = {.spec = {.size = {96, 90, 80}, .ranks = rank_count}, .components = 3};
        f.spec.grid[a] = rank_count;
        f.ghosts = (hblock_ghosts){.radius = {2, 2, 2}};
        f.ghosts.boundary[(a + 1) % 3] = HBLOCK_BOUNDARY_PERIODIC;
        check_exchange(f);
    }
}

TEST(a_plan_stays_right_while_it_chooses_its_method)
{
    for (int a = 0; a < 2; a++) {
        field f = {.spec = {.size = {40, 40, 40}, .ranks = rank_count}, .components = 1};
        f.spec.grid[a] = rank_count;
        f.ghosts = (hblock_ghosts){.radius = {1, 1, 1}};
        f.ghosts.boundary[a] = HBLOCK_BOUNDARY_PERIODIC;
        f.more_steps = 13;
        check_exchange(f);
    }
}

TEST(misuse_fails_on_every_rank)
{
    hblock_layout *layout = layout_for((int64_t[]){8, 8, 8});
    hblock_halo *halo;
    hblock_ghosts ghosts = {.radius = {my_rank == rank_count - 1 ? -1 : 1}};
    REFUSED(hblock_halo_create(world, layout, &ghosts, 8, &halo, &error), HBLOCK_ERROR_ARGUMENT,
            "radius -1");
    ghosts.radius[0] = my_rank;
    if (rank_count > 1)
        REFUSED(hblock_halo_create(world, layout, &ghosts, 8, &halo, &error), HBLOCK_ERROR_MISMATCH,
                "different");
    OK(hblock_halo_create(world, layout, NULL, 8, &halo, &error));
    REFUSED(hblock_halo_end(halo, &error), HBLOCK_ERROR_ARGUMENT, "not begun");
    hblock_halo_destroy(&halo);
    hblock_layout_destroy(&layout);
}

RUN_TESTS(cmocka_unit_test(every_ghost_holds_the_right_value),
          cmocka_unit_test(a_halo_may_be_wider_than_a_block),
          cmocka_unit_test(a_plan_stays_right_while_it_chooses_its_method),
          cmocka_unit_test(large_faces_arrive_whole), cmocka_unit_test(misuse_fails_on_every_rank))
