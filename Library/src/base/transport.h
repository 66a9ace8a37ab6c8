/* How bytes get to other ranks: by MPI, or in a build without it, by the calls of a host. */
#ifndef HBLOCK_BASE_TRANSPORT_H
#define HBLOCK_BASE_TRANSPORT_H

#include "base/comm.h"

/* Not the exchange's, which is 0: one may be under way. */
#define HAND_IN_TAG 77

/* In place. `count` is of doubles, or for HBLOCK_REDUCE_OR of bytes. */
hblock_status transport_reduce(const hblock_comm *comm, bool within_node, hblock_reduction how,
                               void *values, int count, hblock_error *error);
hblock_status transport_broadcast(const hblock_comm *comm, int root, void *data, int bytes,
                                  hblock_error *error);
hblock_status transport_gather(const hblock_comm *comm, const void *mine, int bytes, void *all,
                               hblock_error *error);
hblock_status transport_hand_in(const hblock_comm *comm, int sender, void *data, int bytes,
                                hblock_error *error);
void transport_close(hblock_comm *comm);
/* `code` is what a call of MPI or of the host has returned. */
hblock_status check_transport(int code, hblock_error *error);

#endif
