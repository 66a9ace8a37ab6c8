/* A user's program, written against the release of commit 1945663. It uses each of its structs. */
#include <haloblock.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : give_up(__LINE__))
#define OK(call) CHECK((call) == HBLOCK_OK)

enum { NX = 9, NY = 8, NZ = 7 };

static hblock_comm *comm;
static hblock_error error;
static hblock_layout *layout;
static const hblock_ghosts ghosts = {{1, 1, 1}, {HBLOCK_BOUNDARY_PERIODIC}};
static double values[(NX + 2) * NY * NZ];

__attribute__((noreturn)) static void give_up(int line)
{
    fprintf(stderr, "Line %d failed. The last message was: %s\n", line, error.message);
    abort();
}

/* Sets the samples of a box to x + 10 y + 100 z, with x periodic, or checks that they are so. */
static void visit(double *next, hblock_box box, int64_t x_step, bool sets)
{
    for (int64_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int64_t x = box.lo[0]; x < box.hi[0]; x++, next++) {
                const double wanted = (double)((x * x_step + NX) % NX + 10 * y + 100 * z);
                *next = sets ? wanted : *next;
                CHECK(*next == wanted);
            }
}

static hblock_box my_box(void)
{
    return hblock_layout_box(layout, hblock_comm_rank(comm), 0, &ghosts);
}

static void exchange_and_write(void)
{
    visit(values, my_box(), 1, true);
    values[0] = -1;
    hblock_halo *halo;
    OK(hblock_halo_create(comm, layout, &ghosts, sizeof *values, &halo, &error));
    OK(hblock_halo_begin(halo, (void *[]){values}, &error));
    OK(hblock_halo_end(halo, &error));
    hblock_halo_destroy(&halo);
    visit(values, my_box(), 1, false);

    hblock_attribute title = {"title", HBLOCK_TEXT, 1, (const char *[]){"a run"}};
    const hblock_writer_options options = {.existing = HBLOCK_EXISTING_REPLACE,
                                           .compression = HBLOCK_COMPRESSION_GZIP,
                                           .chunk = {4, 4, 4},
                                           .attributes = {&title, 1}};
    const hblock_field field = {"f",
                                HBLOCK_FLOAT64,
                                .layout = layout,
                                .ghosts = &ghosts,
                                .origin = {1, 2, 3},
                                .spacing = {0.5, 1, 2}};
    hblock_writer *writer;
    OK(hblock_writer_open(comm, "run.h5", &options, &writer, &error));
    OK(hblock_writer_begin_step(writer, 2.5, &error));
    OK(hblock_write_field(writer, &field, (void *[]){values}, &error));
    OK(hblock_write_value(writer, "cycle", HBLOCK_INT32, &(int32_t){40}, &error));
    OK(hblock_write_local_array(writer, "ids", HBLOCK_INT32, (int32_t[]){5, 6}, 2, &error));
    OK(hblock_writer_end_step(writer, &error));
    OK(hblock_writer_close(&writer, &error));
}

/* Only the last rank asks, because none of these calls may wait for another rank. */
static void ask_alone(void)
{
    hblock_file *file;
    CHECK(hblock_file_probe("run.h5"));
    OK(hblock_file_open((const char *[]){"run.h5"}, 1, NULL, &file, &error));
    hblock_step_info step;
    CHECK(hblock_file_step(file, 0, &step) && step.time == 2.5 && step.file_attributes.count == 1);
    hblock_array_info array;
    CHECK(hblock_file_array(file, hblock_file_find_array(file, "f"), 0, &array));
    CHECK(array.type == HBLOCK_FLOAT64 && array.size[1] == NY && !array.on_cells);
    CHECK(*(const int32_t *)hblock_file_value(file, 0, "cycle")->values == 40);
    hblock_local_array local;
    int32_t ids[2];
    CHECK(hblock_file_local_array(file, 0, 0, &local) && local.lengths[0] == 2);
    OK(hblock_read_block(file, 0, "ids", 0, ids, &error));
    CHECK(ids[1] == 6);
    hblock_storage stored;
    OK(hblock_file_storage(file, 0, 0, &stored, &error));
    CHECK(stored.chunk[2] == 4 && strstr(stored.filters, "gzip"));
    hblock_note note;
    CHECK(hblock_file_note(file, 0, &note) && !note.is_warning && strstr(note.text, "centring"));

    const hblock_file_options as_cells = {.centering = HBLOCK_CENTERING_CELLS,
                                          .fields_optional = true};
    OK(hblock_file_configure(file, &as_cells, &error));
    hblock_mesh mesh;
    OK(hblock_file_mesh(file, &(hblock_selection){.first = {2}}, &mesh, &error));
    CHECK(mesh.points[0] == NX - 1 && mesh.origin[0] == 2 && mesh.spacing[2] == 2 && !mesh.uneven);
    hblock_file_close(&file);
}

