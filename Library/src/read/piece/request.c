#include "read/piece/request.h"

#include "base/numbers.h"

int piece_count(const hblock_comm *comm, const hblock_piece_request *request)
{
    return comm ? comm->size : (int)max64(request->pieces, 1);
}

int piece_number(const hblock_comm *comm, const hblock_piece_request *request)
{
    return comm ? comm->rank : request->piece;
}

int core_sharers(const hblock_comm *comm, const hblock_piece_request *request)
{
    return comm ? comm->core_sharers : piece_count(comm, request);
}

uint64_t request_subject(const hblock_comm *comm, const hblock_file *file,
                         const hblock_piece_request *request)
{
    const hblock_selection *s = &request->selection;
    const int64_t share[] = {s->step, s->grid, piece_number(comm, request),
                             piece_count(comm, request), request->cyclic};
    uint64_t subject = hash_numbers(file->edition, share, COUNT_OF(share));
    for (int a = 0; a < 3; a++)
        subject = hash_numbers(
            subject, (int64_t[]){s->first[a], s->end[a], s->stride[a], request->block_size[a]}, 4);
    return subject;
}
