#include "base/transport.h"

hblock_status check_transport(int code, hblock_error *error)
{
    if (code == MPI_SUCCESS)
        return HBLOCK_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, text, &length);
    return FAIL(error, HBLOCK_ERROR_MPI, "MPI failed: %s", text);
}

hblock_status hblock_comm_create(MPI_Comm mpi, hblock_comm **comm, hblock_error *error)
{
    *comm = NULL;
    hblock_comm made = {.node = MPI_COMM_NULL};
    TRY(check_transport(MPI_Comm_dup(mpi, &made.mpi), error));
    MPI_Comm_set_errhandler(made.mpi, MPI_ERRORS_RETURN);
    MPI_Comm_rank(made.mpi, &made.rank);
    MPI_Comm_size(made.mpi, &made.size);
    const int code =
        MPI_Comm_split_type(made.mpi, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made.node);
    return comm_finish(&made, check_transport(code, error), comm, error);
}

hblock_status hblock_comm_borrow(const hblock_host *host, hblock_comm **comm, hblock_error *error)
{
    (void)host;
    *comm = NULL;
    return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                "this build of HaloBlock has MPI, so it takes no host: call hblock_comm_create");
}

void transport_close(hblock_comm *comm)
{
    if (comm->node != MPI_COMM_NULL)
        MPI_Comm_free(&comm->node);
    MPI_Comm_free(&comm->mpi);
}

hblock_status transport_reduce(const hblock_comm *comm, bool within_node, hblock_reduction how,
                               void *values, int count, hblock_error *error)
{
    return check_transport(MPI_Allreduce(MPI_IN_PLACE, values, count,
                                         how == HBLOCK_REDUCE_OR ? MPI_BYTE : MPI_DOUBLE,
                                         (MPI_Op[]){MPI_SUM, MPI_MIN, MPI_MAX, MPI_BOR}[how],
                                         within_node ? comm->node : comm->mpi),
                           error);
}

hblock_status transport_broadcast(const hblock_comm *comm, int root, void *data, int bytes,
                                  hblock_error *error)
{
    return check_transport(MPI_Bcast(data, bytes, MPI_BYTE, root, comm->mpi), error);
}

hblock_status transport_gather(const hblock_comm *comm, const void *mine, int bytes, void *all,
                               hblock_error *error)
{
    return check_transport(MPI_Allgather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, comm->mpi),
                           error);
}

hblock_status transport_hand_in(const hblock_comm *comm, int sender, void *data, int bytes,
                                hblock_error *error)
{
    /* A synchronous send, or thousands of small messages would pile up on rank 0. */
    return check_transport(
        comm->rank == sender
            ? MPI_Ssend(data, bytes, MPI_BYTE, 0, HAND_IN_TAG, comm->mpi)
            : MPI_Recv(data, bytes, MPI_BYTE, sender, HAND_IN_TAG, comm->mpi, MPI_STATUS_IGNORE),
        error);
}
