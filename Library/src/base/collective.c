#include "base/collective.h"

#include "base/numbers.h"
#include "base/transport.h"

#include <stdlib.h>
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

hblock_status comm_share(const hblock_comm *comm, int sender, wire_message message, arena *memory,
                         hblock_status status, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return status;
    const bool sends = comm->rank == sender;
    wire line = {.direction = WIRE_MEASURE};
    if (sends && status == HBLOCK_OK)
        message.describe(&line, message.contents);
    TRY(transport_broadcast(comm, sender, &line.used, sizeof line.used, error));
    const int64_t bytes = (int64_t)line.used;
    line = (wire){sends ? WIRE_PACK : WIRE_UNPACK, malloc(line.used + 1), .memory = memory};
    status = agree(comm, line.data ? status : FAIL_MEMORY(error), error);
    if (sends && status == HBLOCK_OK)
        message.describe(&line, message.contents);
    for (int64_t done = 0; status == HBLOCK_OK && done < bytes; done += GIB)
        status = transport_broadcast(comm, sender, line.data + done, (int)min64(GIB, bytes - done),
                                     error);
    if (!sends && status == HBLOCK_OK)
        message.describe(&line, message.contents);
    free(line.data);
    return status != HBLOCK_OK ? status
                               : agree(comm, line.failed ? FAIL_MEMORY(error) : HBLOCK_OK, error);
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
