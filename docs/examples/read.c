/* mpirun -n 4 read heat.h5 u Stride=2,2,2: prints each step's time, size and sum. */
#include <haloblock.h>
#include <stdio.h>
#include <stdlib.h>

static hblock_error error;

static void check(hblock_status status)
{
    if (status != HBLOCK_OK) {
        fprintf(stderr, "%s\n", error.message);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* `values` fills `box`, which is `owned` and its ghosts. */
static double sum_owned(const double *values, int components, hblock_box box, hblock_box owned)
{
    const int64_t nx = box.hi[0] - box.lo[0], ny = box.hi[1] - box.lo[1];
    double sum = 0;
    for (int64_t k = owned.lo[2] - box.lo[2]; k < owned.hi[2] - box.lo[2]; k++)
        for (int64_t j = owned.lo[1] - box.lo[1]; j < owned.hi[1] - box.lo[1]; j++)
            for (int64_t i = owned.lo[0] - box.lo[0]; i < owned.hi[0] - box.lo[0]; i++)
                for (int c = 0; c < components; c++)
                    sum += values[((k * ny + j) * nx + i) * components + c];
    return sum;
}

static void print_step(const hblock_comm *comm, const hblock_file *run, int step, const char *name)
{
    hblock_step_info moment;
    hblock_array_info field;
    if (!hblock_file_step(run, step, &moment) ||
        !hblock_file_array(run, hblock_file_find_array(run, name), step, &field)) {
        fprintf(stderr, "Step %d has no field %s.\n", step, name);
        MPI_Abort(MPI_COMM_WORLD, 1);
        return;
    }
    const int rank = hblock_comm_rank(comm);
    const int64_t *size = field.size;
    const hblock_layout_spec spec = {.size = {size[0], size[1], size[2]},
                                     .ranks = hblock_comm_size(comm)};
    const hblock_ghosts ghosts = {.radius = {1, 1, 1}};
    hblock_layout *layout;
    check(hblock_layout_create(&spec, &layout, &error));

    const hblock_box box = hblock_layout_box(layout, rank, 0, &ghosts);
    void *values = calloc((size_t)hblock_box_volume(box) * field.components, sizeof(double));
    check(hblock_read_as(comm, run, step, name, HBLOCK_FLOAT64, layout, &ghosts, &values, NULL,
                         &error));
    double sum = sum_owned(values, field.components, box, hblock_layout_box(layout, rank, 0, NULL));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.17g %ld %ld %ld %.17g\n", moment.time, (long)size[0], (long)size[1],
               (long)size[2], sum);
    free(values);
    hblock_layout_destroy(&layout);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("Usage: read FILE FIELD [Name=value ...]\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    const char *path = argv[1];
    const char *const *settings = (const char *const *)argv + 3; /* argv ends with NULL. */
    hblock_comm *comm;
    hblock_file *run;
    check(hblock_comm_create(MPI_COMM_WORLD, &comm, &error));
    check(hblock_run_open(comm, &path, 1, settings, &run, &error));
    for (int step = 0; step < hblock_file_step_count(run); step++)
        print_step(comm, run, step, argv[2]);
    hblock_file_close(&run);
    hblock_comm_destroy(&comm);
    return MPI_Finalize();
}
