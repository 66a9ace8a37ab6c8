/* Cartesian grids of ranks. MPI's last axis varies fastest, so it is given ours in reverse. */
#include "base/collective.h"
#include "base/numbers.h"
#include "base/transport.h"

#include <stdlib.h>

struct hblock_grid {
    int axes;
    int shape[HBLOCK_MAX_GRID_AXES];
    hblock_comm *all; /* NULL for one rank. */
    hblock_comm *planes[HBLOCK_MAX_GRID_AXES];
};

#ifdef HBLOCK_WITH_MPI

static void reverse(int axes, const int from[], int to[])
{
    for (int a = 0; a < axes; a++)
        to[axes - 1 - a] = from[a];
}

static hblock_status adopt(int code, MPI_Comm *made, const hblock_comm *parent, hblock_comm **comm,
                           hblock_error *error)
{
    hblock_status status = check_transport(code, error);
    if (status == HBLOCK_OK) {
        status = hblock_comm_create(*made, comm, error); /* A duplicate keeps the topology. */
        MPI_Comm_free(made);
    }
    if (status == HBLOCK_OK) {
        (*comm)->file_ranks = parent->file_ranks;
        (*comm)->core_sharers = parent->core_sharers;
    }
    return agree(parent, status, error);
}

static hblock_status connect_all(const hblock_comm *comm, hblock_grid *grid, hblock_error *error)
{
    int shape[HBLOCK_MAX_GRID_AXES];
    reverse(grid->axes, grid->shape, shape);
    TRY(check_transport(MPI_Dims_create(comm->size, grid->axes, shape), error));
    reverse(grid->axes, shape, grid->shape);
    MPI_Comm made;
    const int code =
        MPI_Cart_create(comm->mpi, grid->axes, shape, (int[HBLOCK_MAX_GRID_AXES]){0}, 0, &made);
    return adopt(code, &made, comm, &grid->all, error);
}

static hblock_status connect_part(const hblock_grid *grid, const int keep[], hblock_comm **part,
                                  hblock_error *error)
{
    int kept[HBLOCK_MAX_GRID_AXES];
    reverse(grid->axes, keep, kept);
    MPI_Comm made;
    const int code = MPI_Cart_sub(grid->all->mpi, kept, &made);
    return adopt(code, &made, grid->all, part, error);
}

#else /* One rank needs no connection, and a host cannot make one. */

#define connect_all(comm, grid, error) \
    FAIL(error, HBLOCK_ERROR_MPI, "a process grid of several ranks needs a build with MPI")
#define connect_part(grid, keep, ...) ((void)(keep), HBLOCK_OK)

#endif

static hblock_status connect_planes(hblock_grid *grid, hblock_error *error)
{
    for (int normal = 0; grid->axes > 1 && grid->all && normal < grid->axes; normal++) {
        int keep[HBLOCK_MAX_GRID_AXES];
        for (int a = 0; a < grid->axes; a++)
            keep[a] = a != normal;
        TRY(connect_part(grid, keep, &grid->planes[normal], error));
    }
    (void)error;
    return HBLOCK_OK;
}

/* MPI_Dims_create would abort on these. */
static hblock_status check_shape(int ranks, int axes, const int shape[], hblock_error *error)
{
    if (axes < 1 || axes > HBLOCK_MAX_GRID_AXES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a process grid has 1 to %d axes, not %d",
                    HBLOCK_MAX_GRID_AXES, axes);
    int rest = ranks;
    bool fits = true, has_free_axis = false;
    for (int a = 0; fits && a < axes; a++) {
        has_free_axis |= shape[a] == 0;
        fits = shape[a] == 0 || (shape[a] > 0 && rest % shape[a] == 0);
        rest /= (int)max64(shape[a], 1);
    }
    if (!fits || (rest > 1 && !has_free_axis))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "no process grid of that shape has exactly %d ranks", ranks);
    return HBLOCK_OK;
}

