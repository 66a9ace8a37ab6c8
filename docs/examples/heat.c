/* mpirun -n 4 heat heat.h5: a sine wave of heat decays in a periodic box. */
#include <haloblock.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 32, SWEEPS = 100, SWEEPS_PER_OUTPUT = 25 };
static const double RATE = 0.125; /* Diffusivity * time step / spacing^2. */
static hblock_error error;

static void check(hblock_status status)
{
    if (status != HBLOCK_OK) {
        fprintf(stderr, "%s\n", error.message);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* `box` includes one layer of ghosts. */
static void sweep(hblock_box box, const double *u, double *next)
{
    const int64_t row = box.hi[0] - box.lo[0], plane = row * (box.hi[1] - box.lo[1]);
    for (int64_t k = 1; k < box.hi[2] - box.lo[2] - 1; k++)
        for (int64_t j = 1; j < box.hi[1] - box.lo[1] - 1; j++)
            for (int64_t i = k * plane + j * row + 1, end = i + row - 2; i < end; i++)
                next[i] = u[i] + RATE * (u[i - 1] + u[i + 1] + u[i - row] + u[i + row] +
                                         u[i - plane] + u[i + plane] - 6 * u[i]);
}

static void start(hblock_box box, double *u)
{
    const double wave = 2 * M_PI / N;
    for (int64_t k = box.lo[2]; k < box.hi[2]; k++)
        for (int64_t j = box.lo[1]; j < box.hi[1]; j++)
            for (int64_t i = box.lo[0]; i < box.hi[0]; i++)
                *u++ = sin(wave * (double)i) * sin(wave * (double)j) * sin(wave * (double)k);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    hblock_comm *comm;
    hblock_layout *layout;
    hblock_halo *halo;
    hblock_writer *writer;
    const hblock_boundary wrap = HBLOCK_BOUNDARY_PERIODIC;
    const hblock_ghosts ghosts = {.radius = {1, 1, 1}, .boundary = {wrap, wrap, wrap}};
    const hblock_writer_options options = {.existing = HBLOCK_EXISTING_REPLACE};
    check(hblock_comm_create(MPI_COMM_WORLD, &comm, &error));
    const hblock_layout_spec spec = {.size = {N, N, N}, .ranks = hblock_comm_size(comm)};
    check(hblock_layout_create(&spec, &layout, &error));
    check(hblock_halo_create(comm, layout, &ghosts, sizeof(double), &halo, &error));
    check(hblock_writer_open(comm, argv[1], &options, &writer, &error));

    const hblock_field field = {"u", HBLOCK_FLOAT64, .layout = layout, .ghosts = &ghosts};
    const hblock_box box = hblock_layout_box(layout, hblock_comm_rank(comm), 0, &ghosts);
    const size_t count = (size_t)hblock_box_volume(box);
    void *u[2] = {calloc(count, sizeof(double)), calloc(count, sizeof(double))};
    start(box, u[0]);
    for (int n = 0; n <= SWEEPS; n++) {
        if (n % SWEEPS_PER_OUTPUT == 0) {
            check(hblock_writer_begin_step(writer, n, &error));
            check(hblock_write_field(writer, &field, &u[n % 2], &error));
            check(hblock_writer_end_step(writer, &error));
        }
        check(hblock_halo_begin(halo, &u[n % 2], &error));
        check(hblock_halo_end(halo, &error));
        sweep(box, u[n % 2], u[1 - n % 2]);
    }

    check(hblock_writer_close(&writer, &error));
    free(u[0]);
    free(u[1]);
    hblock_halo_destroy(&halo);
    hblock_layout_destroy(&layout);
    hblock_comm_destroy(&comm);
    return MPI_Finalize();
}