static void read_and_sum(const hblock_file *file)
{
    hblock_cost cost;
    memset(values, 0, sizeof values);
    OK(hblock_read(comm, file, 0, "f", layout, &ghosts, (void *[]){values},
                   &(hblock_read_options){.reference_path = true}, &cost, &error));
    CHECK(cost.path != HBLOCK_PATH_DIRECT && cost.reason);
    visit(values, my_box(), 1, false);

    hblock_profile *profile;
    const hblock_plane *planes;
    OK(hblock_profile_create(
        &(hblock_profile_spec){.size = {NX, NY, NZ}, .axis = 2, .type = HBLOCK_FLOAT64}, &profile,
        &error));
    hblock_profile_add(profile, values, my_box(),
                       hblock_layout_box(layout, hblock_comm_rank(comm), 0, NULL), NULL);
    OK(hblock_profile_finish(profile, comm, &planes, &error));
    CHECK(planes[3].count == NX * NY && planes[3].min == 300 && planes[3].sum == 339.0 * NX * NY);
    hblock_profile_destroy(&profile);
}

static void read_piece(const hblock_file *file)
{
    const hblock_piece_request request = {.selection.stride = {2, 1, 1},
                                          .arrays = (int[]){0},
                                          .array_count = 1,
                                          .ghost_levels = 1,
                                          .options.threads = 2,
                                          .cyclic = true,
                                          .block_size = {2, 2, 2}};
    hblock_piece *piece;
    OK(hblock_piece_create(&piece, &error));
    OK(hblock_piece_read(piece, comm, file, &request, &error));
    CHECK(hblock_piece_block_count(piece) > 1);
    hblock_piece_block boxes;
    for (int64_t b = 0; hblock_piece_boxes(piece, b, &boxes); b++)
        visit(hblock_piece_values(piece, 0, b), boxes.points, 2, false);
    hblock_piece_destroy(&piece);
}

static void convert_and_stream(const hblock_file *file)
{
    const hblock_convert_options options = {
        .overwrite = true, .compression = HBLOCK_COMPRESSION_ZSTD, .options.threads = 1};
    OK(hblock_convert(comm, file, "copy.h5", &options, &error));
    hblock_stream *stream;
    hblock_step_state state;
    OK(hblock_stream_open(comm, "copy.h5", NULL, &stream, &error));
    OK(hblock_stream_begin_step(stream, 0, &state, &error));
    CHECK(state == HBLOCK_STEP_READY);
    memset(values, 0, sizeof values);
    hblock_stream_get(stream, "f", layout, &ghosts, (void *[]){values});
    OK(hblock_stream_end_step(stream, &error));
    visit(values, my_box(), 1, false);
    hblock_stream_close(&stream);
}

int main(void)
{
#ifdef HBLOCK_WITH_MPI
    MPI_Init(NULL, NULL);
    OK(hblock_comm_create(MPI_COMM_WORLD, &comm, &error));
#endif
    const int ranks = hblock_comm_size(comm);
    OK(hblock_layout_create(&(hblock_layout_spec){.size = {NX, NY, NZ}, .ranks = ranks, .shift = 1},
                            &layout, &error));
    exchange_and_write();
    if (hblock_comm_rank(comm) == ranks - 1)
        ask_alone();
    hblock_file *file;
    OK(hblock_comm_agree(comm, hblock_file_open((const char *[]){"run.h5"}, 1, NULL, &file, &error),
                         &error));
    read_and_sum(file);
    read_piece(file);
    convert_and_stream(file);
    hblock_file_close(&file);
    hblock_layout_destroy(&layout);
    hblock_comm_destroy(&comm);
#ifdef HBLOCK_WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
