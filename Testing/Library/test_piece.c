#include "samples.h"

#include "base/comm.h"

#include <stdio.h>

typedef struct {
    sample spec;
    hblock_file *file;
    hblock_piece *piece;
    hblock_piece_request request;
    bool on_cells;
} scene;

static scene set_up(sample spec, bool on_cells)
{
    static const int first_array[] = {0};
    scene s = {spec, .request = {.arrays = first_array, .array_count = 1}, .on_cells = on_cells};
    write_sample("piece.h5", &spec);
    const hblock_file_options options = {.centering = on_cells ? HBLOCK_CENTERING_CELLS : 0};
    OK(hblock_file_open((const char *[]){"piece.h5"}, 1, &options, &s.file, &error));
    OK(hblock_piece_create(&s.piece, &error));
    return s;
}

static void tear_down(scene *s)
{
    hblock_piece_destroy(&s->piece);
    hblock_file_close(&s->file);
}

static void check_block(const scene *s, int64_t block, const hblock_mesh *mesh)
{
    hblock_piece_block boxes;
    assert_true(hblock_piece_boxes(s->piece, block, &boxes));
    const hblock_selection *part = &s->request.selection;
    for (int a = 0; a < 3; a++) {
        const int64_t below = boxes.owned_points.lo[a] - s->request.ghost_levels;
        const int64_t above = boxes.owned_points.hi[a] + s->request.ghost_levels;
        assert_int_equal(boxes.points.lo[a], below < 0 ? 0 : below);
        assert_int_equal(boxes.points.hi[a], above > mesh->points[a] ? mesh->points[a] : above);
    }
    const hblock_box box = s->on_cells ? boxes.cells : boxes.points;
    const float *next = hblock_piece_values(s->piece, 0, block);
    FOR_EACH_INDEX (at, box) {
        int64_t stored[3];
        for (int a = 0; a < 3; a++)
            stored[a] = part->first[a] + at[a] * (part->stride[a] ? part->stride[a] : 1);
        REQUIRE(*next++ == sample_value(&s->spec, stored), "wrong at %ld %ld %ld", at[0], at[1],
                at[2]);
    }
}

static hblock_cost read_and_check(const scene *s, const hblock_comm *comm)
{
    OK(hblock_piece_read(s->piece, comm, s->file, &s->request, &error));
    hblock_mesh mesh;
    OK(hblock_file_mesh(s->file, &s->request.selection, &mesh, &error));
    int64_t cells = 1, owned = 0;
    for (int a = 0; a < 3; a++)
        cells *= mesh.points[a] > 1 ? mesh.points[a] - 1 : 1;
    hblock_piece_block boxes;
    for (int64_t block = 0; hblock_piece_boxes(s->piece, block, &boxes); block++) {
        check_block(s, block, &mesh);
        owned += hblock_box_volume(boxes.owned_cells);
    }
    assert_int_equal(comm_node_sum(world, (double)owned), cells);
    return hblock_piece_cost(s->piece, 0);
}

static scene draw_scene(void)
{
    sample spec = {.type = HBLOCK_FLOAT32, .filters = draw(0, 1) ? "sd" : ""};
    hblock_selection part = {0};
    for (int a = 0; a < 3; a++) {
        spec.size[a] = draw(0, 5) ? draw(2, 20) : 1;
        spec.chunk[a] = draw(1, spec.size[a]);
        part.first[a] = draw(0, 1) ? draw(0, spec.size[a] / 2) : 0;
        part.end[a] = draw(0, 1) ? draw(part.first[a] + 1, spec.size[a]) : 0;
        part.stride[a] = draw(0, 3);
    }
    scene s = set_up(spec, draw(0, 1));
    s.request.selection = part;
    return s;
}

TEST(pieces_tile_any_region_with_and_without_messages)
{
    for (int trial = 0; trial < 100; trial++) {
        scene s = draw_scene();
        s.request.ghost_levels = (int)draw(0, 3);
        s.request.piece = my_rank;
        s.request.pieces = rank_count;
        s.request.options.reference_path = trial % 5 == 0;
        read_and_check(&s, trial % 3 ? world : NULL);
        tear_down(&s);
    }
}

TEST(other_ghost_levels_need_no_file)
{
    for (int trial = 0; trial < 20; trial++) {
        scene s = draw_scene();
        read_and_check(&s, world);
        if (my_rank == 0)
            assert_int_equal(remove("piece.h5"), 0);
        for (int change = 0; change < 3; change++) {
            s.request.ghost_levels = (int)draw(0, 4);
            assert_int_equal(read_and_check(&s, world).bytes_read, 0);
        }
        tear_down(&s);
    }
}

static int64_t chunks_with_a_sample(const scene *s)
{
    int64_t chunks = 1;
    const hblock_selection *part = &s->request.selection;
    for (int a = 0; a < 3; a++) {
        int64_t count = 0, last = -1;
        for (int64_t i = part->first[a]; i < (part->end[a] ? part->end[a] : s->spec.size[a]);
             i += part->stride[a] ? part->stride[a] : 1) {
            count += i / s->spec.chunk[a] != last;
            last = i / s->spec.chunk[a];
        }
        chunks *= count;
    }
    return chunks;
}

TEST(each_wanted_chunk_is_decoded_once_and_no_other)
{
    for (int trial = 0; trial < 100; trial++) {
        scene s = draw_scene();
        s.request.ghost_levels = (int)draw(0, 2);
        const hblock_cost cost = read_and_check(&s, world);
        if (*s.spec.filters)
            assert_int_equal(comm_node_sum(world, (double)cost.chunks_decoded),
                             chunks_with_a_sample(&s));
        tear_down(&s);
    }
}

TEST(a_buffer_is_reused_only_after_its_release)
{
    scene s = set_up((sample){{160, 160, 160}, .type = HBLOCK_FLOAT32}, false);
    read_and_check(&s, world);
    float *kept = hblock_piece_values(s.piece, 0, 0);
    const float first = *kept;
    hblock_buffer_retain(kept);
    OK(hblock_file_configure(s.file, NULL, &error)); /* The values count as new ones. */
    read_and_check(&s, world);
    assert_ptr_not_equal(hblock_piece_values(s.piece, 0, 0), kept);
    assert_true(*kept == first);
    hblock_buffer_release(kept);
    OK(hblock_file_configure(s.file, NULL, &error));
    read_and_check(&s, world);
    assert_ptr_equal(hblock_piece_values(s.piece, 0, 0), kept);
    tear_down(&s);
}

static void record_progress(double fraction, void *context)
{
    double *last = context;
    assert_true(fraction > *last && fraction <= 1);
    *last = fraction;
}

TEST(progress_rises)
{
    scene s = set_up((sample){{40, 40, 40}, {4, 4, 4}, HBLOCK_FLOAT32, .filters = "d"}, true);
    double last = 0;
    s.request.options =
        (hblock_read_options){.progress = record_progress, .progress_context = &last};
    read_and_check(&s, world);
    assert_true(last > 0.5);
    tear_down(&s);
}

RUN_TESTS(cmocka_unit_test(pieces_tile_any_region_with_and_without_messages),
          cmocka_unit_test(other_ghost_levels_need_no_file),
          cmocka_unit_test(each_wanted_chunk_is_decoded_once_and_no_other),
          cmocka_unit_test(a_buffer_is_reused_only_after_its_release),
          cmocka_unit_test(progress_rises))
