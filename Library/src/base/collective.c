#include "base/collective.h"

#include "base/numbers.h"

#ifdef HBLOCK_WITH_MPI

/* MPI counts in ints, and needs room for a copy of what it reduces. */
#define BATCH (4 * MIB)
/* Not the exchange's: one may be under way. */
#define HAND_IN_TAG 77

hblock_status comm_reduce(const hblock_comm *comm, reduction how, double values[], int64_t count,
                          hblock_error *error)
{
    for (int64_t done = 0; hblock_comm_size(comm) > 1 && done < count; done += BATCH)
        TRY(check_mpi(MPI_Allreduce(MPI_IN_PLACE, values + done, (int)min64(BATCH, count - done),
                                    MPI_DOUBLE, (MPI_Op[]){MPI_SUM, MPI_MIN, MPI_MAX}[how],
                                    comm->mpi),
                      error));
    return HBLOCK_OK;
}

hblock_status comm_broadcast(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return HBLOCK_OK;
    return check_mpi(MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, comm->mpi), error);
}

hblock_status comm_merge(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error)
{
    for (int64_t done = 0; hblock_comm_size(comm) > 1 && done < (int64_t)bytes; done += BATCH)
        TRY(check_mpi(MPI_Allreduce(MPI_IN_PLACE, (char *)data + done,
                                    (int)min64(BATCH, (int64_t)bytes - done), MPI_BYTE, MPI_BOR,
                                    comm->mpi),
                      error));
    return HBLOCK_OK;
}

hblock_status comm_gather(const hblock_comm *comm, const void *mine, size_t bytes, void *all,
                          hblock_error *error)
{
    if (hblock_comm_size(comm) > 1)
        return check_mpi(
            MPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, comm->mpi), error);
    memcpy(all, mine, bytes);
    return HBLOCK_OK;
}

hblock_status comm_hand_in(const hblock_comm *comm, int sender, void *data, size_t bytes,
                           hblock_error *error)
{
    /* A synchronous send, or thousands of small messages would pile up on rank 0. */
    return check_mpi(comm->rank == sender
                         ? MPI_Ssend(data, (int)bytes, MPI_BYTE, 0, HAND_IN_TAG, comm->mpi)
                         : MPI_Recv(data, (int)bytes, MPI_BYTE, sender, HAND_IN_TAG, comm->mpi,
                                    MPI_STATUS_IGNORE),
                     error);
}

#else

hblock_status comm_reduce(const hblock_comm *comm, reduction how, double values[], int64_t count,
                          hblock_error *error)
{
    (void)comm, (void)how, (void)values, (void)count, (void)error;
    return HBLOCK_OK;
}

hblock_status comm_broadcast(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error)
{
    (void)comm, (void)data, (void)bytes, (void)error;
    return HBLOCK_OK;
}

hblock_status comm_merge(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error)
{
    (void)comm, (void)data, (void)bytes, (void)error;
    return HBLOCK_OK;
}

hblock_status comm_gather(const hblock_comm *comm, const void *mine, size_t bytes, void *all,
                          hblock_error *error)
{
    (void)comm, (void)error;
    memcpy(all, mine, bytes);
    return HBLOCK_OK;
}

hblock_status comm_hand_in(const hblock_comm *comm, int sender, void *data, size_t bytes,
                           hblock_error *error)
{
    (void)comm, (void)data, (void)bytes;
    return FAIL(error, HBLOCK_ERROR_MPI, "without MPI there is no rank %d", sender);
}

#endif
