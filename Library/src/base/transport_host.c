#include "base/transport.h"

#include "base/collective.h"

#include <string.h>

hblock_status check_transport(int code, hblock_error *error)
{
    return code
               ? FAIL(error, HBLOCK_ERROR_MPI, "the host's communication failed with code %d", code)
               : HBLOCK_OK;
}

hblock_status hblock_comm_borrow(const hblock_host *host, hblock_comm **comm, hblock_error *error)
{
    *comm = NULL;
    if (!host->reduce || !host->broadcast || !host->start || !host->wait || host->rank < 0 ||
        host->rank >= host->size)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a host needs all four calls, and a rank below its size");
    hblock_comm made = {.host = *host, .rank = host->rank, .size = host->size};
    return comm_finish(&made, HBLOCK_OK, comm, error);
}

void transport_close(hblock_comm *comm)
{
    (void)comm;
}

hblock_status transport_reduce(const hblock_comm *comm, bool within_node, hblock_reduction how,
                               void *values, int count, hblock_error *error)
{
    return check_transport(comm->host.reduce(comm->host.context, within_node, how, values, count),
                           error);
}

hblock_status transport_broadcast(const hblock_comm *comm, int root, void *data, int bytes,
                                  hblock_error *error)
{
    return check_transport(comm->host.broadcast(comm->host.context, root, data, bytes), error);
}

hblock_status transport_gather(const hblock_comm *comm, const void *mine, int bytes, void *all,
                               hblock_error *error)
{
    const size_t total = (size_t)bytes * (size_t)comm->size;
    memset(all, 0, total);
    memcpy((char *)all + (size_t)bytes * (size_t)comm->rank, mine, (size_t)bytes);
    return comm_merge(comm, all, total, error);
}

hblock_status transport_hand_in(const hblock_comm *comm, int sender, void *data, int bytes,
                                hblock_error *error)
{
    const hblock_host *host = &comm->host;
    const bool sends = comm->rank == sender;
    int64_t ticket;
    TRY(check_transport(
        host->start(host->context, sends, sends ? 0 : sender, HAND_IN_TAG, data, bytes, &ticket),
        error));
    return check_transport(host->wait(host->context, ticket), error);
}
