/* bench_exchange EDGE, on two ranks: the halo exchange against MPI_Sendrecv. Prints JSON. */
#include "decomp/exchange.h"
#include "decomp/plan.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { RADIUS = 2, ROUNDS = 101, METHODS = 4 };

static MPI_Datatype face_type(hblock_box array, hblock_box owned, int axis, int64_t from)
{
    owned.lo[axis] = from;
    owned.hi[axis] = from + RADIUS;
    int sizes[3], counts[3], starts[3];
    for (int a = 0; a < 3; a++) {
        sizes[a] = (int)(array.hi[a] - array.lo[a]);
        counts[a] = (int)(owned.hi[a] - owned.lo[a]);
        starts[a] = (int)(owned.lo[a] - array.lo[a]);
    }
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, counts, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void time_axis(const hblock_comm *comm, int64_t edge, int axis)
{
    hblock_layout_spec spec = {.size = {edge, edge, edge}, .ranks = 2};
    spec.grid[axis] = 2;
    const hblock_ghosts ghosts = {.radius = {RADIUS, RADIUS, RADIUS}};
    hblock_layout *layout;
    hblock_halo *halo = NULL;
    require(hblock_layout_create(&spec, &layout, NULL) == HBLOCK_OK);
    double seconds[METHODS + 1][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        hblock_halo_destroy(&halo);
        const double started = seconds_now();
        require(hblock_halo_create(comm, layout, &ghosts, sizeof(double), &halo, NULL) ==
                HBLOCK_OK);
        seconds[METHODS][round] = seconds_now() - started;
    }
    array_shape shape = {.layout = *layout};
    ghost_widths_of(layout, &ghosts, &shape.widths, NULL);
    exchange_spec forced = exchange_in_place(&shape, sizeof(double), comm->rank);
    exchange *runs[2];
    for (int i = 0; i < 2; i++) {
        forced.method = i ? MOVE_DATATYPE : MOVE_PACKED;
        require(exchange_create(&forced, &runs[i], NULL) == HBLOCK_OK);
    }
    const hblock_box array = hblock_layout_box(layout, comm->rank, 0, &ghosts);
    const hblock_box owned = hblock_layout_box(layout, comm->rank, 0, NULL);
    const int peer = 1 - comm->rank;
    MPI_Datatype out = face_type(array, owned, axis, edge / 2 - RADIUS * peer);
    MPI_Datatype in = face_type(array, owned, axis, edge / 2 - RADIUS * comm->rank);
    const size_t bytes = (size_t)hblock_box_volume(array) * sizeof(double);
    void *data = memset(hblock_buffer_create(bytes), comm->rank + 1, bytes);

    for (int turn = 0; turn < ROUNDS * METHODS; turn++) {
        const int round = turn / METHODS, method = (turn + round) % METHODS;
        MPI_Barrier(MPI_COMM_WORLD);
        const double started = seconds_now();
        if (method == 0)
            MPI_Sendrecv(data, 1, out, peer, 0, data, 1, in, peer, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
        else if (method == 1)
            require(!hblock_halo_begin(halo, &data, NULL) && !hblock_halo_end(halo, NULL));
        else
            require(exchange_run(runs[method - 2], comm, &data, &data, NULL) == HBLOCK_OK);
        seconds[method][round] = seconds_now() - started;
    }
    require(((char *)data)[comm->rank ? 0 : bytes - 1] == peer + 1);
    static const char *const names[] = {"sendrecv", "haloblock", "packed", "datatype", "setup"};
    for (int method = 0; method <= METHODS; method++) {
        const double middle = median(seconds[method], ROUNDS);
        if (comm->rank == 0)
            printf("\"%c %s\": %g, ", "xyz"[axis], names[method], middle);
    }
    hblock_buffer_release(data);
    MPI_Type_free(&in);
    MPI_Type_free(&out);
    exchange_destroy(&runs[0]);
    exchange_destroy(&runs[1]);
    hblock_halo_destroy(&halo);
    hblock_layout_destroy(&layout);
}

/* The middle rank's plan, with its 26 neighbours. The layout itself is timed apart. */
static void time_plan(int rank, int side)
{
    const int ranks = side * side * side;
    const int64_t edge = 64 * (int64_t)side;
    const ghost_widths widths = {.below = {RADIUS, RADIUS, RADIUS},
                                 .above = {RADIUS, RADIUS, RADIUS}};
    double seconds[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        hblock_layout *layout;
        plan made;
        const double started = seconds_now();
        require(!hblock_layout_create(
            &(hblock_layout_spec){.size = {edge, edge, edge}, .ranks = ranks}, &layout, NULL));
        const double laid_out = seconds_now();
        require(
            !plan_init(&made, layout, layout, &widths, side / 2 * (1 + side + side * side), NULL));
        seconds[1][round] = seconds_now() - laid_out;
        seconds[0][round] = laid_out - started;
        require(made.receives.count == 26);
        plan_free(&made);
        hblock_layout_destroy(&layout);
    }
    const double layout_seconds = median(seconds[0], ROUNDS),
                 plan_seconds = median(seconds[1], ROUNDS);
    if (rank == 0)
        printf("\"layout %d\": %g, \"plan %d\": %g, ", ranks, layout_seconds, ranks, plan_seconds);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    hblock_comm *comm = NULL;
    if (argc != 2 || hblock_comm_create(MPI_COMM_WORLD, &comm, NULL) != HBLOCK_OK ||
        comm->size != 2)
        return MPI_Abort(MPI_COMM_WORLD, 2);
    if (comm->rank == 0)
        printf("{");
    for (int axis = 0; axis < 3; axis++)
        time_axis(comm, strtol(argv[1], NULL, 10), axis);
    time_plan(comm->rank, 3);
    time_plan(comm->rank, 100);
    if (comm->rank == 0)
        printf("\"radius\": %d}\n", RADIUS);
    hblock_comm_destroy(&comm);
    return MPI_Finalize();
}
