#include "base/comm.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <sched.h>
#include <stdlib.h>

#define MAX_THREADS 256

int hblock_comm_rank(const hblock_comm *comm)
{
    return comm ? comm->rank : 0;
}

int hblock_comm_size(const hblock_comm *comm)
{
    return comm ? comm->size : 1;
}

static cpu_set_t usable_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        CPU_ZERO(&cores);
    return cores;
}

int thread_count(int asked, int sharers)
{
    const cpu_set_t cores = usable_cores();
    const int64_t wanted = clamp64(asked > 0 ? asked : CPU_COUNT(&cores) / sharers, 1, MAX_THREADS);
    return (int)(wanted > 1 ? min64(wanted, threads_that_fit()) : 1);
}

hblock_status hblock_comm_limit_file_ranks(hblock_comm *comm, int most, hblock_error *error)
{
    TRY(comm_require_same(comm, (uint64_t)most, "the ranks gave different limits", error));
    if (most < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a limit of %d ranks is negative", most);
    if (comm)
        comm->file_ranks = most;
    return HBLOCK_OK;
}

/* Neighbouring ranks, which tend to share a node and its link, go in different turns. */
hblock_status comm_use_file(const hblock_comm *comm,
                            hblock_status (*use)(void *context, hblock_error *error), void *context,
                            hblock_error *error)
{
    const int turns = comm && comm->file_ranks ? (int)ceil_div(comm->size, comm->file_ranks) : 1;
    for (int turn = 0; turn < turns; turn++)
        TRY(agree(comm, hblock_comm_rank(comm) % turns == turn ? use(context, error) : HBLOCK_OK,
                  error));
    return HBLOCK_OK;
}

#ifdef HBLOCK_WITH_MPI

hblock_status check_mpi(int code, hblock_error *error)
{
    if (code == MPI_SUCCESS)
        return HBLOCK_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, text, &length);
    return FAIL(error, HBLOCK_ERROR_MPI, "MPI failed: %s", text);
}

static int count_core_sharers(hblock_comm *comm)
{
    const cpu_set_t cores = usable_cores();
    int users[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        users[core] = CPU_ISSET(core, &cores) != 0;
    const int code = MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, comm->node);
    comm->core_sharers = 1;
    MPI_Comm_size(comm->node, &comm->node_ranks);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && users[core] > comm->core_sharers)
            comm->core_sharers = users[core];
    return code;
}

static void disconnect(hblock_comm *comm)
{
    if (comm->node != MPI_COMM_NULL)
        MPI_Comm_free(&comm->node);
    MPI_Comm_free(&comm->mpi);
}

hblock_status hblock_comm_create(MPI_Comm mpi, hblock_comm **comm, hblock_error *error)
{
    *comm = NULL;
    hblock_comm made = {.node = MPI_COMM_NULL};
    TRY(check_mpi(MPI_Comm_dup(mpi, &made.mpi), error));
    MPI_Comm_set_errhandler(made.mpi, MPI_ERRORS_RETURN);
    MPI_Comm_rank(made.mpi, &made.rank);
    MPI_Comm_size(made.mpi, &made.size);
    int code = MPI_Comm_split_type(made.mpi, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made.node);
    if (code == MPI_SUCCESS)
        code = count_core_sharers(&made);

    hblock_comm *kept = malloc(sizeof *kept);
    const hblock_status status =
        agree(&made, kept ? check_mpi(code, error) : FAIL_MEMORY(error), error);
    if (status != HBLOCK_OK) {
        disconnect(&made);
        free(kept);
        return status;
    }
    *kept = made;
    *comm = kept;
    return HBLOCK_OK;
}

void hblock_comm_destroy(hblock_comm **comm)
{
    if (*comm)
        disconnect(*comm);
    free(*comm);
    *comm = NULL;
}

hblock_status hblock_comm_agree(const hblock_comm *comm, hblock_status status, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return status;
    /* The second entry finds out whether any rank succeeded. */
    int lowest[2] = {status != HBLOCK_OK ? comm->rank : comm->size, status != HBLOCK_OK};
    TRY(check_mpi(MPI_Allreduce(MPI_IN_PLACE, lowest, 2, MPI_INT, MPI_MIN, comm->mpi), error));
    if (lowest[0] == comm->size)
        return HBLOCK_OK;

    hblock_error shared = {status, "the call failed"};
    if (error && comm->rank == lowest[0])
        error_set(&shared, status, lowest[1] ? "%s" : "%s (on rank %d)", error->message,
                  comm->rank);
    TRY(check_mpi(MPI_Bcast(&shared, sizeof shared, MPI_BYTE, lowest[0], comm->mpi), error));
    if (error)
        *error = shared;
    return shared.status;
}

hblock_status comm_require_same(const hblock_comm *comm, uint64_t fingerprint,
                                const char *complaint, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return HBLOCK_OK;
    uint64_t bits[2] = {fingerprint, ~fingerprint};
    TRY(check_mpi(MPI_Allreduce(MPI_IN_PLACE, bits, 2, MPI_UINT64_T, MPI_BOR, comm->mpi), error));
    return bits[0] & bits[1] ? FAIL(error, HBLOCK_ERROR_MISMATCH, "%s", complaint) : HBLOCK_OK;
}

bool comm_all(const hblock_comm *comm, bool condition)
{
    int all = condition;
    if (hblock_comm_size(comm) > 1 &&
        MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, comm->mpi) != MPI_SUCCESS)
        return false;
    return all;
}

double comm_node_sum(const hblock_comm *comm, double value)
{
    if (hblock_comm_size(comm) > 1)
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm->node);
    return value;
}

#else /* Without MPI no communicator can be made, so the caller is the only rank. */

void hblock_comm_destroy(hblock_comm **comm)
{
    *comm = NULL;
}

hblock_status hblock_comm_agree(const hblock_comm *comm, hblock_status status, hblock_error *error)
{
    (void)comm, (void)error;
    return status;
}

hblock_status comm_require_same(const hblock_comm *comm, uint64_t fingerprint,
                                const char *complaint, hblock_error *error)
{
    (void)comm, (void)fingerprint, (void)complaint, (void)error;
    return HBLOCK_OK;
}

bool comm_all(const hblock_comm *comm, bool condition)
{
    (void)comm;
    return condition;
}

double comm_node_sum(const hblock_comm *comm, double value)
{
    (void)comm;
    return value;
}

#endif
