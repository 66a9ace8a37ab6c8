#include "base/collective.h"

#include "base/numbers.h"
#include "base/transport.h"

#include <string.h>

/* MPI counts in ints, and needs room for a copy of what it reduces. */
#define BATCH (4 * MIB)

hblock_status comm_reduce(const hblock_comm *comm, hblock_reduction how, double values[],
                          int64_t count, hblock_error *error)
{
    for (int64_t done = 0; hblock_comm_size(comm) > 1 && done < count; done += BATCH)
        TRY(transport_reduce(comm, false, how, values + done, (int)min64(BATCH, count - done),
                             error));
    return HBLOCK_OK;
}

hblock_status comm_broadcast(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return HBLOCK_OK;
    return transport_broadcast(comm, 0, data, (int)bytes, error);
}

hblock_status comm_merge(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error)
{
    for (int64_t done = 0; hblock_comm_size(comm) > 1 && done < (int64_t)bytes; done += BATCH)
        TRY(transport_reduce(comm, false, HBLOCK_REDUCE_OR, (char *)data + done,
                             (int)min64(BATCH, (int64_t)bytes - done), error));
    return HBLOCK_OK;
}

hblock_status comm_gather(const hblock_comm *comm, const void *mine, size_t bytes, void *all,
                          hblock_error *error)
{
    if (hblock_comm_size(comm) > 1)
        return transport_gather(comm, mine, (int)bytes, all, error);
    memcpy(all, mine, bytes);
    return HBLOCK_OK;
}

hblock_status comm_hand_in(const hblock_comm *comm, int sender, void *data, size_t bytes,
                           hblock_error *error)
{
    return transport_hand_in(comm, sender, data, (int)bytes, error);
}
