/* What a request for a piece means, with a communicator or without one. */
#ifndef HBLOCK_READ_PIECE_REQUEST_H
#define HBLOCK_READ_PIECE_REQUEST_H

#include "base/comm.h"
#include "run/run.h"

int piece_count(const hblock_comm *comm, const hblock_piece_request *request);
int piece_number(const hblock_comm *comm, const hblock_piece_request *request);
/* How many ranks use this rank's cores. */
int core_sharers(const hblock_comm *comm, const hblock_piece_request *request);
/* Requests with the same subject get the same values, whatever their arrays and ghost levels. */
uint64_t request_subject(const hblock_comm *comm, const hblock_file *file,
                         const hblock_piece_request *request);

#endif
