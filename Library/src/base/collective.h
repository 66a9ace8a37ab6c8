/* The few collective operations that the library needs. With one rank, each does the obvious. */
#ifndef HBLOCK_BASE_COLLECTIVE_H
#define HBLOCK_BASE_COLLECTIVE_H

#include "base/comm.h"
#include "base/wire.h"

/* In place, with the result on all ranks. */
hblock_status comm_reduce(const hblock_comm *comm, hblock_reduction how, double values[],
                          int64_t count, hblock_error *error);
/* From rank 0. */
hblock_status comm_broadcast(const hblock_comm *comm, void *data, size_t bytes,
                             hblock_error *error);
/* The ranks that do not send unpack the sender's message into `memory`. `status` is this rank's so
 * far, and all agree on a failure. */
hblock_status comm_share(const hblock_comm *comm, int sender, wire_message message, arena *memory,
                         hblock_status status, hblock_error *error);
/* Every rank gets each rank's `bytes`, in order. */
hblock_status comm_gather(const hblock_comm *comm, const void *mine, size_t bytes, void *all,
                          hblock_error *error);
/* Rank 0 gets what `sender` has in `data`, which is under 2 GiB. Only those two take part. */
hblock_status comm_hand_in(const hblock_comm *comm, int sender, void *data, size_t bytes,
                           hblock_error *error);

/* Each byte is zero on all ranks but one, whose value they then all have. */
hblock_status comm_merge(const hblock_comm *comm, void *data, size_t bytes, hblock_error *error);

#endif
