/* A rank's piece of a mesh, as the reader gives it. */
#include "pieces.h"
#include "samples.h"

#include "base/comm.h"

#include <stdio.h>

typedef struct {
    sample spec;
    bool on_cells;
    int64_t first[3], last[3], stride[3];
    hblock_reader *reader;
    hblock_update update;
} scene;

static scene set_up(sample spec, bool on_cells)
{
    uses_helper = draw(0, 15) == 0;
    write_sample("piece.h5", &spec);
    return (scene){
        spec, on_cells, .stride = {1, 1, 1}, .update = {my_rank, .pieces = rank_count},
        .reader = new_reader(
            "piece.h5", LIST_OF("GhostLevels=0", on_cells ? "Centering=Cells" : "Centering=Auto"))};
}

static const float *values_of(const scene *s, int64_t block)
{
    return hblock_reader_array(s->reader, block, 0)->values;
}

static void check_block(const scene *s, int64_t block, const hblock_mesh *mesh)
{
    const hblock_box owned = box_of(s->reader, block, false, false),
                     points = box_of(s->reader, block, false, true);
    for (int a = 0; a < 3; a++) {
        const int64_t below = owned.lo[a] - s->update.ghost_levels;
        const int64_t above = owned.hi[a] + s->update.ghost_levels;
        assert_int_equal(points.lo[a], below < 0 ? 0 : below);
        assert_int_equal(points.hi[a], above > mesh->points[a] ? mesh->points[a] : above);
    }
    const hblock_box box = box_of(s->reader, block, s->on_cells, true);
    const float *next = values_of(s, block);
    FOR_EACH_INDEX (at, box) {
        int64_t stored[3];
        for (int a = 0; a < 3; a++)
            stored[a] = s->first[a] + at[a] * s->stride[a];
        REQUIRE(*next++ == sample_value(&s->spec, stored), "wrong at %ld %ld %ld", at[0], at[1],
                at[2]);
    }
}

static hblock_cost read_and_check(const scene *s, const hblock_comm *comm)
{
    OK(hblock_reader_read(s->reader, comm, &s->update, &error));
    hblock_mesh mesh;
    OK(hblock_file_mesh(run_of(s->reader), 0, 0, &mesh, &error));
    int64_t cells = 1, owned = 0;
    for (int a = 0; a < 3; a++)
        cells *= mesh.points[a] > 1 ? mesh.points[a] - 1 : 1;
    for (int64_t block = 0; block < held_blocks(s->reader); block++) {
        check_block(s, block, &mesh);
        owned += hblock_box_volume(box_of(s->reader, block, true, false));
    }
    assert_int_equal(comm_node_sum(world, (double)owned), cells);
    return cost_of(s->reader);
}

static scene draw_scene(void)
{
    sample spec = {.type = HBLOCK_FLOAT32, .filters = draw(0, 1) ? "sd" : ""};
    for (int a = 0; a < 3; a++) {
        spec.size[a] = draw(0, 5) ? draw(2, 20) : 1;
        spec.chunk[a] = draw(1, spec.size[a]);
    }
    scene s = set_up(spec, draw(0, 1));
    double region[6], stride[3];
    for (size_t a = 0; a < 3; a++) {
        const bool reaches_end = draw(0, 1);
        s.first[a] = draw(0, 1) ? draw(0, spec.size[a] / 2) : 0;
        s.last[a] = reaches_end ? spec.size[a] - 1 : draw(s.first[a], spec.size[a] - 1);
        s.stride[a] = draw(0, 1) ? draw(2, 3) : 1;
        region[2 * a] = (double)s.first[a];
        region[2 * a + 1] = reaches_end ? -1 : (double)s.last[a];
        stride[a] = (double)s.stride[a];
    }
    hblock_reader_set_numbers(s.reader, "Region", region, 6);
    hblock_reader_set_numbers(s.reader, "Stride", stride, 3);
    return s;
}

TEST(pieces_tile_any_region_with_and_without_messages)
{
    for (int trial = 0; trial < 100; trial++) {
        scene s = draw_scene();
        s.update.ghost_levels = (int)draw(0, 3);
        s.update.options.reference_path = trial % 5 == 0;
        read_and_check(&s, trial % 3 ? world : NULL);
        hblock_reader_destroy(&s.reader);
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
            s.update.ghost_levels = (int)draw(0, 4);
            assert_int_equal(read_and_check(&s, world).bytes_read, 0);
        }
        hblock_reader_destroy(&s.reader);
    }
}

static int64_t chunks_with_a_sample(const scene *s)
{
    int64_t chunks = 1;
    for (int a = 0; a < 3; a++) {
        int64_t count = 0, last = -1;
        for (int64_t i = s->first[a]; i <= s->last[a]; i += s->stride[a]) {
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
        s.update.ghost_levels = (int)draw(0, 2);
        const hblock_cost cost = read_and_check(&s, world);
        if (*s.spec.filters)
            assert_int_equal(comm_node_sum(world, (double)cost.chunks_decoded),
                             chunks_with_a_sample(&s));
        hblock_reader_destroy(&s.reader);
    }
}

TEST(a_buffer_is_reused_only_after_its_release)
{
    scene s = set_up((sample){{160, 160, 160}, .type = HBLOCK_FLOAT32}, false);
    read_and_check(&s, world);
    float *kept = hblock_reader_array(s.reader, 0, 0)->values;
    const float first = *kept;
    hblock_buffer_retain(kept);
    set_all(s.reader, LIST_OF("ApplyScaling=Off")); /* The values count as new ones. */
    read_and_check(&s, world);
    assert_ptr_not_equal(values_of(&s, 0), kept);
    assert_true(*kept == first);
    hblock_buffer_release(kept);
    set_all(s.reader, LIST_OF("ApplyScaling=On"));
    read_and_check(&s, world);
    assert_ptr_equal(values_of(&s, 0), kept);
    hblock_reader_destroy(&s.reader);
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
    s.update.options =
        (hblock_read_options){.progress = record_progress, .progress_context = &last};
    read_and_check(&s, world);
    assert_true(last > 0.5);
    hblock_reader_destroy(&s.reader);
}

RUN_TESTS(cmocka_unit_test(pieces_tile_any_region_with_and_without_messages),
          cmocka_unit_test(other_ghost_levels_need_no_file),
          cmocka_unit_test(each_wanted_chunk_is_decoded_once_and_no_other),
          cmocka_unit_test(a_buffer_is_reused_only_after_its_release),
          cmocka_unit_test(progress_rises))