static hblock_status new_grid(const hblock_comm *comm, int axes, const int shape[],
                              hblock_grid **grid, hblock_error *error)
{
    *grid = calloc(1, sizeof **grid);
    TRY(agree(comm, *grid ? HBLOCK_OK : FAIL_MEMORY(error), error));
    (*grid)->axes = axes;
    for (int a = 0; a < axes; a++)
        (*grid)->shape[a] = hblock_comm_size(comm) > 1 ? shape[a] : 1;
    return HBLOCK_OK;
}

static hblock_status finish(const hblock_comm *comm, hblock_status status, hblock_grid **grid,
                            hblock_error *error)
{
    if (status == HBLOCK_OK)
        status = agree(comm, connect_planes(*grid, error), error);
    if (status != HBLOCK_OK)
        hblock_grid_destroy(grid);
    return status;
}

hblock_status hblock_grid_create(const hblock_comm *comm, int axes, const int shape[],
                                 hblock_grid **grid, hblock_error *error)
{
    *grid = NULL;
    TRY(agree(comm, check_shape(hblock_comm_size(comm), axes, shape, error), error));
    uint64_t hash = 0;
    for (int a = 0; a < axes; a++)
        hash = hash_number(hash, shape[a]);
    TRY(comm_require_same(comm, hash, "the ranks gave different process grids", error));
    hblock_status status = new_grid(comm, axes, shape, grid, error);
    if (status == HBLOCK_OK && hblock_comm_size(comm) > 1)
        status = connect_all(comm, *grid, error);
    return finish(comm, status, grid, error);
}

hblock_status hblock_grid_sub(const hblock_grid *grid, const bool keep[], hblock_grid **sub,
                              hblock_error *error)
{
    *sub = NULL;
    int axes = 0, shape[HBLOCK_MAX_GRID_AXES], kept[HBLOCK_MAX_GRID_AXES];
    uint64_t mask = 0;
    for (int a = 0; a < grid->axes; a++) {
        mask = 2 * mask + keep[a];
        kept[a] = keep[a];
        if (keep[a])
            shape[axes++] = grid->shape[a];
    }
    TRY(comm_require_same(grid->all, mask, "the ranks keep different axes", error));
    hblock_status status = new_grid(grid->all, axes, shape, sub, error);
    if (status == HBLOCK_OK && grid->all && axes > 0)
        status = connect_part(grid, kept, &(*sub)->all, error);
    return finish(grid->all, status, sub, error);
}

void hblock_grid_destroy(hblock_grid **grid)
{
    if (*grid) {
        for (int a = 0; a < (*grid)->axes; a++)
            hblock_comm_destroy(&(*grid)->planes[a]);
        hblock_comm_destroy(&(*grid)->all);
    }
    free(*grid);
    *grid = NULL;
}

int hblock_grid_shape(const hblock_grid *grid, int shape[], int place[])
{
    int rank = hblock_comm_rank(grid->all);
    for (int a = 0; a < grid->axes; a++) {
        if (shape)
            shape[a] = grid->shape[a];
        if (place)
            place[a] = rank % grid->shape[a];
        rank /= grid->shape[a];
    }
    return grid->axes;
}

const hblock_comm *hblock_grid_comm(const hblock_grid *grid)
{
    return grid->all;
}

hblock_status hblock_grid_plane_sum(const hblock_grid *grid, int axis, double values[],
                                    int64_t count, hblock_error *error)
{
    TRY(comm_require_same(grid->all, (uint64_t)axis, "the ranks gave different axes", error));
    if (axis < 0 || axis >= grid->axes)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the grid has no axis %d", axis);
    const hblock_comm *plane = grid->planes[axis];
    hblock_status status = comm_require_same(plane, (uint64_t)count,
                                             "the ranks of a plane gave different counts", error);
    if (status == HBLOCK_OK && count < 0)
        status = FAIL(error, HBLOCK_ERROR_ARGUMENT, "the count is negative");
    TRY(agree(grid->all, status, error));
    return agree(grid->all, comm_reduce(plane, HBLOCK_REDUCE_SUM, values, count, error), error);
}
